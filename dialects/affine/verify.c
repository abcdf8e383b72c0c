/* What affine's rows cannot say. Any index may be a dimension or a symbol: the dialect is lowered
 * before anything is analysed, so nothing relies on upstream's narrower rule. */
#include "dialects/affine/hooks.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"

static Status verify_inputs(const Op *op, AffineMap map, Values inputs) {
    size_t wanted = map.dim_count + map.symbol_count;
    if (inputs.count != wanted)
        return op_error(op, "needs %zu operands for its map, got %zu", wanted, inputs.count);
    return STATUS_OK;
}

Status affine_verify_apply(const Op *op) {
    AffineMap map = op_attr(op, "map")->map;
    if (map.count != 1)
        return op_error(op, "needs a map with one result, got %zu", map.count);
    return verify_inputs(op, map, op->operands);
}

static Status verify_bound(const Op *op, const char *name, Values inputs) {
    AffineMap map = op_attr(op, name)->map;
    if (map.count == 0)
        return op_error(op, "needs at least one result in '%s'", name);
    return verify_inputs(op, map, inputs);
}

Status affine_verify_extremum(const Op *op) { return verify_bound(op, "map", op->operands); }

static Status verify_subscripts(const Op *op, AffineAccess access) {
    size_t rank = rank_of(type_of(access.memref));
    if (access.map.count != rank)
        return op_error(op, "needs %zu subscripts, got %zu", rank, access.map.count);
    return verify_inputs(op, access.map, access.inputs);
}

Status affine_verify_access(const Op *op) {
    AffineAccess access = affine_access_of(op);
    const Type *item = type_of(access.stored ? access.stored : result_of(op));
    const Type *memref = type_of(access.memref);
    if (op_is(op, AFFINE_VECTOR_LOAD) || op_is(op, AFFINE_VECTOR_STORE)) {
        if (element_of(item) != element_of(memref))
            return op_error(op, "needs a vector of %s, got %s", type_text(element_of(memref)),
                            type_text(item));
        if (rank_of(item) == 0 || rank_of(item) > rank_of(memref))
            return op_error(op, "needs a vector of rank 1 to %zu, got %s", rank_of(memref),
                            type_text(item));
    }
    return verify_subscripts(op, access);
}

Status affine_verify_prefetch(const Op *op) {
    int64_t locality = op_int(op, "localityHint", 0);
    if (locality < 0 || locality > 3)
        return op_error(op, "needs a locality from 0 to 3, got %" PRId64, locality);
    return verify_subscripts(op, affine_access_of(op));
}

static Status verify_step(const Op *op, int64_t step) {
    return step > 0 ? STATUS_OK : op_error(op, "needs a positive step, got %" PRId64, step);
}

Status affine_verify_for(const Op *op) {
    Values inits = operands(op, AFFINE_FOR_INITS);
    TRY(verify_bound(op, "lowerBoundMap", operands(op, AFFINE_FOR_LOWER)));
    TRY(verify_bound(op, "upperBoundMap", operands(op, AFFINE_FOR_UPPER)));
    TRY(verify_step(op, op_int(op, "step", 0)));
    TRY(expect_types(op, "results", op->results, types_of(inits)));
    return expect_yielding_body(op, 0, indices_then(context_of(op), 1, inits), AFFINE_YIELD);
}

Status affine_verify_if(const Op *op) {
    TRY(verify_inputs(op, op_attr(op, "condition")->map, op->operands));
    return expect_branches(op, AFFINE_YIELD);
}

static Status verify_groups(const Op *op, const char *name, const char *map_name, size_t rank) {
    const Attr *groups = op_attr(op, name);
    if (element_of(groups->type) != int_type(context_of(op), 32) ||
        element_count(groups->type) != (int64_t)rank)
        return op_error(op, "needs an i32 in '%s' for each of its %zu steps", name, rank);
    Ints sizes = attr_ints(groups);
    int64_t total = 0;
    for (size_t i = 0; i < rank; i++) {
        if (sizes.items[i] < 1)
            return op_error(op, "needs at least one expression in each bound");
        total += sizes.items[i];
    }
    if (total != (int64_t)op_attr(op, map_name)->map.count)
        return op_error(op, "needs '%s' to add up to the results of '%s'", name, map_name);
    return STATUS_OK;
}

static Status verify_reductions(const Op *op) {
    Ints kinds = attr_ints(op_attr(op, "reductions"));
    if (kinds.count != op->results.count)
        return op_error(op, "needs a reduction for each of its %zu results, got %zu",
                        op->results.count, kinds.count);
    for (size_t i = 0; i < kinds.count; i++) {
        bool fits = kinds.items[i] == (uint32_t)kinds.items[i];
        const char *name = fits ? enum_keyword(&atomic_kind_enum, kinds.items[i]) : NULL;
        if (!name)
            return op_error(op, "has the unknown reduction %" PRId64, kinds.items[i]);
        const Type *type = type_of(op->results.items[i]);
        bool wants_float = atomic_takes_floats((AtomicKind)kinds.items[i]);
        if (affine_parallel_combiner(op, i) ? !(wants_float ? is_float(type) : is_integer(type))
                                            : !is_float(type) && !is_int_or_index(type))
            return op_error(op, "cannot reduce %s by \"%s\"", type_text(type), name);
    }
    return STATUS_OK;
}

Status affine_verify_parallel(const Op *op) {
    Ints steps = attr_ints(op_attr(op, "steps"));
    TRY(expect_few_indices(op, steps.count));
    for (size_t i = 0; i < steps.count; i++)
        TRY(verify_step(op, steps.items[i]));
    TRY(verify_groups(op, "lowerBoundsGroups", "lowerBoundsMap", steps.count));
    TRY(verify_groups(op, "upperBoundsGroups", "upperBoundsMap", steps.count));
    AffineMap both = op_attr(op, "lowerBoundsMap")->map, upper = op_attr(op, "upperBoundsMap")->map;
    both.symbol_count += upper.dim_count + upper.symbol_count;
    TRY(verify_inputs(op, both, op->operands));
    TRY(verify_reductions(op));
    Types indices = indices_then(context_of(op), steps.count, NO_VALUES);
    return expect_yielding_body(op, 0, indices, AFFINE_YIELD);
}

Status affine_verify_basis(const Op *op) {
    Ints basis = op_ints(op, "static_basis");
    bool is_split = op_is(op, AFFINE_DELINEARIZE_INDEX);
    size_t count = is_split ? op->results.count : operands(op, BASIS_INDICES).count;
    if (count != basis.count && count != basis.count + 1)
        return op_error(op, "needs %zu or %zu indices for its basis, got %zu", basis.count,
                        basis.count + 1, count);
    if (count_dynamic(basis) != operands(op, BASIS_SIZES).count)
        return op_error(op, "needs an operand for each dynamic entry of its basis");
    for (size_t i = 0; is_split && i < basis.count; i++)
        if (basis.items[i] != DYNAMIC && basis.items[i] <= 0)
            return op_error(op, "needs a positive basis, got %" PRId64, basis.items[i]);
    return STATUS_OK;
}
