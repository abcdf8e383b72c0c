/* Replaces each structured op on memrefs by the scf.for nest that defines it: the loops in order,
 * loads, the body, stores. Needs shapes and bounds to have been checked.
 *
 * A sum that is narrow or long keeps a wider value or its excess in a buffer beside the output. The
 * output is still stored at each point, for whatever else may read that memory. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/linalg/sums.h"
#include "passes/passes.h"

typedef struct Accumulator {
    Sum sum;
    Value *output;
    AffineMap map;
    size_t first_loop;    /* the buffers are filled before this loop, and used up after it */
    DimSet dims;          /* of the output, which move within that loop and so are the buffers' */
    Value *wide, *excess; /* either may be NULL */
} Accumulator;

typedef LIST(Accumulator) Accumulators;

static bool is_long(const Structured *nest, uint32_t loops) {
    int64_t terms = 1;
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        terms = has_dim(loops, loop) ? static_mul(terms, static_loop_extent(nest, loop)) : terms;
    return terms == DYNAMIC || terms > LONGEST_PLAIN_SUM;
}

static Value *buffer_beside(Builder *b, const Accumulator *acc, const Type *element) {
    MixedList sizes = {0};
    for (size_t dim = 0; dim < acc->map.count; dim++)
        if (has_dim(acc->dims, dim))
            sizes.items[sizes.count++] = mixed_size(b, acc->output, dim);
    return memref_alloc_of(b, &sizes, element);
}

static Accumulators find_accumulators(const PassOptions *options, Builder *b,
                                      const Structured *nest) {
    Accumulators found = {0};
    for (size_t i = 0; i < nest->outputs.count && !options->strict_fp; i++) {
        Accumulator acc = {.output = nest->outputs.items[i], .map = output_map(nest, i)};
        uint32_t summed =
            all_loops(nest->loop_count) & ~loops_spanned_by(acc.map) & ~unit_loops(nest);
        if (!summed || !as_sum(nest, i, &acc.sum))
            continue;
        /* The loop just outside the sum is covered too, so that it can still be vectorized. */
        uint32_t outside = all_loops((size_t)__builtin_ctz(summed)) & ~unit_loops(nest);
        acc.first_loop = (size_t)(outside ? 31 - __builtin_clz(outside) : __builtin_ctz(summed));
        for (size_t dim = 0; dim < acc.map.count; dim++)
            acc.dims |= loops_in(acc.map.results[dim]) >> acc.first_loop ? 1U << dim : 0;
        const Type *type = type_of(acc.sum.term);
        if (acc.sum.is_widened)
            acc.wide = buffer_beside(b, &acc, type);
        if (options->opt_level && is_long(nest, summed))
            acc.excess = buffer_beside(b, &acc, with_parts_of(type, FLOAT_F64));
        if (acc.wide || acc.excess)
            PUSH(b->context->scratch, &found, acc);
    }
    return found;
}

static Values place_beside(Builder *b, const Accumulator *acc, Values indices) {
    ValueList kept = {0};
    for (size_t dim = 0; dim < indices.count; dim++)
        if (has_dim(acc->dims, dim))
            PUSH(b->context->scratch, &kept, indices.items[dim]);
    return VALUES_OF(kept);
}

static void start_element(Builder *b, const Accumulator *acc, Values element) {
    Values place = place_beside(b, acc, element);
    if (acc->wide) {
        Value *initial = memref_load(b, acc->output, element);
        memref_store(b, widen_float(b, initial, type_of(acc->wide)->element), acc->wide, place);
    }
    if (acc->excess)
        memref_store(b, no_excess(b, type_of(acc->excess)->element), acc->excess, place);
}

static void finish_element(Builder *b, const Accumulator *acc, Values element) {
    Values place = place_beside(b, acc, element);
    Value *sum =
        acc->wide ? memref_load(b, acc->wide, place) : memref_load(b, acc->output, element);
    sum = without_excess(b, (Compensated){sum, memref_load(b, acc->excess, place)});
    memref_store(b, round_float(b, sum, type_of(acc->output)->element), acc->output, element);
}

/* Visits the output's elements that the buffers cover. `point` has the outer loops' indices. */
static void visit_elements(Builder *b, const Accumulator *acc, Values point,
                           void (*visit)(Builder *b, const Accumulator *acc, Values element)) {
    Values outer = expand_affine_map(b, acc->map, point);
    Value **indices = COPY_ARRAY(b->context->scratch, Value *, outer.items, outer.count);
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Loop loops[MAX_RANK];
    size_t depth = 0;
    for (size_t dim = 0; dim < outer.count; dim++)
        if (has_dim(acc->dims, dim)) {
            loops[depth] = scf_for_begin(b, zero, memref_dim(b, acc->output, dim), one, NO_VALUES);
            indices[dim] = loops[depth++].index;
        }
    visit(b, acc, (Values){indices, outer.count});
    while (depth)
        scf_for_end(b, loops[--depth], NO_VALUES);
}

/* Rewrites the body's addition. */
static void accumulate(const Accumulator *acc, Values point) {
    Builder b = builder_before(acc->sum.add);
    Values place = place_beside(&b, acc, expand_affine_map(&b, acc->map, point));
    Compensated total = {acc->wide ? memref_load(&b, acc->wide, place) : acc->sum.partial, NULL};
    if (acc->excess) {
        total.excess = memref_load(&b, acc->excess, place);
        total = add_and_track(&b, total, acc->sum.term);
        memref_store(&b, total.excess, acc->excess, place);
    } else {
        total.sum = sum_add(&b, total.sum, acc->sum.term);
    }
    if (acc->wide)
        memref_store(&b, total.sum, acc->wide, place);
    op_replace(acc->sum.add, VALUES(total.sum));
}

static void free_buffer(Builder *b, Value *buffer) {
    if (buffer)
        BUILD(b, MEMREF_DEALLOC, .operands = VALUES(buffer));
}

static void build_point(Builder *b, const Structured *nest, Values point) {
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        Value *element = argument(nest->body, i), *source = nest_operand(nest, i);
        if (!is_used(element))
            continue;
        replace_uses(element,
                     is_memref(type_of(source))
                         ? memref_load(b, source, expand_affine_map(b, nest->maps[i], point))
                         : source);
    }
    Op *yield = nest->body->last;
    FOR_EACH_OP (op, nest->body) {
        if (op->code == LINALG_INDEX)
            op_replace(op, VALUES(point.items[op_int(op, "dim", 0)]));
        else if (op != yield)
            op_insert(op, b->block, b->before);
    }
    for (size_t i = 0; i < nest->outputs.count; i++)
        memref_store(b, yield->operands.items[i], nest->outputs.items[i],
                     expand_affine_map(b, output_map(nest, i), point));
}

static void lower_to_loops(const PassOptions *options, const Structured *nest) {
    Builder b = builder_before(nest->op);
    Value *zero = arith_index(&b, 0), *one = arith_index(&b, 1);
    Value *extents[MAX_LOOPS], *point[MAX_LOOPS];
    Loop loops[MAX_LOOPS];
    uint32_t units = unit_loops(nest);
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        extents[loop] = has_dim(units, loop) ? NULL : loop_extent(&b, nest, loop);
        point[loop] = zero;
    }
    Values at = {point, nest->loop_count};
    Accumulators sums = find_accumulators(options, &b, nest);
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        for (size_t i = 0; i < sums.count; i++)
            if (sums.items[i].first_loop == loop)
                visit_elements(&b, &sums.items[i], at, start_element);
        if (extents[loop]) {
            loops[loop] = scf_for_begin(&b, zero, extents[loop], one, NO_VALUES);
            point[loop] = loops[loop].index;
        }
    }
    for (size_t i = 0; i < sums.count; i++)
        accumulate(&sums.items[i], at);
    build_point(&b, nest, at);
    for (size_t loop = nest->loop_count; loop-- > 0;) {
        if (extents[loop])
            scf_for_end(&b, loops[loop], NO_VALUES);
        point[loop] = zero;
        for (size_t i = 0; i < sums.count; i++)
            if (sums.items[i].first_loop == loop && sums.items[i].excess)
                visit_elements(&b, &sums.items[i], at, finish_element);
    }
    for (size_t i = 0; i < sums.count; i++) {
        free_buffer(&b, sums.items[i].wide);
        free_buffer(&b, sums.items[i].excess);
    }
    op_erase(nest->op);
}

static Status linalg_to_loops(Pass *pass, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Structured nest;
        if (as_structured(ops.items[i], &nest) && !any_value_is(nest.op->operands, is_tensor))
            lower_to_loops(pass->options, &nest);
    }
    return STATUS_OK;
}

const PassDef linalg_to_loops_pass = {
    .name = "linalg-to-loops",
    .summary = "Replaces linalg ops on memrefs by plain loop nests.",
    .on_function = linalg_to_loops,
};
