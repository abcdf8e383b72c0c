#include "passes/loops/tally.h"

#include "dialects/arith/arith.h"
#include "dialects/core/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/loops/cost.h"
#include "passes/loops/survey.h"
#include "passes/schedule/overlap.h"

enum { MAX_BINS = 1024, MAX_CHUNKS = 16, LEAST_CHUNK = 1 << 16 };
enum { PADDING = 64 }; /* in bins, so that no two chunks share a cache line */

/* Both are of one bin, and what is stored is what was loaded plus something else. */
typedef struct Update {
    Op *load, *store;
} Update;

static bool is_update(Op *store, Update *out) {
    const Value *sum = operand(store, STORE_VALUE);
    if (!defined_by(sum, ARITH_ADDI) || !has_one_use(sum))
        return false;
    for (size_t i = 0; i < 2; i++) {
        Op *load = defined_by(sum->op->operands.items[i], MEMREF_LOAD);
        if (load && load->block == store->block && has_one_use(result_of(load)) &&
            accessed_memref(load) == accessed_memref(store) &&
            values_equal(accessed_indices(load), accessed_indices(store))) {
            *out = (Update){load, store};
            return true;
        }
    }
    return false;
}

static bool has_few_bins(const Type *type) {
    return rank_of(type) == 1 && !type->layout && is_int_or_index(type->element) &&
           size_of_dim(type, 0) > 0 && size_of_dim(type, 0) <= MAX_BINS;
}

static bool is_tally(const Op *loop, Update *out) {
    Op *store = body_of(loop, 0)->first;
    while (store && !op_is(store, MEMREF_STORE))
        store = store->next;
    Value *bins = store ? accessed_memref(store) : NULL;
    if (!bins || !has_few_bins(type_of(bins)) || is_defined_within(bins, loop) ||
        !is_update(store, out))
        return false;
    for (const Op *op = store->block->first; op->next; op = op->next) {
        if (op == out->load || op == store || op_is(op, RT_CHECK))
            continue;
        if (op_is(op, MEMREF_LOAD) ? may_overlap(accessed_memref(op), bins)
                                   : op->region_count || (effects_of(op) & ~EFFECT_TRAP))
            return false;
    }
    return true;
}

/* These loops are too short to repay more code. */
static Loop begin_brief(Builder *b, Value *count) {
    Loop loop = scf_for_begin(b, arith_index(b, 0), count, arith_index(b, 1), NO_VALUES);
    set_attr(loop.op, SCHEDULED_LOOP, unit_attr(b->context));
    return loop;
}

static void build_chunk(Builder *b, const Op *loop, Update update, Value *partials, Value *chunk,
                        Value *size) {
    Value *bins = accessed_memref(update.store);
    Loop bin = begin_brief(b, memref_dim(b, bins, 0));
    memref_store(b, arith_int(b, type_of(bins)->element, 0), partials, VALUES(chunk, bin.index));
    scf_for_end(b, bin, NO_VALUES);

    Value *first = arith_addi(b, operand(loop, FOR_LOWER), arith_muli(b, chunk, size));
    Loop part = scf_for_begin(b, arith_index(b, 0), size, arith_index(b, 1), NO_VALUES);
    Map copies = {.arena = b->context->scratch};
    map_put(&copies, argument(body_of(loop, 0), 0), arith_addi(b, first, part.index));
    for (const Op *op = body_of(loop, 0)->first; op->next; op = op->next) {
        Value *at[] = {chunk, mapped(&copies, accessed_indices(update.store).items[0])};
        if (op == update.load)
            map_put(&copies, result_of(op), memref_load(b, partials, (Values){at, 2}));
        else if (op == update.store)
            memref_store(b, mapped(&copies, operand(op, STORE_VALUE)), partials, (Values){at, 2});
        else
            build_clone(b, op, &copies);
    }
    scf_for_end(b, part, NO_VALUES);
}

static void build_merge(Builder *b, Value *partials, Value *chunks, Value *bins) {
    Loop chunk = begin_brief(b, chunks);
    Loop bin = begin_brief(b, memref_dim(b, bins, 0));
    Value *part = memref_load(b, partials, VALUES(chunk.index, bin.index));
    memref_store(b, arith_addi(b, memref_load(b, bins, VALUES(bin.index)), part), bins,
                 VALUES(bin.index));
    scf_for_end(b, bin, NO_VALUES);
    scf_for_end(b, chunk, NO_VALUES);
}

void share_tally(Op *loop) {
    Update update;
    uint64_t known;
    if (!counts_by_one(loop) || ancestor_with(loop, OP_LOOP) || !is_tally(loop, &update) ||
        (constant_trip_count(loop, &known) && known < 2 * (uint64_t)LEAST_CHUNK))
        return;
    Builder b = builder_before(loop);
    Value *lower = operand(loop, FOR_LOWER), *one = arith_index(&b, 1);
    Value *trips = build_trip_count(&b, lower, operand(loop, FOR_UPPER), one);
    Value *chunks = arith_binary(&b, ARITH_DIVUI, trips, arith_index(&b, LEAST_CHUNK));
    chunks = arith_binary(&b, ARITH_MINUI, chunks, arith_index(&b, MAX_CHUNKS));
    Value *size = arith_binary(&b, ARITH_DIVUI, trips, arith_binary(&b, ARITH_MAXUI, chunks, one));
    Value *bins = accessed_memref(update.store);
    Ints shape = INTS(MAX_CHUNKS, size_of_dim(type_of(bins), 0) + PADDING);
    Value *partials = memref_alloca(&b, memref_type(shape, type_of(bins)->element), NO_VALUES);

    Tasks tasks = parallel_begin(&b, chunks, saturating_product(&b, size, arith_index(&b, 2)));
    Loop chunk = scf_for_begin(&b, tasks.first, tasks.end, one, NO_VALUES);
    build_chunk(&b, loop, update, partials, chunk.index, size);
    scf_for_end(&b, chunk, NO_VALUES);
    parallel_end(&b, tasks);
    build_merge(&b, partials, chunks, bins);

    /* The loop as written does what is left over. */
    set_operand(loop, FOR_LOWER, arith_addi(&b, lower, arith_muli(&b, chunks, size)));
    set_attr(loop, RARE_LOOP, unit_attr(b.context));
}
