/* Privatization of reduction arrays. A loop that only combines values into small arrays, at places
 * that it looks up, becomes a parallel loop over chunks that each have arrays of their own. That
 * covers histograms, scatter-adds and segment sums.
 * Needs buffers, with their checks in place. The chunks depend on the sizes alone, and are combined
 * in order, so no result depends on the thread count. */
#include "passes/loops/privatize.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/core/ir/effects.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/induction.h"
#include "passes/bufferize/bufferize.h"
#include "passes/loops/cost.h"
#include "passes/loops/survey.h"
#include "passes/loops/tuning.h"
#include "passes/passes.h"

/* An array that the loop reduces into. */
typedef struct ReducedArray {
    Value *memref;
    OpCode combiner;
    Map updates;                /* the uses of it, and of its views, that make them */
    Value *copies, *copy_bytes; /* the memory for all chunks, and its length for one */
} ReducedArray;

typedef struct Privatizer {
    const Pass *pass;
    Op *loop;
    Inductions inductions;
    bool is_indirect; /* the place of some update is not linear in the loops */
    size_t table_count;
    ReducedArray tables[MAX_PRIVATE_ARRAYS];
} Privatizer;

static bool is_argument(void *user UNUSED, Value *value) { return !value->op; }

/* Notes the places that a store or a subview takes, after its first operand. */
static void note_places(Privatizer *p, const Op *op) {
    for (size_t i = 1; i < op->operands.count; i++)
        p->is_indirect |= is_index(type_of(op->operands.items[i])) &&
                          !induction_of(&p->inductions, op->operands.items[i]);
}

/* Takes `next` as the new value of an element that was `old`, read and written by two uses. */
static bool note_update(Privatizer *p, Value *old, Value *next, const Use *read, const Use *write) {
    const Op *op = next->op;
    CombiningKind kind;
    if (!has_one_use(old) || old->first_use->user != op || !has_one_use(next) ||
        !combining_kind_for(op->code, &kind))
        return false;
    if (!may_regroup(op) && (p->pass->options->strict_fp || !op_attr(op, UNORDERED_UPDATE)))
        return false;
    Value *memref = used_value(write);
    for (; defined_by_view(memref, VIEW_SLICE) && is_defined_within(memref, p->loop);
         memref = operand(memref->op, SUBVIEW_SOURCE))
        note_places(p, memref->op);
    ReducedArray *table = p->tables;
    while (table < p->tables + p->table_count && table->memref != memref)
        table++;
    const Type *type = type_of(memref);
    if (table == p->tables + MAX_PRIVATE_ARRAYS || is_defined_within(memref, p->loop) ||
        type->layout || type->memory_space || is_vector(type->element))
        return false;
    if (!table->memref)
        p->tables[p->table_count++] =
            (ReducedArray){memref, op->code, .updates.arena = p->pass->scratch};
    map_put(&table->updates, read, table);
    map_put(&table->updates, write, table);
    return table->combiner == op->code;
}

/* The element is loaded after any other store. */
static bool note_store(Privatizer *p, const Op *store) {
    note_places(p, store);
    for (const Op *op = store->previous;
         op && (op_is(op, RT_CHECK) || !(effects_of(op) & EFFECT_WRITE)); op = op->previous)
        if (is_memref_load(op) && values_equal(op->operands, values_from(store->operands, 1)))
            return note_update(p, result_of(op), indexed_access(store).stored,
                               use_in(op, LOAD_MEMREF, 0), use_in(store, STORE_MEMREF, 0));
    return false;
}

/* The op reads its output either as such or as an input. */
static bool note_nest(Privatizer *p, const Structured *nest) {
    size_t output = nest->inputs.count, read = output;
    if (nest->outputs.count != 1 || !covers_output(nest, 0))
        return false;
    for (size_t i = 0; i < output && !is_used(argument(nest->body, output)); i++)
        if (nest_operand(nest, i) == nest_operand(nest, output) &&
            affine_maps_equal(nest->maps[i], nest->maps[output]))
            read = i;
    return note_update(p, argument(nest->body, read), yielded_by(nest->op, 0).items[0],
                       &nest->op->uses[read], &nest->op->uses[output]);
}

static bool note_effects(Privatizer *p, Op *op) {
    Structured nest;
    if (as_structured(op, &nest))
        return note_nest(p, &nest);
    if (is_memref_store(op))
        return note_store(p, op);
    return op_is(op, RT_CHECK) || is_sequential_loop(op) || condition_of(op) ||
           !(effects_of(op) & ~(EFFECT_READ | EFFECT_TRAP));
}

static bool is_only_updated(const Op *loop, const ReducedArray *table) {
    WALK (op, loop)
        for (size_t i = 0; i < op->operands.count; i++)
            if (is_memref(type_of(op->operands.items[i])) && view_kind(op) != VIEW_SLICE &&
                !is_size_query(op) && !map_get(&table->updates, &op->uses[i]) &&
                may_overlap(op->operands.items[i], table->memref))
                return false;
    return true;
}

static bool is_array_reduction(Privatizer *p) {
    size_t size = 0;
    WALK (op, p->loop)
        if (++size > MAX_VERSIONED_OPS || !note_effects(p, op))
            return false;
    for (size_t i = 0; p->is_indirect && i < p->table_count; i++)
        if (!is_only_updated(p->loop, &p->tables[i]))
            return false;
    return p->is_indirect;
}

/* 0 where fewer than two would pay, or where the arrays would not stay in a core's cache. */
static Value *count_chunks(Builder *b, Privatizer *p, Value *trips) {
    Value *bytes = arith_index(b, 0);
    for (ReducedArray *table = p->tables; table < p->tables + p->table_count; table++) {
        Value *own = arith_index(b, (int64_t)storage_size(type_of(table->memref)->element));
        for (size_t d = 0; d < rank_of(type_of(table->memref)); d++)
            own = arith_muli(b, own, memref_dim(b, table->memref, d));
        own = arith_addi(b, own, arith_index(b, 2 * PRIVATE_GAP_BYTES - 1));
        table->copy_bytes = arith_binary(b, ARITH_ANDI, own, arith_index(b, -PRIVATE_GAP_BYTES));
        bytes = arith_addi(b, bytes, table->copy_bytes);
    }
    Value *least = arith_addi(b, arith_muli(b, bytes, arith_index(b, CYCLES_PER_PRIVATE_BYTE)),
                              arith_index(b, LEAST_PRIVATE_CYCLES));
    Value *chunks = arith_binary(b, ARITH_DIVUI,
                                 saturating_product(b, trips, build_body_cost(b, p->loop)), least);
    chunks = arith_binary(b, ARITH_MINUI, chunks,
                          arith_binary(b, ARITH_MINUI, trips, arith_index(b, MAX_PRIVATE_CHUNKS)));
    Value *fits =
        arith_cmpi(b, CMPI_ULE, bytes, arith_index(b, p->pass->options->target.l2_bytes / 2));
    Value *pays =
        arith_binary(b, ARITH_ANDI, fits, arith_cmpi(b, CMPI_UGT, chunks, arith_index(b, 1)));
    return arith_select(b, pays, chunks, arith_index(b, 0));
}

static Value *private_copy(Builder *b, const ReducedArray *table, Value *chunk) {
    const Type *type = type_of(table->memref);
    Values start = VALUES(table->copies, arith_muli(b, chunk, table->copy_bytes));
    return BUILD_VALUE(
        b, MEMREF_VIEW, .result_types = TYPES(type),
        .operands = values_join(b->context, start, dynamic_sizes_for(b, table->memref, type)));
}

static void build_chunk(Builder *b, const Privatizer *p, Value *chunk, Value *size) {
    Map copies = {.arena = p->pass->scratch};
    for (const ReducedArray *table = p->tables; table < p->tables + p->table_count; table++) {
        CombiningKind kind;
        combining_kind_for(table->combiner, &kind);
        Value *copy = private_copy(b, table, chunk);
        linalg_fill(b, arith_constant(b, combining_identity(kind, type_of(copy)->element)), copy);
        map_put(&copies, table->memref, copy);
    }
    Value *first = arith_addi(b, operand(p->loop, FOR_LOWER), arith_muli(b, chunk, size));
    Loop part = scf_for_begin(b, arith_index(b, 0), size, arith_index(b, 1), NO_VALUES);
    build_block_copy(b, body_of(p->loop, 0), VALUES(arith_addi(b, first, part.index)), &copies);
    scf_for_end(b, part, NO_VALUES);
}

static void build_chunks(Builder *b, Privatizer *p, Value *chunks, Value *size) {
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    for (ReducedArray *table = p->tables; table < p->tables + p->table_count; table++)
        table->copies = temporary_buffer(b, memref_type(INTS(DYNAMIC), int_type(b->context, 8)),
                                         VALUES(arith_muli(b, chunks, table->copy_bytes)));
    Op *parallel = scf_parallel_begin(b, (Space){VALUES(zero), VALUES(chunks), VALUES(one)});
    build_chunk(b, p, indices_of(parallel).items[0], size);
    scf_parallel_end(b, parallel);
    Loop merge = scf_for_begin(b, zero, chunks, one, NO_VALUES);
    for (const ReducedArray *table = p->tables; table < p->tables + p->table_count; table++) {
        Op *generic =
            linalg_pointwise_begin(b, VALUES(private_copy(b, table, merge.index)), table->memref);
        Value *total =
            arith_binary(b, table->combiner, argument(b->block, 1), argument(b->block, 0));
        linalg_generic_end(b, generic, VALUES(total));
    }
    scf_for_end(b, merge, NO_VALUES);
}

/* The loop as written does the iterations that the chunks leave over. */
static bool privatize_loop(const Pass *pass, Op *loop) {
    Privatizer p = {pass, loop, .inductions = inductions_of(counted_for(loop))};
    p.inductions.is_invariant = is_argument;
    if (!is_array_reduction(&p))
        return false;
    Builder b = builder_before(loop);
    Value *lower = operand(loop, FOR_LOWER), *one = arith_index(&b, 1);
    Value *trips = build_trip_count(&b, lower, operand(loop, FOR_UPPER), one);
    Value *chunks = count_chunks(&b, &p, trips);
    if (mixed_is(mixed_of(chunks), 0))
        return true;
    Value *size = arith_binary(&b, ARITH_DIVUI, trips, arith_binary(&b, ARITH_MAXUI, chunks, one));
    Op *is_shared = scf_if_begin(&b, arith_cmpi(&b, CMPI_UGT, chunks, one), NO_TYPES);
    build_chunks(&b, &p, chunks, size);
    scf_if_end(&b, is_shared, NO_VALUES);
    set_operand(loop, FOR_LOWER, arith_addi(&b, lower, arith_muli(&b, chunks, size)));
    return true;
}

static Status privatize(Pass *pass, Op *function) {
    for (Op *op = function; op;) {
        bool is_done = is_parallel_loop(op) || is_structured(op) ||
                       (counts_by_one(op) && !op->results.count && privatize_loop(pass, op));
        op = is_done ? walk_past(function, op) : walk_next(function, op);
    }
    return STATUS_OK;
}

const PassDef privatize_pass = {
    .name = "privatize",
    .summary = "Makes a parallel loop of one that only combines values into small arrays.",
    .on_function = privatize,
};
