#include "passes/legalize/products.h"

/* More convolutions than this cost more to compile than their inserted zeros cost to multiply. */
enum { MAX_PHASES = 16 };

static uint32_t precision_of(const Type *type) {
    return is_complex(type) ? type->element->width : is_float(type) ? type->width : 0;
}

/* The result's type, unless that would lose what the operands hold before they are summed. */
static const Type *accumulator_type(ProductTypes types) {
    const Type *type = types.result;
    if (precision_of(types.lhs) > precision_of(type) && is_complex(types.lhs) == is_complex(type))
        type = types.lhs;
    if (precision_of(types.rhs) > precision_of(type) && is_complex(types.rhs) == is_complex(type))
        type = types.rhs;
    return at_least_f32(type);
}

static Value *sum_products(Builder *b, Value *lhs, Value *rhs, const AffineMap maps[3],
                           const MixedList *sizes, ProductTypes types) {
    const Type *type = accumulator_type(types);
    size_t loop_count = maps[2].dim_count;
    Value *zeros = fill_array(b, number(b, type, 0), sizes);
    Op *generic = linalg_generic_begin(
        b, &(Structured){.inputs = VALUES(lhs, rhs),
                         .outputs = VALUES(zeros),
                         .maps = maps,
                         .loop_count = loop_count,
                         .reductions = all_loops(loop_count) & ~loops_used_by(maps[2])});
    Value *x = convert_number(b, argument(b->block, 0), types.lhs, type);
    Value *y = convert_number(b, argument(b->block, 1), types.rhs, type);
    Value *sum = add_numbers(b, argument(b->block, 2), multiply_numbers(b, x, y));
    return convert_array(b, as_scalar(b, linalg_pointwise_end(b, generic, sum)), type,
                         types.result);
}

static void note_sizes(Builder *b, MixedList *sizes, Value *array, Ints loops) {
    for (size_t d = 0; d < loops.count; d++) {
        size_t loop = (size_t)loops.items[d];
        if (loop < sizes->count && sizes->items[loop].constant == DYNAMIC)
            sizes->items[loop] = mixed_size(b, array, d);
    }
}

Value *build_contraction(Builder *b, Value *lhs, Value *rhs, const Contraction *c) {
    MixedList sizes = mixed_repeat(c->rank, DYNAMIC);
    note_sizes(b, &sizes, lhs, c->lhs_loops);
    note_sizes(b, &sizes, rhs, c->rhs_loops);
    AffineMap maps[] = {affine_pick_map(b->context, c->loop_count, c->lhs_loops),
                        affine_pick_map(b->context, c->loop_count, c->rhs_loops),
                        map_of_loops(b->context, c->loop_count, all_loops(c->rank))};
    return sum_products(b, lhs, rhs, maps, &sizes, c->types);
}

/* An operand of a convolution, with the index of each of its dimensions. */
typedef struct Indexed {
    size_t rank;
    const AffineExpr *indices[MAX_RANK];
} Indexed;

/* The dimension is split in two, and the outer part has the index `group`. */
static void index_group(Indexed *operand, size_t dim, const AffineExpr *group) {
    for (size_t d = operand->rank++; d > dim; d--)
        operand->indices[d] = operand->indices[d - 1];
    operand->indices[dim] = group;
}

static Mixed per_group(Builder *b, Mixed size, int64_t groups) {
    return groups == 1 ? size : mixed_binary(b, ARITH_FLOORDIVSI, size, mixed_int(groups));
}

/* A group of one element needs no dimension of its own. */
static Value *split_groups(Builder *b, Value *array, Indexed *operand, size_t dim, int64_t groups,
                           const AffineExpr *group) {
    Mixed members = per_group(b, mixed_size(b, array, dim), groups);
    if (mixed_is(members, 1)) {
        operand->indices[dim] = group;
        return array;
    }
    index_group(operand, dim, group);
    return split_dim(b, array, dim, mixed_int(groups), members);
}

/* The loops are the dimensions of the output, with its features in groups, and then the summed
 * ones, in the kernel's order. `sizes` are the output's. */
static Value *convolve_padded(Builder *b, Value *input, Value *kernel, const Convolution *c,
                              MixedList sizes) {
    Context *context = b->context;
    size_t rank = sizes.count, feature = c->output.feature;
    int64_t groups = c->feature_groups * c->batch_groups;
    Mixed members = per_group(b, sizes.items[feature], groups);
    size_t is_split = groups > 1 && !mixed_is(members, 1), loop_count = rank + is_split;
    size_t outer[MAX_RANK], inner[MAX_RANK];
    Indexed lhs = {.rank = rank}, rhs = {.rank = rank};
    for (size_t d = 0; d < rank; d++) {
        outer[d] = d + (d >= feature ? is_split : 0);
        inner[d] = d == c->kernel.batch ? feature + is_split : loop_count++;
        rhs.indices[d] = affine_dim(context, inner[d]);
    }
    lhs.indices[c->input.batch] = affine_dim(context, outer[c->output.batch]);
    lhs.indices[c->input.feature] = rhs.indices[c->kernel.feature];
    for (size_t s = 0; s < c->input.spatial.count; s++) {
        size_t dim = (size_t)c->input.spatial.items[s];
        lhs.indices[dim] = window_index(context, &c->window, dim, outer[c->output.spatial.items[s]],
                                        inner[c->kernel.spatial.items[s]]);
    }
    if (groups > 1) {
        const AffineExpr *group = affine_dim(context, feature);
        size_t grouped = c->batch_groups > 1 ? c->input.batch : c->input.feature;
        input = split_groups(b, input, &lhs, grouped, groups, group);
        kernel = split_groups(b, kernel, &rhs, c->kernel.batch, groups, group);
    }
    if (is_split) {
        for (size_t d = sizes.count++; d > feature; d--)
            sizes.items[d] = sizes.items[d - 1];
        sizes.items[feature] = mixed_int(groups);
        sizes.items[feature + 1] = members;
    }
    AffineMap maps[] = {{loop_count, 0, lhs.rank, lhs.indices},
                        {loop_count, 0, rhs.rank, rhs.indices},
                        map_of_loops(context, loop_count, all_loops(sizes.count))};
    Value *output = sum_products(b, input, kernel, maps, &sizes, c->types);
    return is_split ? merge_dims(b, output, feature) : output;
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Where an input is dilated, the outputs that lie this far apart meet its elements at the same
 * places in the kernel. */
static int64_t phase_count(const Sliding *window, size_t dim) {
    int64_t step = window->padding.step.items[dim].constant;
    return step / common_divisor(step, window->strides.items[dim].constant);
}

static Value *convolve(Builder *b, Value *input, Value *kernel, const Convolution *c,
                       const MixedList *sizes, int64_t phases_left);

/* The outputs along spatial dimension `s` that start at `phase`: a convolution of the undilated
 * input with those of the kernel's taps that fall on its elements. */
static Value *convolve_phase(Builder *b, Value *input, Value *kernel, const Convolution *c,
                             const MixedList *sizes, size_t s, int64_t phase, int64_t phases_left) {
    size_t dim = (size_t)c->input.spatial.items[s], taps_dim = (size_t)c->kernel.spatial.items[s];
    const Sliding *window = &c->window;
    int64_t step = window->padding.step.items[dim].constant;
    int64_t stride = window->strides.items[dim].constant;
    int64_t dilation = window->dilations.items[dim].constant;
    int64_t start = phase * stride - window->padding.low.items[dim].constant;
    int64_t taps = size_of_dim(type_of(kernel), taps_dim), first = 0;
    int64_t spacing = step / common_divisor(step, dilation);
    while (first < min_i64(taps, spacing) && (start + first * dilation) % step)
        first++;
    if (first == min_i64(taps, spacing))
        return fill_array(b, number(b, c->types.result, 0), sizes);

    taps = ceil_div_i64(taps - first, spacing);
    stride /= common_divisor(step, stride);
    int64_t low = -(start + first * dilation) / step;
    dilation /= common_divisor(step, dilation);
    Mixed places = dilated_size(b, sizes->items[c->output.spatial.items[s]], mixed_int(stride));
    Mixed end = mixed_add(b, places, mixed_int((taps - 1) * dilation - low));
    Convolution *part = COPY_ARRAY(b->context->scratch, Convolution, c, 1);
    part->window.strides.items[dim] = mixed_int(stride);
    part->window.dilations.items[dim] = mixed_int(dilation);
    part->window.padding.step.items[dim] = mixed_int(1);
    part->window.padding.low.items[dim] = mixed_int(low);
    part->window.padding.high.items[dim] =
        mixed_binary(b, ARITH_SUBI, end, mixed_size(b, input, dim));
    kernel = slice_dim(b, kernel, taps_dim, mixed_int(first), mixed_int(taps), mixed_int(spacing));
    return convolve(b, input, kernel, part, sizes, phases_left);
}

/* Interleaves the phases, each rounded up to the length of the first. */
static Value *convolve_in_phases(Builder *b, Value *input, Value *kernel, const Convolution *c,
                                 const MixedList *sizes, size_t s, int64_t phases_left) {
    size_t dim = (size_t)c->output.spatial.items[s];
    int64_t count = phase_count(&c->window, (size_t)c->input.spatial.items[s]);
    MixedList part = *sizes;
    part.items[dim] = per_group(b, mixed_add(b, sizes->items[dim], mixed_int(count - 1)), count);
    Value *phases[MAX_PHASES];
    for (int64_t p = 0; p < count; p++) {
        Value *phase = convolve_phase(b, input, kernel, c, &part, s, p, phases_left / count);
        if (count == 1)
            return phase;
        phases[p] = split_dim(b, phase, dim, part.items[dim], mixed_int(1));
    }
    Value *all = concatenate_arrays(b, (Values){phases, (size_t)count}, dim + 1);
    return slice_dim(b, merge_dims(b, all, dim), dim, mixed_int(0), sizes->items[dim],
                     mixed_int(1));
}

/* Static, and small enough that the arithmetic of phases cannot overflow. */
static bool are_modest(Ints values) {
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] < -INT32_MAX || values.items[i] > INT32_MAX)
            return false;
    return true;
}

static Value *convolve(Builder *b, Value *input, Value *kernel, const Convolution *c,
                       const MixedList *sizes, int64_t phases_left) {
    const Sliding *w = &c->window;
    for (size_t s = 0; s < c->input.spatial.count; s++) {
        size_t d = (size_t)c->input.spatial.items[s];
        int64_t taps = size_of_dim(type_of(kernel), (size_t)c->kernel.spatial.items[s]);
        int64_t step = w->padding.step.items[d].constant;
        if (step > 1 &&
            are_modest(INTS(taps, step, w->padding.low.items[d].constant,
                            w->strides.items[d].constant, w->dilations.items[d].constant)) &&
            phase_count(w, d) <= phases_left)
            return convolve_in_phases(b, input, kernel, c, sizes, s, phases_left);
    }
    input = pad_array(b, input, c->filler ? c->filler : number(b, c->types.lhs, 0), &w->padding);
    return convolve_padded(b, input, kernel, c, *sizes);
}

Value *build_convolution(Builder *b, Value *input, Value *kernel, const Convolution *c) {
    MixedList sizes = {.count = rank_of(type_of(input))};
    sizes.items[c->output.batch] =
        per_group(b, mixed_size(b, input, c->input.batch), c->batch_groups);
    sizes.items[c->output.feature] = mixed_size(b, kernel, c->kernel.batch);
    Sliding window = c->window;
    for (size_t s = 0; s < c->input.spatial.count; s++) {
        size_t dim = (size_t)c->input.spatial.items[s];
        window.sizes.items[dim] = mixed_size(b, kernel, (size_t)c->kernel.spatial.items[s]);
        sizes.items[c->output.spatial.items[s]] =
            window_count(b, &window, dim, mixed_size(b, input, dim));
    }
    if (element_count(type_of(input)) == 0 || element_count(type_of(kernel)) == 0)
        return fill_array(b, number(b, c->types.result, 0), &sizes);
    return convolve(b, input, reverse_array(b, kernel, c->reversed), c, &sizes, MAX_PHASES);
}
