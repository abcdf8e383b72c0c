/* Sizes, strides and the room that types take in memory. */
#include "dialects/core/ir/attributes.h"

int64_t static_add(int64_t a, int64_t b) {
    int64_t sum;
    return a == DYNAMIC || b == DYNAMIC || __builtin_add_overflow(a, b, &sum) ? DYNAMIC : sum;
}

int64_t static_mul(int64_t a, int64_t b) {
    int64_t product;
    return a == DYNAMIC || b == DYNAMIC || __builtin_mul_overflow(a, b, &product) ? DYNAMIC
                                                                                  : product;
}

size_t count_dynamic(Ints sizes) {
    size_t count = 0;
    for (size_t i = 0; i < sizes.count; i++)
        count += sizes.items[i] == DYNAMIC;
    return count;
}

bool has_static_shape(const Type *type) {
    return !type->is_unranked && count_dynamic(type->shape) == 0;
}

int64_t element_count(const Type *type) {
    int64_t count = type->is_unranked ? DYNAMIC : 1;
    for (size_t i = 0; i < rank_of(type); i++)
        count = static_mul(count, size_of_dim(type, i));
    return count;
}

bool shapes_compatible(const Type *a, const Type *b) {
    if (a->is_unranked || b->is_unranked)
        return true;
    if (rank_of(a) != rank_of(b))
        return false;
    for (size_t i = 0; i < rank_of(a); i++) {
        int64_t m = size_of_dim(a, i), n = size_of_dim(b, i);
        if (m != n && m != DYNAMIC && n != DYNAMIC)
            return false;
    }
    return true;
}

size_t next_power_of_two(size_t size) {
    size_t power = 1;
    while (power < size)
        power *= 2;
    return power;
}

bool is_packed_vector(const Type *type) {
    return is_vector(type) && type->element->width < 8 * storage_size(type->element) &&
           !is_complex(type->element);
}

size_t storage_size(const Type *type) {
    switch (type->kind) {
    case TYPE_INDEX:
    case TYPE_INTEGER:
    case TYPE_POINTER:
    case TYPE_FLOAT:
        return next_power_of_two((type->width + 7) / 8);
    case TYPE_AGGREGATE:
        return (size_t)type->bytes;
    case TYPE_COMPLEX:
        return 2 * storage_size(type->element);
    case TYPE_VECTOR: {
        size_t bits =
            is_packed_vector(type) ? type->element->width : 8 * storage_size(type->element);
        size_t length = rank_of(type) ? (size_t)size_of_dim(type, rank_of(type) - 1) : 1;
        size_t size = next_power_of_two((length * bits + 7) / 8);
        for (size_t i = 0; i + 1 < rank_of(type); i++)
            size *= (size_t)size_of_dim(type, i);
        return size;
    }
    default:
        return 0;
    }
}

/* Adds `expr` times `factor`, which may be DYNAMIC, to the strides and offset. */
static bool add_terms(const AffineExpr *expr, int64_t factor, Strides *out) {
    if (!expr->has_dims) {
        int64_t value = expr->kind == AFFINE_CONSTANT ? expr->value : DYNAMIC;
        out->offset = static_add(out->offset, value ? static_mul(value, factor) : 0);
        return true;
    }
    switch (expr->kind) {
    case AFFINE_DIM:
        out->items[expr->value] = static_add(out->items[expr->value], factor);
        return true;
    case AFFINE_ADD:
        return add_terms(expr->lhs, factor, out) && add_terms(expr->rhs, factor, out);
    case AFFINE_MUL: {
        const AffineExpr *term = expr->lhs->has_dims ? expr->lhs : expr->rhs;
        const AffineExpr *scale = expr->lhs->has_dims ? expr->rhs : expr->lhs;
        int64_t by = scale->kind == AFFINE_CONSTANT ? scale->value : DYNAMIC;
        return !scale->has_dims && add_terms(term, static_mul(factor, by), out);
    }
    default:
        return false;
    }
}

bool strides_of(const Type *memref, Strides *out) {
    size_t rank = rank_of(memref);
    const Attr *layout = memref->layout;
    *out = (Strides){0};
    if (attr_is(layout, ATTR_STRIDED)) {
        out->offset = layout->ints.items[0];
        for (size_t i = 0; i < rank; i++)
            out->items[i] = layout->ints.items[i + 1];
        return true;
    }
    if (layout)
        return attr_is(layout, ATTR_AFFINE_MAP) && layout->map.count == 1 &&
               add_terms(layout->map.results[0], 1, out);
    int64_t stride = 1;
    for (size_t i = rank; i-- > 0; stride = static_mul(stride, size_of_dim(memref, i)))
        out->items[i] = stride;
    return !memref->is_unranked;
}
