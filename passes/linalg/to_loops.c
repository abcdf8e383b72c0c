/* Replaces each structured op on memrefs by the scf.for nest that defines it: the loops in order,
 * loads, the body, stores. Needs shapes and bounds to have been checked.
 *
 * A sum that is widened or compensated keeps the extra state in buffers beside its output. The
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
    size_t first_loop;    /* the outermost that may come back to an element of the output */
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

static Value *buffer_beside(Builder *b, const Accumulator *acc) {
    MixedList sizes = {0};
    for (size_t dim = 0; dim < acc->map.count; dim++)
        if (has_dim(acc->dims, dim))
            sizes.items[sizes.count++] = mixed_size(b, acc->output, dim);
    return memref_alloc(b, memref_type(static_part(b->context, &sizes), type_of(acc->sum.term)),
                        dynamic_part(b->context, &sizes));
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
        acc.first_loop = (size_t)__builtin_ctz(summed);
        for (size_t dim = 0; dim < acc.map.count; dim++) {
            AffineMap index = acc.map;
            index.results += dim;
            index.count = 1;
            acc.dims |= loops_used_by(index) >> acc.first_loop ? 1U << dim : 0;
        }
        acc.wide = acc.sum.is_widened ? buffer_beside(b, &acc) : NULL;
        acc.excess = options->opt_level && is_long(nest, summed) ? buffer_beside(b, &acc) : NULL;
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

/* Fills the buffers. `point` has the indices of the loops outside `first_loop`. */
static void start_sum(Builder *b, const Accumulator *acc, Values point) {
    Values outer = expand_affine_map(b, acc->map, point);
    Value **indices = COPY_ARRAY(b->context->scratch, Value *, outer.items, outer.count);
    Loop loops[MAX_RANK];
    size_t depth = 0;
    for (size_t dim = 0; dim < outer.count; dim++)
        if (has_dim(acc->dims, dim)) {
            loops[depth] = scf_for_begin(b, arith_index(b, 0), memref_dim(b, acc->output, dim),
                                         arith_index(b, 1), NO_VALUES);
            indices[dim] = loops[depth++].index;
        }
    Values element = {indices, outer.count}, place = place_beside(b, acc, element);
    const Type *type = type_of(acc->sum.term);
    if (acc->wide)
        memref_store(b, arith_cast(b, ARITH_EXTF, memref_load(b, acc->output, element), type),
                     acc->wide, place);
    if (acc->excess)
        memref_store(b, no_excess(b, type), acc->excess, place);
    while (depth)
        scf_for_end(b, loops[--depth], NO_VALUES);
}

/* Rewrites the body's addition. */
static void accumulate(const Accumulator *acc, Values point) {
    Sum sum = acc->sum;
    Builder b = builder_before(sum.add);
    Values place = place_beside(&b, acc, expand_affine_map(&b, acc->map, point));
    Compensated total = {acc->wide ? memref_load(&b, acc->wide, place) : sum.partial, NULL};
    if (acc->excess) {
        total.excess = memref_load(&b, acc->excess, place);
        total = add_compensated(&b, total, sum.term);
        memref_store(&b, total.excess, acc->excess, place);
    } else {
        total.sum = arith_binary(&b, ARITH_ADDF, total.sum, sum.term);
    }
    if (acc->wide)
        memref_store(&b, total.sum, acc->wide, place);
    op_replace(sum.add, VALUES(total.sum));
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
    size_t depth = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        extents[loop] = has_dim(units, loop) ? NULL : loop_extent(&b, nest, loop);
        point[loop] = zero;
    }
    Values at = {point, nest->loop_count};
    Accumulators sums = find_accumulators(options, &b, nest);
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        for (size_t i = 0; i < sums.count; i++)
            if (sums.items[i].first_loop == loop)
                start_sum(&b, &sums.items[i], at);
        if (extents[loop]) {
            loops[depth] = scf_for_begin(&b, zero, extents[loop], one, NO_VALUES);
            point[loop] = loops[depth++].index;
        }
    }
    for (size_t i = 0; i < sums.count; i++)
        accumulate(&sums.items[i], at);
    build_point(&b, nest, at);
    while (depth)
        scf_for_end(&b, loops[--depth], NO_VALUES);
    for (size_t i = 0; i < 2 * sums.count; i++) {
        Value *buffer = i % 2 ? sums.items[i / 2].wide : sums.items[i / 2].excess;
        if (buffer)
            BUILD(&b, MEMREF_DEALLOC, .operands = VALUES(buffer));
    }
    op_erase(nest->op);
}

static bool takes_tensor(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_tensor(type_of(op->operands.items[i])))
            return true;
    return false;
}

static Status linalg_to_loops(Pass *pass, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Structured nest;
        if (as_structured(ops.items[i], &nest) && !takes_tensor(nest.op))
            lower_to_loops(pass->options, &nest);
    }
    return STATUS_OK;
}

const PassDef linalg_to_loops_pass = {
    .name = "linalg-to-loops",
    .summary = "Replaces linalg ops on memrefs by plain loop nests.",
    .on_function = linalg_to_loops,
};
