/* What passes and hooks ask about vector ops and their types. */
#include "dialects/arith/arith.h"
#include "dialects/vector/hooks.h"

#include <math.h>

static const struct {
    OpCode on_integers, on_floats;
} combining_ops[] = {
    [COMBINE_ADD] = {ARITH_ADDI, ARITH_ADDF}, [COMBINE_MUL] = {ARITH_MULI, ARITH_MULF},
    [COMBINE_MINUI] = {ARITH_MINUI, 0},       [COMBINE_MINSI] = {ARITH_MINSI, 0},
    [COMBINE_MINNUMF] = {0, ARITH_MINNUMF},   [COMBINE_MAXUI] = {ARITH_MAXUI, 0},
    [COMBINE_MAXSI] = {ARITH_MAXSI, 0},       [COMBINE_MAXNUMF] = {0, ARITH_MAXNUMF},
    [COMBINE_AND] = {ARITH_ANDI, 0},          [COMBINE_OR] = {ARITH_ORI, 0},
    [COMBINE_XOR] = {ARITH_XORI, 0},          [COMBINE_MINIMUMF] = {0, ARITH_MINIMUMF},
    [COMBINE_MAXIMUMF] = {0, ARITH_MAXIMUMF},
};

OpCode combining_op(CombiningKind kind, const Type *element) {
    if (is_float(element))
        return combining_ops[kind].on_floats;
    return is_int_or_index(element) ? combining_ops[kind].on_integers : 0;
}

bool combining_kind_for(OpCode code, CombiningKind *out) {
    for (size_t kind = 0; code && kind < COUNT_OF(combining_ops); kind++) {
        if (combining_ops[kind].on_integers == code || combining_ops[kind].on_floats == code) {
            *out = (CombiningKind)kind;
            return true;
        }
    }
    return false;
}

const Attr *combining_identity(CombiningKind kind, const Type *element) {
    Uint128 sign = (Uint128)1 << (element->width ? element->width - 1 : 0);
    FloatKind format = element->float_kind;
    bool has_nan = element_info(format)->specials != KILN_ALL_FINITE;
    switch (kind) {
    case COMBINE_ADD:
        return bits_attr(element,
                         is_float(element) && float_sign(format) ? float_to_bits(format, -0.0) : 0);
    case COMBINE_MUL:
        return is_float(element) ? float_attr(element, 1) : int_attr(element, 1);
    case COMBINE_MINUI:
    case COMBINE_AND:
        return int_attr(element, -1);
    case COMBINE_MINSI:
        return bits_attr(element, sign - 1);
    case COMBINE_MAXSI:
        return bits_attr(element, sign);
    case COMBINE_MINNUMF:
        return float_attr(element, has_nan ? NAN : greatest_float(format));
    case COMBINE_MAXNUMF:
        return float_attr(element, has_nan ? NAN : least_float(format));
    case COMBINE_MINIMUMF:
        return float_attr(element, greatest_float(format));
    case COMBINE_MAXIMUMF:
        return float_attr(element, least_float(format));
    default:
        return int_attr(element, 0);
    }
}

Ints transfer_order(Context *context, AffineMap permutation_map) {
    IntList order = {0};
    for (size_t dim = 0; dim < permutation_map.dim_count; dim++)
        for (size_t i = 0; i < permutation_map.count; i++)
            if (permutation_map.results[i] == affine_dim(context, dim))
                PUSH(context->scratch, &order, (int64_t)i);
    return INTS_OF(order);
}

const Type *transfer_mask_type(const Type *vector, AffineMap permutation_map) {
    const Type *flag = bool_type(vector->context);
    Ints order = rank_of(vector) ? transfer_order(vector->context, permutation_map) : (Ints){0};
    return order.count ? with_element(reordered_type(vector, order), flag)
                       : vector_type(INTS(1), flag);
}

bool transfer_is_in_bounds(const Op *transfer, size_t dim) {
    return op_attr(transfer, "in_bounds")->items.items[dim]->bits != 0;
}

const Attr *default_transfer_map(const Type *base, const Type *vector) {
    Context *context = base->context;
    size_t rank = rank_of(base), inner = rank_of(base->element);
    if (rank == 0 && ints_equal(vector->shape, INTS(1)) && inner == 0) {
        const AffineExpr *zero = affine_constant(context, 0);
        return map_attr(context, (AffineMap){.count = 1, .results = &zero});
    }
    if (rank_of(vector) < inner || rank_of(vector) - inner > rank)
        return NULL;
    int64_t picks[MAX_RANK];
    size_t count = rank_of(vector) - inner;
    for (size_t i = 0; i < count; i++)
        picks[i] = (int64_t)(rank - count + i);
    return map_attr(context, affine_pick_map(context, rank, (Ints){picks, count}));
}

AffineMap contraction_map(const Op *contract, size_t group) {
    return op_attr(contract, "indexing_maps")->items.items[group]->map;
}

Ints contraction_sizes(const Op *contract) {
    size_t count = contraction_map(contract, VPRODUCT_LHS).dim_count;
    int64_t *sizes = NEW_ARRAY(context_of(contract)->scratch, int64_t, count);
    for (size_t group = VPRODUCT_LHS; group <= VPRODUCT_RHS; group++) {
        AffineMap map = contraction_map(contract, group);
        for (size_t i = 0; i < map.count; i++)
            sizes[map.results[i]->value] = size_of_dim(type_of(operand(contract, group)), i);
    }
    return (Ints){sizes, count};
}

Status contraction_cast(const Op *contract, OpCode *out) {
    const Type *from = type_of(operand(contract, VPRODUCT_LHS))->element;
    const Type *to = element_of(type_of(result_of(contract)));
    if (from == to)
        *out = 0;
    else if (is_integer(from) && !is_integer(to))
        *out = is_index(to) ? ARITH_INDEX_CAST : ARITH_SITOFP;
    else if (from->kind == to->kind && from->width < to->width)
        *out = is_float(to) ? ARITH_EXTF : ARITH_EXTSI;
    else
        return op_unsupported(contract, "cannot accumulate products of %s in %s", type_text(from),
                              type_text(to));
    return STATUS_OK;
}

static bool has_only_rows(Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_vector(type_of(values.items[i])) && rank_of(type_of(values.items[i])) != 1)
            return false;
    return true;
}

bool is_primitive_vector_op(const Op *op) {
    if (op_is(op, VECTOR_SHAPE_CAST) || op_is(op, VECTOR_TYPE_CAST))
        return true;
    if (!has_only_rows(op->operands) || !has_only_rows(op->results))
        return false;
    const Type *first = op->operands.count ? type_of(op->operands.items[0]) : NULL;
    IndexedAccess access;
    switch (op->code) {
    case VECTOR_BITCAST:
    case VECTOR_CREATE_MASK:
    case VECTOR_FROM_ELEMENTS:
    case VECTOR_REDUCTION:
    case VECTOR_SHUFFLE:
        return true;
    case VECTOR_BROADCAST:
    case VECTOR_INSERT:
        return !is_vector(first);
    case VECTOR_EXTRACT:
        return !is_vector(type_of(result_of(op)));
    case VECTOR_FMA:
        return !is_emulated_float(first->element);
    case VECTOR_PRINT:
        return !first || (!is_vector(first) && !is_emulated_float(first));
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE:
        return false;
    case VECTOR_COMPRESSSTORE:
    case VECTOR_EXPANDLOAD:
        return has_adjacent_lanes(first);
    default:
        return vector_access_of(op, &access) && !is_vector(type_of(access.base)->element);
    }
}

bool has_adjacent_lanes(const Type *memref) {
    Strides layout;
    return rank_of(memref) > 0 && strides_of(memref, &layout) &&
           layout.items[rank_of(memref) - 1] == 1;
}

MaskState mask_state(const Value *mask) {
    const Attr *flag = scalar_or_splat(constant_of(mask));
    if (!flag)
        return MASK_UNKNOWN;
    return flag->bits ? MASK_ALL_TRUE : MASK_ALL_FALSE;
}

const Type *vector_or_scalar(Ints shape, const Type *element) {
    return shape.count ? vector_type(shape, element) : element;
}

const Type *shuffle_type(const Type *first, size_t count) {
    if (!is_vector(first) || count == 0)
        return NULL;
    int64_t shape[MAX_RANK] = {(int64_t)count};
    for (size_t d = 1; d < rank_of(first); d++)
        shape[d] = size_of_dim(first, d);
    return with_shape(first, (Ints){shape, rank_of(first) ? rank_of(first) : 1});
}

const Type *outerproduct_type(const Type *lhs, const Type *rhs) {
    if (!is_vector(lhs) || rank_of(lhs) != 1)
        return NULL;
    if (!is_vector(rhs))
        return lhs;
    return rank_of(rhs) == 1 ? with_shape(lhs, INTS(size_of_dim(lhs, 0), size_of_dim(rhs, 0)))
                             : NULL;
}

const Type *reordered_type(const Type *source, Ints picks) {
    int64_t shape[MAX_RANK];
    for (size_t d = 0; d < picks.count; d++)
        shape[d] = size_of_dim(source, (size_t)picks.items[d]);
    return with_shape(source, (Ints){shape, picks.count});
}

Value *mask_length(Builder *b, const Value *mask, size_t dim) {
    if (defined_by(mask, VECTOR_CONSTANT_MASK))
        return arith_index(b, op_ints(mask->op, "mask_dim_sizes").items[dim]);
    return defined_by(mask, VECTOR_CREATE_MASK) ? mask->op->operands.items[dim] : NULL;
}
