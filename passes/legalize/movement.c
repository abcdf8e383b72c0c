/* Makes and rearranges arrays, in the forms that later passes take for views. */
#include "dialects/core/text/printer.h"
#include "passes/legalize/arrays.h"

static const Type *element_type(const Value *array) { return element_of(type_of(array)); }

static const Type *array_type(Builder *b, const MixedList *sizes, const Type *element) {
    return tensor_type(static_part(b->context, sizes), element);
}

Value *fill_array(Builder *b, Value *scalar, const MixedList *sizes) {
    return linalg_fill(b, scalar, tensor_empty_of(b, sizes, type_of(scalar)));
}

static Value *copy_through(Builder *b, Value *array, AffineMap map, const MixedList *sizes) {
    Value *dest = tensor_empty_of(b, sizes, element_type(array));
    Op *generic = uniform_nest_begin(b, VALUES(array), map, VALUES(dest),
                                     affine_identity_map(b->context, sizes->count), 0);
    return linalg_pointwise_end(b, generic, argument(b->block, 0));
}

static Value *broadcast_list(Builder *b, Value *array, AffineMap map, const Type *type) {
    Values source = elements_of(b, array);
    ValueList elements = {0};
    for (int64_t at = 0; at < element_count(type); at++) {
        int64_t point[MAX_RANK], rest = at, position = 0, index = 0;
        for (size_t d = rank_of(type); d-- > 0; rest /= size_of_dim(type, d))
            point[d] = rest % size_of_dim(type, d);
        for (size_t d = 0; d < map.count; d++) {
            affine_evaluate(map.results[d], point, NULL, &index);
            position = position * size_of_dim(type_of(array), d) + index;
        }
        PUSH(b->context->scratch, &elements, source.items[position]);
    }
    return from_elements(b, VALUES_OF(elements), type->shape);
}

Value *broadcast_array(Builder *b, Value *array, Ints dims, const MixedList *sizes) {
    const AffineExpr *indices[MAX_RANK];
    const Type *type = array_type(b, sizes, element_type(array));
    bool fits = true; /* Otherwise a run-time check is to fail. */
    for (size_t d = 0; d < dims.count; d++) {
        int64_t size = size_of_dim(type_of(array), d), wanted = size_of_dim(type, dims.items[d]);
        indices[d] = size == 1 && wanted != 1 ? affine_constant(b->context, 0)
                                              : affine_dim(b->context, (size_t)dims.items[d]);
        fits &= size == 1 || (size == wanted && size != DYNAMIC);
    }
    AffineMap map = {.dim_count = sizes->count, .count = dims.count, .results = indices};
    if (affine_is_identity(map) && (fits || type == type_of(array)))
        return array;
    if (fits && has_listed_elements(array) && (is_short_list(type) || element_count(type) == 1))
        return broadcast_list(b, array, map, type);
    Value *splat = fits ? splat_value(b, array) : NULL;
    return splat ? fill_array(b, splat, sizes) : copy_through(b, array, map, sizes);
}

Value *transpose_array(Builder *b, Value *array, Ints permutation) {
    int64_t inverse[MAX_RANK];
    MixedList sizes = {0};
    for (size_t d = 0; d < permutation.count; d++) {
        inverse[permutation.items[d]] = (int64_t)d;
        append_size(&sizes, mixed_size(b, array, (size_t)permutation.items[d]));
    }
    return broadcast_array(b, array, (Ints){inverse, permutation.count}, &sizes);
}

Value *reverse_array(Builder *b, Value *array, DimSet dims) {
    size_t rank = rank_of(type_of(array));
    Value *indices[MAX_RANK] = {0};
    for (size_t d = 0; d < rank; d++)
        if (size_of_dim(type_of(array), d) == 1)
            dims &= ~(1U << d);
    if (!dims)
        return array;
    for (size_t d = 0; d < rank; d++)
        if (has_dim(dims, d))
            indices[d] = mixed_value(b, mixed_add(b, mixed_size(b, array, d), mixed_int(-1)));
    Op *generic = linalg_pointwise_begin(b, NO_VALUES, tensor_empty_like(b, array));
    for (size_t d = 0; d < rank; d++) {
        Value *index = linalg_index(b, d);
        indices[d] = indices[d] ? arith_subi(b, indices[d], index) : index;
    }
    return linalg_pointwise_end(b, generic, tensor_extract(b, array, (Values){indices, rank}));
}

/* The finest groups of the dimensions of two shapes that pair up in their numbers of elements. */
static void pair_groups(const Type *from, const Type *to, Reassociation *of_from,
                        Reassociation *of_to) {
    size_t i = 0, j = 0, count = 0;
    int64_t total = element_count(from), left = 1, right = 1;
    bool is_static = total > 0 && total == element_count(to);
    while (is_static && left < total) {
        of_from->starts[count] = i;
        of_to->starts[count++] = j;
        for (int64_t start = left; left == start || left != right;)
            if (left <= right)
                left *= size_of_dim(from, i++);
            else
                right *= size_of_dim(to, j++);
    }
    of_from->count = of_to->count = count += !count;
    of_from->starts[count] = rank_of(from);
    of_to->starts[count] = rank_of(to);
}

Value *reshape_array(Builder *b, Value *array, const MixedList *sizes) {
    const Type *from = type_of(array), *to = array_type(b, sizes, element_type(array));
    if (from == to && has_static_shape(to))
        return array;
    int64_t count = is_tensor(from) ? element_count(from) : 1;
    if (count > 0 && count == element_count(to)) {
        if (count == 1 || has_listed_elements(array))
            return from_elements(b, elements_of(b, array), to->shape);
        Value *splat = splat_value(b, array);
        if (splat)
            return fill_array(b, splat, sizes);
    }
    if (count != DYNAMIC && has_static_shape(to) && count != element_count(to)) {
        error_at(b->context, STATUS_INVALID, b->location, "'%s' cannot be reshaped to '%s'",
                 type_text(from), type_text(to));
        return tensor_empty(b, to, NO_VALUES);
    }
    if (!is_tensor(from))
        array = from_elements(b, VALUES(array), INTS(1));
    MixedList single = mixed_repeat(1, 1);
    Reassociation merged = {0}, split = {0};
    pair_groups(type_of(array), to, &merged, &split);
    if (merged.count < rank_of(type_of(array)))
        array = tensor_collapse_shape(b, array, &merged);
    if (!sizes->count)
        return elements_of(b, tensor_cast(b, array, array_type(b, &single, to->element))).items[0];
    return split.count < sizes->count ? tensor_expand_shape(b, array, &split, sizes) : array;
}

/* For `rank` groups, of which one has two dimensions. */
static Reassociation with_pair_at(size_t rank, size_t dim) {
    Reassociation groups = {.count = rank};
    for (size_t g = 0; g <= rank; g++)
        groups.starts[g] = g + (g > dim);
    return groups;
}

Value *split_dim(Builder *b, Value *array, size_t dim, Mixed outer, Mixed inner) {
    MixedList sizes = {0};
    for (size_t d = 0; d < rank_of(type_of(array)); d++) {
        append_size(&sizes, d == dim ? outer : mixed_size(b, array, d));
        if (d == dim)
            append_size(&sizes, inner);
    }
    Reassociation groups = with_pair_at(rank_of(type_of(array)), dim);
    return tensor_expand_shape(b, array, &groups, &sizes);
}

Value *merge_dims(Builder *b, Value *array, size_t first) {
    Reassociation groups = with_pair_at(rank_of(type_of(array)) - 1, first);
    return tensor_collapse_shape(b, array, &groups);
}

Value *slice_array(Builder *b, Value *array, const Slice *slice) {
    if (!slice->sizes.count)
        return array;
    const Type *type = array_type(b, &slice->sizes, element_type(array));
    if (element_count(type) != 1)
        return tensor_extract_slice(b, array, slice, 0);
    Value *element = tensor_extract(b, array, mixed_values(b, &slice->offsets));
    return from_elements(b, VALUES(element), type->shape);
}

Value *slice_dim(Builder *b, Value *array, size_t dim, Mixed offset, Mixed size, Mixed stride) {
    MixedList sizes = mixed_sizes(b, array);
    Slice slice = slice_from_origin(&sizes);
    slice.offsets.items[dim] = offset;
    slice.sizes.items[dim] = size;
    slice.strides.items[dim] = stride;
    return tensor_extract_slice(b, array, &slice, 0);
}

Value *update_array(Builder *b, Value *array, Value *update, const MixedList *offsets) {
    if (!offsets->count)
        return update;
    if (element_count(type_of(update)) == 0)
        return array;
    if (element_count(type_of(update)) == 1)
        return tensor_insert(b, elements_of(b, update).items[0], array, mixed_values(b, offsets));
    MixedList sizes = mixed_sizes(b, update);
    Slice slice = slice_from_origin(&sizes);
    slice.offsets = *offsets;
    return tensor_insert_slice(b, update, array, &slice);
}

Value *concatenate_arrays(Builder *b, Values arrays, size_t dim) {
    const Type *first = type_of(arrays.items[0]);
    int64_t *shape = COPY_ARRAY(b->context->scratch, int64_t, first->shape.items, rank_of(first));
    shape[dim] = 0;
    ValueList parts = {0}, elements = {0};
    bool are_listed = dim == 0;
    for (size_t i = 0; i < arrays.count; i++) {
        const Type *type = type_of(arrays.items[i]);
        for (size_t d = 0; d < rank_of(type); d++)
            shape[d] = d == dim ? static_add(shape[d], size_of_dim(type, d))
                                : max_i64(shape[d], size_of_dim(type, d));
        if (size_of_dim(type, dim) == 0)
            continue;
        are_listed &= has_listed_elements(arrays.items[i]);
        PUSH(b->context->scratch, &parts, arrays.items[i]);
    }
    const Type *type = with_shape(first, (Ints){shape, rank_of(first)});
    if (parts.count <= 1)
        return parts.count ? parts.items[0] : arrays.items[0];
    if (!are_listed || !is_short_list(type))
        return BUILD_VALUE(b, TENSOR_CONCAT, .operands = VALUES_OF(parts),
                           .result_types = TYPES(type),
                           .attributes = NAMED({"dim", i64_attr(b->context, (int64_t)dim)}));
    for (size_t i = 0; i < parts.count; i++)
        push_values(b->context->scratch, &elements, elements_of(b, parts.items[i]));
    return from_elements(b, VALUES_OF(elements), type->shape);
}

/* A tensor.pad, by edges that are not negative. */
static Value *pad_edges(Builder *b, Value *array, Value *filler, const MixedList *low,
                        const MixedList *high) {
    Context *context = b->context;
    const Type *indices[MAX_RANK];
    int64_t shape[MAX_RANK];
    bool has_edge = false;
    for (size_t d = 0; d < low->count; d++) {
        int64_t edges = static_add(low->items[d].constant, high->items[d].constant);
        shape[d] = static_add(size_of_dim(type_of(array), d), edges);
        indices[d] = index_type(context);
        has_edge |= edges != 0;
    }
    if (!has_edge)
        return array;
    Op *pad = BUILD(
        b, TENSOR_PAD,
        .groups = GROUPS(VALUES(array), dynamic_part(context, low), dynamic_part(context, high)),
        .result_types = TYPES(with_shape(type_of(array), (Ints){shape, low->count})),
        .attributes = NAMED({"static_low", i64_array_attr(context, static_part(context, low))},
                            {"static_high", i64_array_attr(context, static_part(context, high))}));
    Block *body = add_block(&pad->regions[0], (Types){indices, low->count});
    Builder inside = builder_at_end(context, body, b->location);
    BUILD(&inside, TENSOR_YIELD, .operands = VALUES(filler));
    return result_of(pad);
}

/* Follows each element along `dim`, the last too, by step - 1 fillers. */
static Value *spread(Builder *b, Value *array, Value *filler, size_t dim, Mixed step) {
    array = split_dim(b, array, dim, mixed_size(b, array, dim), mixed_int(1));
    MixedList low = mixed_repeat(rank_of(type_of(array)), 0), high = low;
    high.items[dim + 1] = mixed_add(b, step, mixed_int(-1));
    return merge_dims(b, pad_edges(b, array, filler, &low, &high), dim);
}

Mixed padded_size(Builder *b, Mixed size, const Padding *padding, size_t dim) {
    Mixed edges = mixed_add(b, padding->low.items[dim], padding->high.items[dim]);
    return mixed_add(b, dilated_size(b, size, padding->step.items[dim]), edges);
}

static Mixed clamp_size(Builder *b, Mixed size, Mixed most) {
    size = mixed_binary(b, ARITH_MAXSI, size, mixed_int(0));
    return mixed_is(size, 0) ? size : mixed_binary(b, ARITH_MINSI, size, most);
}

Value *pad_array(Builder *b, Value *array, Value *filler, const Padding *padding) {
    MixedList sizes = mixed_sizes(b, array), low = padding->low, high = padding->high;
    Slice kept = slice_from_origin(&sizes);
    bool is_cropped = false;
    for (size_t d = 0; d < sizes.count; d++) {
        Mixed size = sizes.items[d], step = padding->step.items[d];
        bool is_spread = !mixed_is(step, 1) && !mixed_is(size, 0) && !mixed_is(size, 1);
        if (!is_spread && low.items[d].constant >= 0 && high.items[d].constant >= 0)
            continue;
        if (is_spread && sizes.count == MAX_RANK) {
            error_at(b->context, STATUS_LIMIT, b->location,
                     "padding between elements needs a rank below %d", MAX_RANK);
            is_spread = false;
        }
        Mixed total = as_size(b, padded_size(b, size, padding, d));
        if (is_spread) {
            array = spread(b, array, filler, d, step);
            size = mixed_mul(b, size, step);
        }
        Mixed start = clamp_size(b, mixed_binary(b, ARITH_SUBI, mixed_int(0), low.items[d]), size);
        low.items[d] = clamp_size(b, low.items[d], total);
        Mixed room = mixed_binary(b, ARITH_SUBI, total, low.items[d]);
        kept.offsets.items[d] = start;
        kept.sizes.items[d] = clamp_size(b, room, mixed_binary(b, ARITH_SUBI, size, start));
        high.items[d] = mixed_binary(b, ARITH_SUBI, room, kept.sizes.items[d]);
        is_cropped = true;
    }
    if (element_count(array_type(b, &kept.sizes, type_of(filler))) == 0) {
        for (size_t d = 0; d < sizes.count; d++)
            sizes.items[d] = as_size(b, padded_size(b, sizes.items[d], padding, d));
        return fill_array(b, filler, &sizes);
    }
    if (is_cropped)
        array = tensor_extract_slice(b, array, &kept, 0);
    return pad_edges(b, array, filler, &low, &high);
}
