/* The ops that take parts of arrays, or put them together. */
#include "passes/legalize/indexing.h"
#include "passes/legalize/stablehlo/lowering.h"

static Value *slice_between(Builder *b, Value *array, const MixedList *starts,
                            const MixedList *limits, const MixedList *strides) {
    Slice slice = {*starts, *limits, *strides};
    for (size_t d = 0; d < starts->count; d++) {
        Mixed stride = strides->items[d];
        Mixed length = mixed_binary(b, ARITH_SUBI, limits->items[d], starts->items[d]);
        length = mixed_add(b, length, mixed_add(b, stride, mixed_int(-1)));
        slice.sizes.items[d] = as_size(b, mixed_binary(b, ARITH_FLOORDIVSI, length, stride));
    }
    return slice_array(b, array, &slice);
}

static Value *lower_slice(Legalizer *l, const Op *op, Values in) {
    MixedList starts = static_list(op_ints(op, "start_indices"));
    MixedList limits = static_list(op_ints(op, "limit_indices"));
    MixedList strides = static_list(op_ints(op, "strides"));
    return slice_between(l->b, in.items[0], &starts, &limits, &strides);
}

static Value *lower_real_dynamic_slice(Legalizer *l, const Op *op, Values in) {
    MixedList starts = sizes_in(l, op, in, HLO_SLICE_STARTS);
    MixedList limits = sizes_in(l, op, in, HLO_SLICE_LIMITS);
    MixedList strides = sizes_in(l, op, in, HLO_SLICE_STRIDES);
    require_at_least(l, &starts, 0, "a start");
    require_at_least(l, &strides, 1, "a stride");
    return slice_between(l->b, in.items[0], &starts, &limits, &strides);
}

/* The starts are the operands from number `first` on. */
static MixedList clamped_starts(Builder *b, const Op *op, Values in, size_t first,
                                const MixedList *lengths) {
    MixedList starts = {0};
    for (size_t d = 0; d < lengths->count; d++) {
        Value *start = clamp_start(b, in.items[first + d], is_unsigned(operand_element(op, first)),
                                   mixed_size(b, in.items[0], d), lengths->items[d]);
        append_size(&starts, mixed_of(start));
    }
    return starts;
}

static Value *lower_dynamic_slice(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = static_list(op_ints(op, "slice_sizes"));
    Slice slice = slice_from_origin(&sizes);
    slice.offsets = clamped_starts(l->b, op, in, HLO_SLICE_STARTS, &sizes);
    return slice_array(l->b, in.items[0], &slice);
}

static Value *lower_update_slice(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = mixed_sizes(l->b, in.items[HLO_UPDATE_UPDATE]);
    MixedList starts = clamped_starts(l->b, op, in, HLO_UPDATE_STARTS, &sizes);
    return update_array(l->b, in.items[HLO_UPDATE_OPERAND], in.items[HLO_UPDATE_UPDATE], &starts);
}

static Value *lower_concatenate(Legalizer *l, const Op *op, Values in) {
    return concatenate_arrays(l->b, in, (size_t)op_int(op, "dimension", 0));
}

static Value *lower_pad(Legalizer *l, const Op *op, Values in) {
    static const char *const names[] = {"edge_padding_low", "edge_padding_high",
                                        "interior_padding"};
    Padding padding;
    MixedList *lists[] = {&padding.low, &padding.high, &padding.step};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *lists[i] = in.count > HLO_PAD_LOW ? sizes_in(l, op, in, HLO_PAD_LOW + i)
                                           : static_list(op_ints(op, names[i]));
    require_at_least(l, &padding.step, 0, "an interior padding");
    for (size_t d = 0; d < padding.step.count; d++)
        padding.step.items[d] = mixed_add(l->b, padding.step.items[d], mixed_int(1));
    return pad_array(l->b, in.items[HLO_PAD_OPERAND], in.items[HLO_PAD_VALUE], &padding);
}

/* Elements past the old size are zeros. */
static Value *lower_set_size(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Value *array = in.items[HLO_RESIZE_OPERAND];
    size_t dim = (size_t)op_int(op, "dimension", 0);
    Padding padding = unit_window(rank_of(type_of(array))).padding;
    Mixed size = sizes_in(l, op, in, HLO_RESIZE_SHAPE).items[0];
    padding.high.items[dim] = mixed_binary(b, ARITH_SUBI, size, mixed_size(b, array, dim));
    return pad_array(b, array, number(b, result_element(op), 0), &padding);
}

static Value *lower_gather(Legalizer *l, const Op *op, Values in) {
    GatherDims dims = hlo_gather_dims(op);
    Indexing indexing = {
        .indices = in.items[HLO_GATHER_INDICES],
        .is_unsigned = is_unsigned(operand_element(op, HLO_GATHER_INDICES)),
        .vector_dim = (size_t)dims.index_vector_dim,
        .indexed_dims = dims.start_index_map,
        .table_batch_dims = dims.operand_batching_dims,
        .index_batch_dims = dims.start_indices_batching_dims,
        .dropped = dim_set(dims.collapsed_slice_dims) | dim_set(dims.operand_batching_dims),
        .window_dims = dim_set(dims.offset_dims),
    };
    MixedList sizes = in.count > HLO_GATHER_SLICE_SIZES
                          ? sizes_in(l, op, in, HLO_GATHER_SLICE_SIZES)
                          : static_list(op_ints(op, "slice_sizes"));
    require_at_least(l, &sizes, 0, "a size");
    return build_gather(l->b, in.items[HLO_GATHER_OPERAND], &indexing, &sizes);
}

/* The result has the operand's dimensions, with those of the indices in place of `dim`. */
static Value *lower_index_select(Legalizer *l, const Op *op, Values in) {
    static const int64_t counting[MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    size_t rank = rank_of(type_of(in.items[0])), index_rank = rank_of(type_of(in.items[1]));
    int64_t dim = op_int(op, "dim", 0), batch = op_int(op, "batch_dims", 0);
    dim += dim < 0 ? (int64_t)rank : 0;
    Ints batch_dims = {counting, (size_t)(batch < 0 ? batch + (int64_t)index_rank : batch)};
    DimSet picked = all_loops(index_rank - batch_dims.count) << dim;
    Indexing indexing = {
        .indices = in.items[1],
        .is_unsigned = is_unsigned(operand_element(op, 1)),
        .vector_dim = index_rank,
        .indexed_dims = {&dim, 1},
        .table_batch_dims = batch_dims,
        .index_batch_dims = batch_dims,
        .dropped = all_loops(batch_dims.count) | 1U << dim,
        .window_dims =
            all_loops(rank_of(type_of(result_of(op)))) & ~(all_loops(batch_dims.count) | picked),
    };
    MixedList sizes = mixed_sizes(l->b, in.items[0]);
    return build_gather(l->b, in.items[0], &indexing, &sizes);
}

static Values lower_scatter(Legalizer *l, const Op *op, Values in) {
    ScatterDims dims = hlo_scatter_dims(op);
    size_t count = op->results.count;
    Indexing indexing = {
        .indices = in.items[count],
        .is_unsigned = is_unsigned(operand_element(op, count)),
        .is_unique = op_int(op, "unique_indices", 0),
        .vector_dim = (size_t)dims.index_vector_dim,
        .indexed_dims = dims.scatter_dims_to_operand_dims,
        .table_batch_dims = dims.input_batching_dims,
        .index_batch_dims = dims.scatter_indices_batching_dims,
        .dropped = dim_set(dims.inserted_window_dims) | dim_set(dims.input_batching_dims),
        .window_dims = dim_set(dims.update_window_dims),
    };
    Values tables = promoted_operands(l, op, in, 0);
    return build_scatter(l->b, tables, promoted_operands(l, op, in, count + 1), &indexing,
                         region_kernel(l, op, 0));
}

const Legalization slice_lowerings[] = {
    {STABLEHLO_CONCATENATE, .one = lower_concatenate},
    {STABLEHLO_DYNAMIC_GATHER, .one = lower_gather},
    {STABLEHLO_DYNAMIC_PAD, .one = lower_pad},
    {STABLEHLO_DYNAMIC_SLICE, .one = lower_dynamic_slice},
    {STABLEHLO_DYNAMIC_UPDATE_SLICE, .one = lower_update_slice},
    {STABLEHLO_GATHER, .one = lower_gather},
    {STABLEHLO_PAD, .one = lower_pad},
    {STABLEHLO_REAL_DYNAMIC_SLICE, .one = lower_real_dynamic_slice},
    {STABLEHLO_SCATTER, .many = lower_scatter},
    {STABLEHLO_SET_DIMENSION_SIZE, .one = lower_set_size},
    {STABLEHLO_SLICE, .one = lower_slice},
    {STABLEHLO_TORCH_INDEX_SELECT, .one = lower_index_select},
    {0},
};
