/* Replaces each op of the affine dialect by ops of scf, arith, memref and vector.
 * Runs on tensors and buffers alike, and keeps each op's location. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/passes.h"

static Value *extremum(Builder *b, OpCode code, Values values) {
    Value *best = values.items[0];
    for (size_t i = 1; i < values.count; i++)
        best = arith_binary(b, code, best, values.items[i]);
    return best;
}

static Value *expand_extremum(Builder *b, OpCode code, const Attr *map, Values inputs) {
    return extremum(b, code, expand_affine_map(b, map->map, inputs));
}

static void lower_map(Builder *b, Op *op) {
    OpCode code = op_is(op, AFFINE_MAX) ? ARITH_MAXSI : ARITH_MINSI;
    op_replace(op, VALUES(expand_extremum(b, code, op_attr(op, "map"), op->operands)));
}

static void lower_access(Builder *b, Op *op) {
    AffineAccess access = affine_access_of(op);
    Values at = expand_affine_map(b, access.map, access.inputs);
    if (op_is(op, AFFINE_LOAD))
        replace_uses(result_of(op), memref_load(b, access.memref, at));
    else if (op_is(op, AFFINE_VECTOR_LOAD))
        replace_uses(result_of(op), vector_load(b, type_of(result_of(op)), access.memref, at));
    else if (op_is(op, AFFINE_STORE))
        memref_store(b, access.stored, access.memref, at);
    else if (op_is(op, AFFINE_VECTOR_STORE))
        vector_store(b, access.stored, access.memref, at);
    else
        BUILD(b, MEMREF_PREFETCH, .operands = values_join(b->context, VALUES(access.memref), at),
              .attributes = NAMED({"isWrite", op_attr(op, "isWrite")},
                                  {"localityHint", op_attr(op, "localityHint")},
                                  {"isDataCache", op_attr(op, "isDataCache")}));
    op_erase(op);
}

/* Gives `op`'s regions and results to a new op. */
static Op *hand_over(Builder *b, Op *op, OpCode code, OpState state) {
    state.result_types = types_of(op->results);
    state.regions = op->regions;
    state.region_count = op->region_count;
    Op *heir = build_op(b, code, state);
    op_replace(op, heir->results);
    return heir;
}

static void lower_for(Builder *b, Op *op) {
    Value *lower = expand_extremum(b, ARITH_MAXSI, op_attr(op, "lowerBoundMap"),
                                   operands(op, AFFINE_FOR_LOWER));
    Value *upper = expand_extremum(b, ARITH_MINSI, op_attr(op, "upperBoundMap"),
                                   operands(op, AFFINE_FOR_UPPER));
    Value *step = arith_index(b, op_int(op, "step", 1));
    Values all =
        values_join(b->context, VALUES(lower, upper, step), operands(op, AFFINE_FOR_INITS));
    hand_over(b, op, SCF_FOR, (OpState){.operands = all});
}

static void lower_if(Builder *b, Op *op) {
    const Attr *set = op_attr(op, "condition");
    Values constraints = expand_affine_map(b, set->map, op->operands);
    Value *zero = arith_index(b, 0), *holds = arith_bool(b, true);
    for (size_t i = 0; i < constraints.count; i++) {
        IntPredicate predicate = set->ints.items[i] ? CMPI_EQ : CMPI_SGE;
        holds = arith_binary(b, ARITH_ANDI, holds,
                             arith_cmpi(b, predicate, constraints.items[i], zero));
    }
    hand_over(b, op, SCF_IF, (OpState){.operands = VALUES(holds)});
}

static void lower_yield(Builder *b, Op *op) {
    BUILD(b, SCF_YIELD, .operands = op->operands);
    op_erase(op);
}

static Values parallel_bounds(Builder *b, const Op *op, size_t side) {
    AffineBounds bounds = affine_parallel_bounds(op, side);
    Values rest = expand_affine_map(b, bounds.map, bounds.inputs);
    ValueList list = {0};
    for (size_t i = 0; i < bounds.groups.count; i++) {
        Values group = values_slice(rest, 0, (size_t)bounds.groups.items[i]);
        PUSH(b->context->scratch, &list,
             extremum(b, side == AFFINE_FOR_LOWER ? ARITH_MAXSI : ARITH_MINSI, group));
        rest = values_from(rest, group.count);
    }
    return VALUES_OF(list);
}

static Space parallel_space(Builder *b, Op *op) {
    Ints sizes = attr_ints(op_attr(op, "steps"));
    ValueList steps = {0};
    if (sizes.count == 0) { /* it runs once, but an scf.parallel needs an index */
        add_argument(body_of(op, 0), index_type(b->context));
        PUSH(b->context->scratch, &steps, arith_index(b, 0));
        PUSH(b->context->scratch, &steps, arith_index(b, 1));
        Values one = values_from(VALUES_OF(steps), 1);
        return (Space){values_slice(VALUES_OF(steps), 0, 1), one, one};
    }
    for (size_t i = 0; i < sizes.count; i++)
        PUSH(b->context->scratch, &steps, arith_index(b, sizes.items[i]));
    Values lower = parallel_bounds(b, op, AFFINE_FOR_LOWER);
    return (Space){lower, parallel_bounds(b, op, AFFINE_FOR_UPPER), VALUES_OF(steps)};
}

/* Fills in the region that combines one result, and gives the value that it starts from. */
static Value *lower_reduction(Builder *b, const Op *op, size_t result, Region *region) {
    const Type *type = type_of(op->results.items[result]);
    OpCode code = affine_parallel_combiner(op, result);
    Block *block = add_block(region, TYPES(type, type));
    Builder within = builder_at_end(b->context, block, b->location);
    Value *combined = argument(block, 1);
    if (code)
        combined = arith_binary(&within, code, argument(block, 0), combined);
    BUILD(&within, SCF_REDUCE_RETURN, .operands = VALUES(combined));
    CombiningKind kind;
    if (code && code != ARITH_ADDF && combining_kind_for(code, &kind))
        return arith_constant(b, combining_identity(kind, type));
    return arith_constant(b, bits_attr(type, 0));
}

static void lower_parallel(Builder *b, Op *op) {
    Space space = parallel_space(b, op);
    Op *yield = body_of(op, 0)->last;
    Builder at_yield = builder_before(yield);
    Op *reduce = BUILD(&at_yield, SCF_REDUCE, .operands = yield->operands,
                       .region_count = yield->operands.count);
    op_erase(yield);
    ValueList inits = {0};
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(b->context->scratch, &inits, lower_reduction(b, op, i, &reduce->regions[i]));
    hand_over(b, op, SCF_PARALLEL,
              (OpState){.groups = GROUPS(space.lower, space.upper, space.step, VALUES_OF(inits))});
}

/* The sizes of all digits but the first of `count`, each a constant or a symbol. */
static const AffineExpr **inner_basis(const Op *op, size_t count) {
    Context *context = context_of(op);
    Ints basis = op_ints(op, "static_basis");
    const AffineExpr **sizes = NEW_ARRAY(context->scratch, const AffineExpr *, basis.count + 1);
    for (size_t i = 0, symbol = 0; i < basis.count; i++)
        sizes[i + 1] = basis.items[i] == DYNAMIC ? affine_symbol(context, symbol++)
                                                 : affine_constant(context, basis.items[i]);
    return sizes + (basis.count == count);
}

/* `value` combined with one size of the op's basis. */
static Value *by_size(Builder *b, const Op *op, Value *value, AffineKind kind,
                      const AffineExpr *size) {
    const AffineExpr *expr = affine_binary(kind, affine_dim(b->context, 0), size);
    return expand_affine_expr(b, expr, VALUES(value), operands(op, BASIS_SIZES));
}

static void lower_linearize(Builder *b, Op *op) {
    Values digits = operands(op, BASIS_INDICES);
    const AffineExpr **sizes = inner_basis(op, digits.count);
    Value *linear = digits.count ? digits.items[0] : arith_index(b, 0);
    for (size_t i = 1; i < digits.count; i++)
        linear = arith_addi(b, by_size(b, op, linear, AFFINE_MUL, sizes[i]), digits.items[i]);
    op_replace(op, VALUES(linear));
}

static void lower_delinearize(Builder *b, Op *op) {
    const AffineExpr **sizes = inner_basis(op, op->results.count);
    Value *rest = operand(op, BASIS_INDICES);
    for (size_t i = op->results.count; i-- > 1;) {
        replace_uses(op->results.items[i], by_size(b, op, rest, AFFINE_MOD, sizes[i]));
        rest = by_size(b, op, rest, AFFINE_FLOORDIV, sizes[i]);
    }
    if (op->results.count)
        replace_uses(result_of(op), rest);
    op_erase(op);
}

static void (*const lowerings[])(Builder *b, Op *op) = {
    [ROW(AFFINE_APPLY)] = lower_map,
    [ROW(AFFINE_DELINEARIZE_INDEX)] = lower_delinearize,
    [ROW(AFFINE_FOR)] = lower_for,
    [ROW(AFFINE_IF)] = lower_if,
    [ROW(AFFINE_LINEARIZE_INDEX)] = lower_linearize,
    [ROW(AFFINE_LOAD)] = lower_access,
    [ROW(AFFINE_MAX)] = lower_map,
    [ROW(AFFINE_MIN)] = lower_map,
    [ROW(AFFINE_PARALLEL)] = lower_parallel,
    [ROW(AFFINE_PREFETCH)] = lower_access,
    [ROW(AFFINE_STORE)] = lower_access,
    [ROW(AFFINE_VECTOR_LOAD)] = lower_access,
    [ROW(AFFINE_VECTOR_STORE)] = lower_access,
    [ROW(AFFINE_YIELD)] = lower_yield,
};

static Status lower_affine(Pass *pass UNUSED, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (op->is_erased || DIALECT_OF(op->code) != DIALECT_AFFINE)
            continue;
        Builder b = builder_before(op);
        lowerings[ROW(op->code)](&b, op);
    }
    return STATUS_OK;
}

const PassDef lower_affine_pass = {
    .name = "lower-affine",
    .summary = "Replaces affine ops by loops, index arithmetic and plain accesses.",
    .on_function = lower_affine,
};
