#include "dialects/affine/hooks.h"
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/flow.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/memref/memref.h"

OpCode affine_parallel_combiner(const Op *op, size_t result) {
    static const OpCode combiners[] = {
        [ATOMIC_ADDF] = ARITH_ADDF,       [ATOMIC_ADDI] = ARITH_ADDI,
        [ATOMIC_ANDI] = ARITH_ANDI,       [ATOMIC_MAXIMUMF] = ARITH_MAXIMUMF,
        [ATOMIC_MAXNUMF] = ARITH_MAXNUMF, [ATOMIC_MAXS] = ARITH_MAXSI,
        [ATOMIC_MAXU] = ARITH_MAXUI,      [ATOMIC_MINIMUMF] = ARITH_MINIMUMF,
        [ATOMIC_MINNUMF] = ARITH_MINNUMF, [ATOMIC_MINS] = ARITH_MINSI,
        [ATOMIC_MINU] = ARITH_MINUI,      [ATOMIC_MULF] = ARITH_MULF,
        [ATOMIC_MULI] = ARITH_MULI,       [ATOMIC_ORI] = ARITH_ORI,
        [ATOMIC_XORI] = ARITH_XORI,
    };
    return combiners[op_attr(op, "reductions")->items.items[result]->bits];
}

AffineAccess affine_access_of(const Op *op) {
    AffineMap map = op_attr(op, "map")->map;
    if (op_is(op, AFFINE_STORE) || op_is(op, AFFINE_VECTOR_STORE))
        return (AffineAccess){operand(op, AFFINE_WRITE_VALUE), operand(op, AFFINE_WRITE_TO), map,
                              operands(op, AFFINE_WRITE_AT)};
    return (AffineAccess){NULL, operand(op, AFFINE_READ_FROM), map, operands(op, AFFINE_READ_AT)};
}

/* Of apply, min and max. */
static Fold fold_map(const Op *op) {
    AffineMap map = op_attr(op, "map")->map;
    const AffineExpr *first = map.results[0];
    if (map.count == 1 && (first->kind == AFFINE_DIM || first->kind == AFFINE_SYMBOL))
        return fold_to_value(
            op->operands.items[first->value + (first->kind == AFFINE_DIM ? 0 : map.dim_count)]);
    int64_t *inputs = NEW_ARRAY(context_of(op)->scratch, int64_t, op->operands.count + 1);
    for (size_t i = 0; i < op->operands.count; i++)
        if (!constant_i64(op->operands.items[i], &inputs[i]))
            return no_fold();
    int64_t best = op_is(op, AFFINE_MAX) ? INT64_MIN : INT64_MAX;
    for (size_t i = 0; i < map.count; i++) {
        int64_t value;
        if (!affine_evaluate(map.results[i], inputs, inputs + map.dim_count, &value))
            return no_fold();
        best = op_is(op, AFFINE_MAX) ? max_i64(best, value) : min_i64(best, value);
    }
    return fold_to_constant(index_attr(context_of(op), best));
}

enum {
    BRANCHING = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_MAY_TRAP,
    COUNTED_LOOP = BRANCHING | OP_LOOP | OP_STACK_SCOPE,
};

#define HOOKS(op)                                                                                  \
    .parse = affine_parse_##op, .print = affine_print_##op, .verify = affine_verify_##op
#define MAP_OP                                                                                     \
    .traits = OP_NO_EFFECTS | OP_MAY_TRAP, .operands = "inputs: index...",                         \
    .results = "result: index", .attributes = "map: affine-map", .parse = affine_parse_apply,      \
    .print = affine_print_apply, .fold = fold_map

static const OpDef ops[] = {
    [ROW(AFFINE_APPLY)] = {
        .name = "affine.apply", .summary = "Computes an affine expression of indices.",
        MAP_OP, .verify = affine_verify_apply,
    },
    [ROW(AFFINE_DELINEARIZE_INDEX)] = {
        .name = "affine.delinearize_index", .summary = "Splits an index into digits of a basis.",
        .traits = OP_NO_EFFECTS | OP_MAY_TRAP,
        .operands = "linear: index, basis: index...", .results = "digits: index...",
        .attributes = "static_basis: i64-array",
        .syntax = "$linear `into` ` ` custom<DynamicIndexListInParens>($basis, $static_basis) "
                  "attr-dict `:` type($digits)",
        .verify = affine_verify_basis,
    },
    [ROW(AFFINE_FOR)] = {
        .name = "affine.for", .summary = "Counts between affine bounds, carrying values.",
        .traits = COUNTED_LOOP, .implicit_terminator = AFFINE_YIELD,
        .operands = "lower: index..., upper: index..., inits: any...", .results = "results: any...",
        .attributes = "lowerBoundMap: affine-map, upperBoundMap: affine-map, step: index",
        .regions = "region", HOOKS(for),
        .flow = &for_flow,
    },
    [ROW(AFFINE_IF)] = {
        .name = "affine.if", .summary = "Runs one of two regions, as indices lie in a set or not.",
        .traits = BRANCHING, .implicit_terminator = AFFINE_YIELD,
        .operands = "inputs: index...", .results = "results: any...",
        .attributes = "condition: integer-set", .regions = "thenRegion, elseRegion", HOOKS(if),
        .flow = &choice_flow,
    },
    [ROW(AFFINE_LINEARIZE_INDEX)] = {
        .name = "affine.linearize_index", .summary = "Joins digits of a basis into one index.",
        .traits = OP_NO_EFFECTS,
        .operands = "digits: index..., basis: index...", .results = "linear: index",
        .attributes = "static_basis: i64-array, disjoint: unit|bool?",
        .parse = affine_parse_linearize, .print = affine_print_linearize,
        .verify = affine_verify_basis,
    },
    [ROW(AFFINE_LOAD)] = {
        .name = "affine.load", .summary = "Reads the element at affine subscripts.",
        .traits = OP_READS | OP_MAY_TRAP,
        .operands = "memref: ranked-memref, inputs: index...",
        .results = "result: element-of(memref)", .attributes = "map: affine-map", HOOKS(access),
    },
    [ROW(AFFINE_MAX)] = {
        .name = "affine.max", .summary = "The greatest result of an affine map.",
        MAP_OP, .verify = affine_verify_extremum,
    },
    [ROW(AFFINE_MIN)] = {
        .name = "affine.min", .summary = "The least result of an affine map.",
        MAP_OP, .verify = affine_verify_extremum,
    },
    [ROW(AFFINE_PARALLEL)] = {
        .name = "affine.parallel",
        .summary = "Runs independent iterations between affine bounds, and reduces their values.",
        .traits = COUNTED_LOOP, .implicit_terminator = AFFINE_YIELD,
        .operands = "inputs: index...", .results = "results: any...",
        .attributes = "reductions: i64-list, lowerBoundsMap: affine-map, lowerBoundsGroups: int-elements, "
                      "upperBoundsMap: affine-map, upperBoundsGroups: int-elements, steps: i64-list",
        .regions = "region", HOOKS(parallel),
    },
    [ROW(AFFINE_PREFETCH)] = {
        .name = "affine.prefetch", .summary = "Hints that an element is about to be used.",
        .operands = "memref: ranked-memref, inputs: index...",
        .attributes = "isWrite: bool, localityHint: i32, isDataCache: bool, map: affine-map",
        HOOKS(prefetch),
    },
    [ROW(AFFINE_STORE)] = {
        .name = "affine.store", .summary = "Writes the element at affine subscripts.",
        .traits = OP_WRITES | OP_MAY_TRAP,
        .operands = "value: element-of(memref), memref: ranked-memref, inputs: index...",
        .attributes = "map: affine-map", HOOKS(access),
        .memory = MEMORY_ACCESS(.usage = {USE_STORE, USE_WRITE}),
    },
    [ROW(AFFINE_VECTOR_LOAD)] = {
        .name = "affine.vector_load", .summary = "Reads a vector that starts at affine subscripts.",
        .traits = OP_READS | OP_MAY_TRAP,
        .operands = "memref: ranked-memref, inputs: index...", .results = "result: vector",
        .attributes = "map: affine-map", HOOKS(access),
    },
    [ROW(AFFINE_VECTOR_STORE)] = {
        .name = "affine.vector_store", .summary = "Writes a vector that starts at affine subscripts.",
        .traits = OP_WRITES | OP_MAY_TRAP,
        .operands = "value: vector, memref: ranked-memref, inputs: index...",
        .attributes = "map: affine-map", HOOKS(access),
    },
    [ROW(AFFINE_YIELD)] = {
        .name = "affine.yield", .summary = "Ends a region with its values.",
        .traits = OP_NO_EFFECTS | OP_TERMINATOR, .parents = "affine.for|affine.if|affine.parallel",
        .operands = "values: any...", .syntax = "attr-dict ($values^ `:` type($values))?",
    },
};

const Dialect affine_dialect = {
    .name = "affine",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .creates = "arith",
};
