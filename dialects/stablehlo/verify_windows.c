/* Verifies the ops that slide a window over a tensor. */
#include "dialects/stablehlo/checks.h"

/* An empty list stands for the defaults, as an absent one does. */
static Status verify_window_attributes(const Op *op, size_t rank) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (const Part *part = parts->items; part < parts->items + parts->count; part++) {
        const Attr *attr = op_attr(op, part->name);
        bool is_padding = attr_is(attr, ATTR_DENSE);
        if (!is_padding && !attr_is(attr, ATTR_DENSE_ARRAY))
            continue;
        size_t count = is_padding ? (size_t)size_of_dim(attr->type, 0) : attr->ints.count;
        if (count || strcmp(part->name, "window_dimensions") == 0)
            TRY(verify_length(op, part->name, count, rank));
        if (!is_bool(attr->type))
            TRY(verify_at_least(op, part->name, attr_ints(attr), is_padding ? -INT64_MAX : 1));
    }
    return STATUS_OK;
}

static Int128 dilated(int64_t size, int64_t dilation) {
    return size ? (Int128)(size - 1) * dilation + 1 : 0;
}

/* Replaces `*size` by the number of places that the window takes along it. */
static Status count_windows(const Op *op, size_t dim, int64_t *size) {
    WindowDim window = hlo_window_dim(op, dim);
    Int128 span = window.size == DYNAMIC ? 0 : dilated(window.size, window.window_dilation);
    Int128 padded = *size == DYNAMIC ? 0 : dilated(*size, window.base_dilation);
    TRY(verify_size(op, dim, span));
    TRY(verify_size(op, dim, padded));
    if (*size == DYNAMIC || window.size == DYNAMIC || window.low == DYNAMIC) {
        *size = DYNAMIC;
        return STATUS_OK;
    }
    padded += (Int128)window.low + window.high;
    Int128 count = padded <= 0 || span > padded ? 0 : (padded - span) / window.stride + 1;
    TRY(verify_size(op, dim, padded > count ? padded : count));
    *size = (int64_t)count;
    return STATUS_OK;
}

static Status count_all_windows(const Op *op, IntList *shape) {
    TRY(verify_window_attributes(op, shape->count));
    for (size_t dim = 0; dim < shape->count; dim++)
        TRY(count_windows(op, dim, &shape->items[dim]));
    return STATUS_OK;
}

Status verify_hlo_reduce_window(const Op *op) {
    IntList shape;
    TRY(verify_one_shape(op, "an input", operands(op, HLO_REDUCE_INPUTS), &shape));
    TRY(count_all_windows(op, &shape));
    TRY(verify_reducer(op, 0, operands(op, HLO_REDUCE_INPUTS), operands(op, HLO_REDUCE_INITS)));
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_select_and_scatter(const Op *op) {
    const Type *input = type_at(op, HLO_SELECT_SCATTER_OPERAND), *scalar = scalar_tensor(input);
    Values source = operands(op, HLO_SELECT_SCATTER_SOURCE);
    IntList shape = sizes_without(input, 0);
    TRY(verify_length(op, "window_dimensions", op_ints(op, "window_dimensions").count,
                      shape.count));
    TRY(count_all_windows(op, &shape));
    TRY(verify_shape(op, "a source", source.items[0]->type, INTS_OF(shape)));
    TRY(verify_element(op, "a source", source.items[0]->type, input));
    TRY(verify_region(op, HLO_SELECT_REGION, TYPES(scalar, scalar),
                      TYPES(scalar_tensor(bool_type(context_of(op))))));
    TRY(verify_reducer(op, HLO_SCATTER_REGION, source, operands(op, HLO_SELECT_SCATTER_INIT)));
    return verify_result_shapes(op, input->shape);
}

/* The record has three fields for each of the input, the kernel and the result, which together name
 * each of its dimensions once. */
static Status verify_conv_layouts(const Op *op) {
    const Type *const types[] = {type_at(op, HLO_LHS), type_at(op, HLO_RHS), result_type(op)};
    const Attr *const *values = op_attr(op, "dimension_numbers")->items.items;
    size_t rank = rank_of(types[0]);
    if (rank < 2 || rank_of(types[1]) != rank || rank_of(types[2]) != rank)
        return op_error(op, "needs an input, a kernel and a result of one rank, of at least 2");
    DimSet seen[3] = {0};
    for (size_t i = 0; i < field_count(&hlo_conv_record); i++) {
        const char *name = hlo_conv_record.fields[i].name;
        bool is_spatial = i % 3 == 2;
        int64_t dim = is_spatial ? 0 : (int64_t)attr_int(values[i]);
        if (is_spatial)
            TRY(verify_length(op, name, values[i]->ints.count, rank - 2));
        TRY(verify_dims(op, name, is_spatial ? values[i]->ints : (Ints){&dim, 1}, rank,
                        &seen[i / 3]));
    }
    return STATUS_OK;
}

/* Sets the result's batch and feature sizes. */
static Status verify_conv_groups(const Op *op, const ConvDims *dims, int64_t *shape) {
    const Type *input = type_at(op, HLO_LHS), *kernel = type_at(op, HLO_RHS);
    int64_t feature_groups = op_int(op, "feature_group_count", 1);
    int64_t batch_groups = op_int(op, "batch_group_count", 1);
    TRY(verify_at_least(op, "feature_group_count", INTS(feature_groups), 1));
    TRY(verify_at_least(op, "batch_group_count", INTS(batch_groups), 1));
    if (feature_groups > 1 && batch_groups > 1)
        return op_error(op, "cannot have both feature groups and batch groups");
    int64_t batch = size_of_dim(input, (size_t)dims->input_batch_dimension);
    int64_t features = size_of_dim(input, (size_t)dims->input_feature_dimension);
    int64_t taken = size_of_dim(kernel, (size_t)dims->kernel_input_feature_dimension);
    int64_t given = size_of_dim(kernel, (size_t)dims->kernel_output_feature_dimension);
    shape[dims->output_feature_dimension] = given;
    TRY(divide_into_groups(op, "items of a batch", &batch, batch_groups));
    TRY(divide_into_groups(op, "input features", &features, feature_groups));
    TRY(divide_into_groups(op, "output features", &given, feature_groups * batch_groups));
    shape[dims->output_batch_dimension] = batch;
    if (!sizes_agree(features, taken))
        return op_error(op, "has %" PRId64 " input features in a group, but a kernel for %" PRId64,
                        features, taken);
    return STATUS_OK;
}

Status verify_hlo_convolution(const Op *op) {
    const Type *input = type_at(op, HLO_LHS);
    TRY(verify_conv_layouts(op));
    ConvDims dims = hlo_conv_dims(op);
    size_t spatial_rank = dims.input_spatial_dimensions.count;
    int64_t shape[MAX_RANK];
    TRY(verify_window_attributes(op, spatial_rank));
    if (op_is(op, STABLEHLO_DYNAMIC_CONV))
        TRY(verify_shape(op, "padding", type_at(op, HLO_CONV_PADDING),
                         INTS((int64_t)spatial_rank, 2)));
    TRY(verify_conv_groups(op, &dims, shape));
    for (size_t i = 0; i < spatial_rank; i++) {
        int64_t *size = &shape[dims.output_spatial_dimensions.items[i]];
        *size = size_of_dim(input, (size_t)dims.input_spatial_dimensions.items[i]);
        TRY(count_windows(op, i, size));
    }
    return verify_result_shapes(op, (Ints){shape, rank_of(input)});
}
