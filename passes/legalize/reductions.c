#include "passes/legalize/reductions.h"

static Values fill_each(Builder *b, Values scalars, const MixedList *sizes) {
    ValueList arrays = {0};
    for (size_t i = 0; i < scalars.count; i++)
        PUSH(b->context->scratch, &arrays, fill_array(b, scalars.items[i], sizes));
    return VALUES_OF(arrays);
}

/* Gives each value the element type of its counterpart. */
static Values convert_like(Builder *b, Values values, Values models) {
    ValueList converted = {0};
    for (size_t i = 0; i < values.count; i++) {
        Value *value = as_scalar(b, values.items[i]);
        PUSH(b->context->scratch, &converted,
             convert_array(b, value, element_of(type_of(value)),
                           element_of(type_of(models.items[i]))));
    }
    return VALUES_OF(converted);
}

static Values add_pair(UNUSED const void *data, Builder *b, Values pair) {
    return one_value(b, add_numbers(b, pair.items[0], pair.items[1]));
}

Reducer sum_reducer(Builder *b, const Type *type) {
    return (Reducer){one_value(b, number(b, type, 0)), {.build = add_pair}, is_float(type)};
}

/* A sum whose accumulator is no narrower than `kind`. */
static Reducer widened(Builder *b, Reducer reducer, FloatKind kind) {
    const Type *type = float_type(b->context, kind);
    if (!reducer.is_float_sum || type_of(reducer.initial.items[0])->width >= type->width)
        return reducer;
    return (Reducer){
        one_value(b, convert_to(b, reducer.initial.items[0], type)), {.build = add_pair}, true};
}

static Values combine(Builder *b, Reducer reducer, Values first, Values second) {
    first = convert_like(b, first, reducer.initial);
    Values both = values_join(b->context, first, convert_like(b, second, reducer.initial));
    return reducer.combine.build(reducer.combine.data, b, both);
}

/* Ends a generic whose outputs are the accumulators. */
static Values accumulate(Builder *b, Op *generic, Reducer reducer, Values elements) {
    Values arguments = arguments_of(b->block);
    Values accumulators = values_from(arguments, arguments.count - elements.count);
    return linalg_generic_end(b, generic, combine(b, reducer, accumulators, elements));
}

static Values first_arguments(const Builder *b, size_t count) {
    return values_slice(arguments_of(b->block), 0, count);
}

Values build_reduction(Builder *b, Values arrays, DimSet dims, Reducer reducer) {
    size_t rank = rank_of(type_of(arrays.items[0]));
    reducer = widened(b, reducer, FLOAT_F32);
    if (!rank)
        return convert_like(b, combine(b, reducer, reducer.initial, arrays), arrays);
    MixedList sizes = {0};
    for (size_t d = 0; d < rank; d++)
        if (!has_dim(dims, d))
            append_size(&sizes, mixed_size(b, arrays.items[0], d));
    Op *generic = uniform_nest_begin(b, arrays, affine_identity_map(b->context, rank),
                                     fill_each(b, reducer.initial, &sizes),
                                     map_of_loops(b->context, rank, all_loops(rank) & ~dims), dims);
    return convert_like(b, accumulate(b, generic, reducer, first_arguments(b, arrays.count)),
                        arrays);
}

/* Scans. */

typedef struct Scan {
    Values arrays;
    MixedList sizes;
    size_t dim;
    bool is_reversed;
    Reducer reducer;
} Scan;

static Loop scan_begin(Builder *b, const Scan *scan, Values carried, Value **position) {
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *size = mixed_value(b, scan->sizes.items[scan->dim]);
    Value *last = scan->is_reversed ? arith_subi(b, size, one) : NULL;
    Loop loop = scf_for_begin(b, zero, size, one, carried);
    *position = last ? arith_subi(b, last, loop.index) : loop.index;
    return loop;
}

/* The reducer sees the elements in the order of the array, whichever way the scan runs. */
static Values scan_step(Builder *b, const Scan *scan, Values accumulators, Values elements) {
    return scan->is_reversed ? combine(b, scan->reducer, elements, accumulators)
                             : combine(b, scan->reducer, accumulators, elements);
}

/* Along the last dimension, with scalars for accumulators. */
static Values scan_elements(Builder *b, const Scan *scan, Values outputs) {
    Context *context = b->context;
    size_t count = outputs.count;
    MixedList leading = scan->sizes;
    leading.count--;
    Loops rows = loops_begin(b, &leading, outputs);
    Value *position;
    Loop loop =
        scan_begin(b, scan, values_join(context, rows.carried, scan->reducer.initial), &position);
    Values indices = values_join(context, rows.indices, one_value(b, position));
    Value **items = NEW_ARRAY(context->scratch, Value *, count);
    for (size_t i = 0; i < count; i++)
        items[i] = tensor_extract(b, scan->arrays.items[i], indices);
    Values totals = scan_step(b, scan, values_from(loop.carried, count), (Values){items, count});
    Values narrowed = convert_like(b, totals, outputs);
    for (size_t i = 0; i < count; i++)
        items[i] = tensor_insert(b, narrowed.items[i], loop.carried.items[i], indices);
    Values results = scf_for_end(b, loop, values_join(context, (Values){items, count}, totals));
    return loops_end(b, &rows, values_slice(results, 0, count));
}

/* Along another dimension, a whole slice at each step. */
static Values scan_slices(Builder *b, const Scan *scan, Values outputs) {
    Context *context = b->context;
    size_t count = outputs.count;
    Slice slice = slice_from_origin(&scan->sizes);
    slice.sizes.items[scan->dim] = mixed_int(1);
    Values initial = fill_each(b, scan->reducer.initial, &slice.sizes);
    Value *position;
    Loop loop = scan_begin(b, scan, values_join(context, outputs, initial), &position);
    slice.offsets.items[scan->dim] = mixed_from(position);
    Value **parts = NEW_ARRAY(context->scratch, Value *, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = tensor_extract_slice(b, scan->arrays.items[i], &slice, 0);
    AffineMap map = affine_identity_map(context, scan->sizes.count);
    Op *generic = uniform_nest_begin(b, (Values){parts, count}, map,
                                     values_from(loop.carried, count), map, 0);
    Values totals =
        scan_step(b, scan, values_from(arguments_of(b->block), count), first_arguments(b, count));
    totals = linalg_generic_end(b, generic, totals);
    Values narrowed = convert_like(b, totals, outputs);
    for (size_t i = 0; i < count; i++)
        parts[i] = tensor_insert_slice(b, narrowed.items[i], loop.carried.items[i], &slice);
    Values results = scf_for_end(b, loop, values_join(context, (Values){parts, count}, totals));
    return values_slice(results, 0, count);
}

Values build_scan(Builder *b, Values arrays, size_t dim, bool is_reversed, Reducer reducer) {
    Scan scan = {arrays, mixed_sizes(b, arrays.items[0]), dim, is_reversed,
                 widened(b, reducer, FLOAT_F64)};
    ValueList outputs = {0};
    for (size_t i = 0; i < arrays.count; i++)
        PUSH(b->context->scratch, &outputs,
             tensor_empty_of(b, &scan.sizes, type_of(arrays.items[i])->element));
    return (dim + 1 == scan.sizes.count ? scan_elements : scan_slices)(b, &scan,
                                                                       VALUES_OF(outputs));
}

/* Pooling. */

/* A generic whose loops are the places of a window and then its sizes other than 1. */
typedef struct WindowNest {
    Op *generic;
    size_t loop_of[MAX_RANK]; /* the loop within the window; 0 where there is none */
    Values elements;
} WindowNest;

static Value *index_in_padded(Builder *b, const WindowNest *nest, const Sliding *window,
                              size_t dim) {
    Value *place = linalg_index(b, dim);
    Value *start = arith_muli(b, place, mixed_value(b, window->strides.items[dim]));
    if (!nest->loop_of[dim])
        return start;
    Value *offset = linalg_index(b, nest->loop_of[dim]);
    return arith_addi(b, start,
                      arith_muli(b, offset, mixed_value(b, window->dilations.items[dim])));
}

/* Where the window's steps are dynamic, no affine map can say what it reads. */
static Values extract_window_elements(Builder *b, const WindowNest *nest, Values padded,
                                      const Sliding *window) {
    Value *indices[MAX_RANK];
    ValueList elements = {0};
    for (size_t d = 0; d < window->sizes.count; d++)
        indices[d] = index_in_padded(b, nest, window, d);
    for (size_t i = 0; i < padded.count; i++)
        PUSH(b->context->scratch, &elements,
             tensor_extract(b, padded.items[i], (Values){indices, window->sizes.count}));
    return VALUES_OF(elements);
}

/* As in linalg's poolings, an empty tensor gives the loops within the window their extents. */
static WindowNest window_nest_begin(Builder *b, Values padded, const Sliding *window,
                                    Values outputs) {
    Context *context = b->context;
    size_t rank = window->sizes.count, loop_count = rank;
    WindowNest nest = {0};
    MixedList extents = {0};
    const AffineExpr *indices[MAX_RANK];
    bool is_affine = true;
    for (size_t d = 0; d < rank; d++) {
        if (!mixed_is(window->sizes.items[d], 1)) {
            nest.loop_of[d] = loop_count++;
            append_size(&extents, window->sizes.items[d]);
        }
        is_affine &= !window->strides.items[d].value && !window->dilations.items[d].value;
        if (is_affine)
            indices[d] = nest.loop_of[d] ? window_index(context, window, d, d, nest.loop_of[d])
                                         : affine_scale(affine_dim(context, d),
                                                        window->strides.items[d].constant);
    }
    Value *shape = tensor_empty_of(b, &extents, type_of(padded.items[0])->element);
    Values inputs = values_join(context, is_affine ? padded : NO_VALUES, one_value(b, shape));
    uint32_t within = all_loops(loop_count) & ~all_loops(rank);
    AffineMap *maps = NEW_ARRAY(context->scratch, AffineMap, inputs.count + outputs.count);
    for (size_t i = 0; i < inputs.count + outputs.count; i++)
        maps[i] = i + 1 < inputs.count ? (AffineMap){loop_count, 0, rank, indices}
                                       : map_of_loops(context, loop_count,
                                                      i < inputs.count ? within : all_loops(rank));
    nest.generic = linalg_generic_begin(b, &(Structured){.inputs = inputs,
                                                         .outputs = outputs,
                                                         .maps = maps,
                                                         .loop_count = loop_count,
                                                         .reductions = within});
    nest.elements = is_affine ? first_arguments(b, padded.count)
                              : extract_window_elements(b, &nest, padded, window);
    return nest;
}

static Values pool(Builder *b, Values arrays, const Sliding *window, Reducer reducer) {
    MixedList sizes = mixed_sizes(b, arrays.items[0]);
    for (size_t d = 0; d < sizes.count; d++)
        sizes.items[d] = window_count(b, window, d, sizes.items[d]);
    Values fillers = reducer.initial;
    reducer = widened(b, reducer, FLOAT_F32);
    ValueList padded = {0};
    for (size_t i = 0; i < arrays.count; i++)
        PUSH(b->context->scratch, &padded,
             pad_array(b, arrays.items[i], fillers.items[i], &window->padding));
    WindowNest nest =
        window_nest_begin(b, VALUES_OF(padded), window, fill_each(b, reducer.initial, &sizes));
    return convert_like(b, accumulate(b, nest.generic, reducer, nest.elements), arrays);
}

/* Whether the window moves by single steps and has a size along one dimension alone, which is
 * padded at one end. */
static bool may_be_scan(const Sliding *window, size_t *dim) {
    size_t found = 0;
    for (size_t d = 0; d < window->sizes.count; d++) {
        int padded_ends = !mixed_is(window->padding.low.items[d], 0) +
                          !mixed_is(window->padding.high.items[d], 0);
        bool has_size = !mixed_is(window->sizes.items[d], 1);
        if (!mixed_is(window->strides.items[d], 1) || !mixed_is(window->dilations.items[d], 1) ||
            !mixed_is(window->padding.step.items[d], 1) || padded_ends != has_size)
            return false;
        found += has_size;
        *dim = has_size ? d : *dim;
    }
    return found == 1;
}

static Value *sizes_equal(Builder *b, Mixed lhs, Mixed rhs) {
    Value *left = mixed_value(b, lhs);
    return arith_cmpi(b, CMPI_EQ, left, mixed_value(b, rhs));
}

Values build_pooling(Builder *b, Values arrays, const Sliding *window, Reducer reducer) {
    size_t dim = 0;
    if (!window->sizes.count)
        return build_reduction(b, arrays, 0, reducer);
    if (!may_be_scan(window, &dim))
        return pool(b, arrays, window, reducer);
    bool is_reversed = mixed_is(window->padding.low.items[dim], 0);
    Mixed edge = (is_reversed ? window->padding.high : window->padding.low).items[dim];
    Mixed size = window->sizes.items[dim];
    Value *is_whole = sizes_equal(b, size, mixed_size(b, arrays.items[0], dim));
    Value *is_scan = arith_binary(b, ARITH_ANDI, is_whole,
                                  sizes_equal(b, size, mixed_add(b, edge, mixed_int(1))));
    int64_t answer;
    if (constant_i64(is_scan, &answer))
        return answer ? build_scan(b, arrays, dim, is_reversed, reducer)
                      : pool(b, arrays, window, reducer);

    /* Only the running code can compare these sizes. */
    TypeList types = {0};
    MixedList unknown = mixed_repeat(window->sizes.count, DYNAMIC);
    for (size_t i = 0; i < arrays.count; i++)
        PUSH(b->context->scratch, &types,
             with_shape(type_of(arrays.items[i]), static_part(b->context, &unknown)));
    Op *branch = scf_if_begin(b, is_scan, TYPES_OF(types));
    Values scanned = build_scan(b, arrays, dim, is_reversed, reducer);
    scf_else(b, branch, cast_arrays(b, scanned, TYPES_OF(types)));
    return scf_if_end(b, branch, cast_arrays(b, pool(b, arrays, window, reducer), TYPES_OF(types)));
}

/* Unpooling. A pick is a row-major position within the window, or -1 if that held only padding. */

static Value *is_within(Builder *b, Value *index, Mixed size) {
    Value *is_natural = arith_cmpi(b, CMPI_SGE, index, arith_index(b, 0));
    return arith_binary(b, ARITH_ANDI, is_natural,
                        arith_cmpi(b, CMPI_SLT, index, mixed_value(b, size)));
}

static Value *pick_in_windows(Builder *b, Value *array, const MixedList *places,
                              const Sliding *window, ScalarBody keeps) {
    int64_t area =
        element_count(tensor_type(static_part(b->context, &window->sizes), bool_type(b->context)));
    const Type *position = int_type(b->context, area > 0 && area <= INT32_MAX ? 32 : 64);
    MixedList sizes = mixed_sizes(b, array);
    Value *zero = number(b, type_of(array)->element, 0);
    Value *padded = pad_array(b, array, zero, &window->padding);
    Values outputs = fill_each(b, VALUES(zero, arith_int(b, position, -1)), places);
    WindowNest nest = window_nest_begin(b, one_value(b, padded), window, outputs);
    Value *next = nest.elements.items[0], *best = argument(b->block, 2);
    Value *pick = argument(b->block, 3), *here = arith_index(b, 0);
    Value *stays = keeps.build(keeps.data, b, VALUES(best, next)).items[0];
    stays = arith_binary(b, ARITH_ANDI, stays,
                         arith_cmpi(b, CMPI_SGE, pick, arith_int(b, position, 0)));
    for (size_t d = 0; d < sizes.count; d++) {
        Mixed low = window->padding.low.items[d];
        if (nest.loop_of[d]) {
            here = arith_muli(b, here, mixed_value(b, window->sizes.items[d]));
            here = arith_addi(b, here, linalg_index(b, nest.loop_of[d]));
        }
        if (mixed_is(low, 0) && mixed_is(window->padding.high.items[d], 0))
            continue;
        Value *index = index_in_padded(b, &nest, window, d);
        Value *is_real = is_within(b, arith_subi(b, index, mixed_value(b, low)), sizes.items[d]);
        stays = arith_select(b, is_real, stays, arith_bool(b, true));
    }
    best = arith_select(b, stays, best, next);
    pick = arith_select(b, stays, pick, convert_to(b, here, position));
    return linalg_generic_end(b, nest.generic, VALUES(best, pick)).items[1];
}

/* Whether the windows tile the array, and the tiles can have dimensions of their own. */
static bool are_tiles(const Sliding *window) {
    size_t rank = window->sizes.count;
    for (size_t d = 0; d < window->sizes.count; d++) {
        if (!mixed_equal(window->sizes.items[d], window->strides.items[d]))
            return false;
        rank += !mixed_is(window->sizes.items[d], 1);
    }
    return rank <= MAX_RANK;
}

/* Each element lies in one window at most, so it can ask whether it was picked. */
static Value *unpool_tiles(Builder *b, Value *picks, Value *source, const MixedList *sizes,
                           const Sliding *window, Reducer reducer) {
    MixedList places = mixed_sizes(b, source), tiled = {0};
    Reassociation groups = {.count = places.count};
    Padding edges = window->padding;
    uint32_t outer = 0;
    for (size_t d = 0; d < places.count; d++) {
        outer |= 1U << tiled.count;
        append_size(&tiled, places.items[d]);
        if (!mixed_is(window->sizes.items[d], 1))
            append_size(&tiled, window->sizes.items[d]);
        groups.starts[d + 1] = tiled.count;
        Mixed covered = mixed_mul(b, places.items[d], window->sizes.items[d]);
        edges.low.items[d] = mixed_binary(b, ARITH_SUBI, mixed_int(0), edges.low.items[d]);
        edges.high.items[d] =
            mixed_binary(b, ARITH_SUBI, sizes->items[d], mixed_add(b, covered, edges.low.items[d]));
    }
    Value *initial = reducer.initial.items[0], *dest = tensor_empty_of(b, &tiled, type_of(initial));
    Op *generic =
        uniform_nest_begin(b, VALUES(picks, source), map_of_loops(b->context, tiled.count, outer),
                           VALUES(dest), affine_identity_map(b->context, tiled.count), 0);
    Value *here = arith_index(b, 0), *pick = argument(b->block, 0);
    for (size_t loop = 0; loop < tiled.count; loop++)
        if (!has_dim(outer, loop)) {
            here = arith_muli(b, here, mixed_value(b, tiled.items[loop]));
            here = arith_addi(b, here, linalg_index(b, loop));
        }
    Value *is_picked = arith_cmpi(b, CMPI_EQ, pick, convert_to(b, here, type_of(pick)));
    Value *sum = combine(b, reducer, reducer.initial, VALUES(argument(b->block, 1))).items[0];
    Value *tiles = linalg_pointwise_end(b, generic, arith_select(b, is_picked, sum, initial));
    if (tiled.count > places.count)
        tiles = tensor_collapse_shape(b, tiles, &groups);
    return pad_array(b, tiles, initial, &edges);
}

static Value *unpool_one_by_one(Builder *b, Value *picks, Value *source, const MixedList *sizes,
                                const Sliding *window, Reducer reducer) {
    MixedList places = mixed_sizes(b, source);
    Loops loops = loops_begin(b, &places, fill_each(b, reducer.initial, sizes));
    Value *dest = loops.carried.items[0], *at[MAX_RANK];
    Value *rest = to_index(b, tensor_extract(b, picks, loops.indices), false);
    Value *is_real = arith_cmpi(b, CMPI_SGE, rest, arith_index(b, 0));
    for (size_t d = places.count; d-- > 0;) {
        Value *size = mixed_value(b, window->sizes.items[d]);
        at[d] = arith_muli(b, loops.indices.items[d], mixed_value(b, window->strides.items[d]));
        at[d] = arith_addi(b, at[d], arith_binary(b, ARITH_REMUI, rest, size));
        at[d] = arith_subi(b, at[d], mixed_value(b, window->padding.low.items[d]));
        rest = arith_binary(b, ARITH_DIVUI, rest, size);
        is_real = arith_binary(b, ARITH_ANDI, is_real, is_within(b, at[d], sizes->items[d]));
    }
    Values indices = {at, places.count};
    Op *branch = scf_if_begin(b, is_real, TYPES(type_of(dest)));
    Value *old = tensor_extract(b, dest, indices), *item = tensor_extract(b, source, loops.indices);
    Value *sum = combine(b, reducer, VALUES(old), VALUES(item)).items[0];
    scf_else(b, branch, VALUES(tensor_insert(b, sum, dest, indices)));
    return loops_end(b, &loops, scf_if_end(b, branch, VALUES(dest))).items[0];
}

Value *build_unpooling(Builder *b, Value *array, Value *source, const Sliding *window,
                       ScalarBody keeps, Reducer reducer) {
    MixedList sizes = mixed_sizes(b, array), places = mixed_sizes(b, source);
    if (!sizes.count)
        return build_reduction(b, one_value(b, source), 0, reducer).items[0];
    if (element_count(type_of(source)) == 0)
        return fill_array(b, reducer.initial.items[0], &sizes);
    Value *picks = pick_in_windows(b, array, &places, window, keeps);
    return (are_tiles(window) ? unpool_tiles : unpool_one_by_one)(b, picks, source, &sizes, window,
                                                                  reducer);
}
