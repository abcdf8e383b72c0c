/* What memref types promise about strides, and the types of views. */
#include "dialects/memref/shared.h"

static const Type *with_strides(const Type *memref, Ints shape, const Strides *layout) {
    Type key = *memref;
    key.is_unranked = false;
    key.shape = shape;
    key.layout = layout
                     ? strided_attr(key.context, layout->offset, (Ints){layout->items, shape.count})
                     : NULL;
    return type_get(&key);
}

static Strides strides_or_dynamic(const Type *memref) {
    Strides layout;
    if (is_ranked(memref) && strides_of(memref, &layout))
        return layout;
    layout.offset = DYNAMIC;
    for (size_t d = 0; d < MAX_RANK; d++)
        layout.items[d] = DYNAMIC;
    return layout;
}

const Type *strided_type(const Type *memref, Ints shape, const Strides *layout) {
    const Type *plain = with_strides(memref, shape, NULL);
    Strides dense = strides_or_dynamic(plain);
    Ints strides = {layout->items, shape.count};
    bool is_plain = layout->offset == 0 && !count_dynamic(strides) &&
                    ints_equal(strides, (Ints){dense.items, shape.count});
    return is_plain ? plain : with_strides(memref, shape, layout);
}

const Type *with_dynamic_layout(const Type *memref) {
    Strides layout = strides_or_dynamic(unranked_type(TYPE_MEMREF, memref->element));
    return with_strides(memref, memref->shape, &layout);
}

/* Whether the dimensions in [first, end) may follow each other without gaps, or surely do. */
static bool dims_adjoin(const Type *memref, size_t first, size_t end, bool must_be_sure) {
    Strides layout = strides_or_dynamic(memref);
    int64_t wanted = DYNAMIC;
    bool has_inner = false;
    for (size_t d = end; memref->layout && d-- > first;) {
        int64_t size = size_of_dim(memref, d), stride = layout.items[d];
        if (size == 1)
            continue;
        bool is_unknown = wanted == DYNAMIC || stride == DYNAMIC;
        if (has_inner && (is_unknown ? must_be_sure : stride != wanted))
            return false;
        wanted = static_mul(stride, size);
        has_inner = true;
    }
    return true;
}

bool is_contiguous(const Type *memref) {
    size_t innermost = rank_of(memref);
    while (innermost && size_of_dim(memref, innermost - 1) == 1)
        innermost--;
    return is_ranked(memref) && dims_adjoin(memref, 0, rank_of(memref), true) &&
           (!innermost || strides_or_dynamic(memref).items[innermost - 1] == 1);
}

static bool groups_adjoin(const Type *memref, const Reassociation *groups, bool must_be_sure) {
    for (size_t g = 0; g < groups->count; g++)
        if (!dims_adjoin(memref, groups->starts[g], groups->starts[g + 1], must_be_sure))
            return false;
    return true;
}

bool can_collapse(const Type *memref, const Reassociation *groups) {
    return groups_adjoin(memref, groups, true);
}

bool may_collapse(const Type *memref, const Reassociation *groups) {
    return groups_adjoin(memref, groups, false);
}

static bool may_be_equal(int64_t a, int64_t b) { return a == b || a == DYNAMIC || b == DYNAMIC; }
static bool implies(int64_t from, int64_t to) { return from == to || to == DYNAMIC; }

/* For two types of one rank. No index ever steps along a dimension of size 1. */
static bool layouts_agree(const Type *a, const Type *b, bool (*agree)(int64_t a, int64_t b),
                          bool skips_units) {
    Strides of_a, of_b;
    if (a->layout == b->layout)
        return true;
    if (!strides_of(a, &of_a) || !strides_of(b, &of_b))
        return false;
    for (size_t d = 0; d < rank_of(a); d++) {
        bool is_unit = skips_units && size_of_dim(a, d) == 1 && size_of_dim(b, d) == 1;
        if (!is_unit && !agree(of_a.items[d], of_b.items[d]))
            return false;
    }
    return agree(of_a.offset, of_b.offset);
}

bool memrefs_compatible(const Type *a, const Type *b) {
    if (a->element != b->element || a->memory_space != b->memory_space)
        return false;
    if (a->is_unranked || b->is_unranked)
        return a->is_unranked != b->is_unranked;
    return shapes_compatible(a, b) && layouts_agree(a, b, may_be_equal, true);
}

bool is_relaxation(const Type *from, const Type *to) {
    if (from->element != to->element || from->memory_space != to->memory_space ||
        from->encoding != to->encoding)
        return false;
    if (to->is_unranked)
        return true;
    if (from->is_unranked || rank_of(from) != rank_of(to))
        return false;
    for (size_t d = 0; d < rank_of(to); d++)
        if (!implies(size_of_dim(from, d), size_of_dim(to, d)))
            return false;
    return is_tensor(to) ||
           (layouts_agree(from, to, implies, false) && (to->layout || is_contiguous(from)));
}

bool has_layout_of(const Type *given, const Type *wanted) {
    return layouts_agree(wanted, given, implies, true);
}

const Type *subview_type(const Type *memref, const Slice *slice, DimSet dropped) {
    Strides outer = strides_or_dynamic(memref), inner = {.offset = outer.offset};
    for (size_t d = 0, kept = 0; d < rank_of(memref); d++) {
        int64_t offset = slice->offsets.items[d].constant;
        if (offset != 0)
            inner.offset = static_add(inner.offset, static_mul(offset, outer.items[d]));
        if (!has_dim(dropped, d))
            inner.items[kept++] = static_mul(outer.items[d], slice->strides.items[d].constant);
    }
    return with_strides(memref, slice_shape(memref->context, slice, dropped), &inner);
}

const Type *expanded_type(const Type *memref, const Reassociation *groups, Ints shape) {
    Strides outer = strides_or_dynamic(memref), inner = {.offset = outer.offset};
    for (size_t d = 0; d < shape.count; d++)
        inner.items[d] = 1;
    for (size_t g = 0; g < groups->count; g++) {
        int64_t stride = outer.items[g];
        for (size_t d = groups->starts[g + 1]; d-- > groups->starts[g];) {
            inner.items[d] = stride;
            stride = static_mul(stride, shape.items[d]);
        }
    }
    return with_strides(memref, shape, memref->layout ? &inner : NULL);
}

const Type *collapsed_type(const Type *memref, const Reassociation *groups) {
    Strides outer = strides_or_dynamic(memref), inner = {.offset = outer.offset};
    for (size_t g = 0; g < groups->count; g++) {
        size_t first = groups->starts[g], last = groups->starts[g + 1] - 1;
        while (last > first && size_of_dim(memref, last) == 1)
            last--;
        /* A dynamic size may turn out to be 1, and then its stride says nothing. */
        bool is_known = last == first || size_of_dim(memref, last) != DYNAMIC;
        inner.items[g] = is_known ? outer.items[last] : DYNAMIC;
    }
    return with_strides(memref, collapsed_shape(memref->context, memref->shape, groups),
                        memref->layout ? &inner : NULL);
}

const Type *transposed_type(const Type *memref, AffineMap permutation) {
    Strides outer = strides_or_dynamic(memref), inner = {.offset = outer.offset};
    int64_t shape[MAX_RANK];
    for (size_t d = 0; d < permutation.count; d++) {
        size_t from = (size_t)permutation.results[d]->value;
        shape[d] = size_of_dim(memref, from);
        inner.items[d] = outer.items[from];
    }
    return with_strides(memref, (Ints){shape, permutation.count}, &inner);
}
