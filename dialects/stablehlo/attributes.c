/* StableHLO's enums and records, and how passes read them. */
#include "dialects/stablehlo/hooks.h"

#define CASE(keyword) {#keyword, HLO_##keyword}
#define CASES(...) ((const struct EnumCase[]){__VA_ARGS__, {0}})

const struct EnumCase hlo_directions[] = {CASE(EQ), CASE(NE), CASE(GE), CASE(GT),
                                          CASE(LE), CASE(LT), {0}};
const struct EnumCase hlo_compare_types[] = {CASE(NOTYPE), CASE(FLOAT),    CASE(TOTALORDER),
                                             CASE(SIGNED), CASE(UNSIGNED), {0}};
const struct EnumCase hlo_precisions[] = {
    {"DEFAULT", HLO_DEFAULT_PRECISION}, CASE(HIGH), CASE(HIGHEST), {0}};

const EnumDef hlo_precision = BARE_ENUM("precision", "stablehlo.precision", hlo_precisions);
const EnumDef hlo_accuracy_mode = {.name = "accuracy-mode",
                                   .mnemonic = "stablehlo.result_accuracy_mode",
                                   .cases =
                                       CASES({"DEFAULT", 0}, {"HIGHEST", 1}, {"TOLERANCE", 2})};

const EnumDef *const hlo_enums[] = {
    &hlo_precision,
    &(const EnumDef)BARE_ENUM("comparison-direction", "stablehlo.comparison_direction",
                              hlo_directions),
    &(const EnumDef)BARE_ENUM("comparison-type", "stablehlo.comparison_type", hlo_compare_types),
    &(const EnumDef)BARE_ENUM("fft-type", "stablehlo.fft_type",
                              CASES(CASE(FFT), CASE(IFFT), CASE(RFFT), CASE(IRFFT))),
    &(const EnumDef)BARE_ENUM("transposition", "stablehlo.transpose",
                              CASES(CASE(NO_TRANSPOSE), CASE(TRANSPOSE), CASE(ADJOINT))),
    &(const EnumDef)BARE_ENUM("rng-distribution", "stablehlo.rng_distribution",
                              CASES(CASE(UNIFORM), CASE(NORMAL))),
    &(const EnumDef)BARE_ENUM("rng-algorithm", "stablehlo.rng_algorithm",
                              CASES({"DEFAULT", HLO_DEFAULT_RNG}, CASE(THREE_FRY), CASE(PHILOX))),
    &hlo_accuracy_mode,
    NULL,
};

const RecordDef hlo_dot_record = {"stablehlo.dot", {DOT_FIELDS}, .omits_zeros = true};

const RecordDef hlo_algorithm_record = {
    "stablehlo.dot_algorithm",
    .fields = {FIELD(DotAlgorithm, lhs_precision_type, FIELD_TYPE),
               FIELD(DotAlgorithm, rhs_precision_type, FIELD_TYPE),
               FIELD(DotAlgorithm, accumulation_type, FIELD_TYPE),
               FIELD(DotAlgorithm, lhs_component_count, FIELD_INTEGER),
               FIELD(DotAlgorithm, rhs_component_count, FIELD_INTEGER),
               FIELD(DotAlgorithm, num_primitive_operations, FIELD_INTEGER),
               FIELD(DotAlgorithm, allow_imprecise_accumulation, FIELD_BOOL)},
};

const RecordDef hlo_gather_record = {
    "stablehlo.gather",
    .fields = {FIELD(GatherDims, offset_dims, FIELD_INTEGERS),
               FIELD(GatherDims, collapsed_slice_dims, FIELD_INTEGERS),
               FIELD(GatherDims, operand_batching_dims, FIELD_INTEGERS),
               FIELD(GatherDims, start_indices_batching_dims, FIELD_INTEGERS),
               FIELD(GatherDims, start_index_map, FIELD_INTEGERS),
               FIELD(GatherDims, index_vector_dim, FIELD_INTEGER)},
    .omits_zeros = true,
};

const RecordDef hlo_scatter_record = {
    "stablehlo.scatter",
    .fields = {FIELD(ScatterDims, update_window_dims, FIELD_INTEGERS),
               FIELD(ScatterDims, inserted_window_dims, FIELD_INTEGERS),
               FIELD(ScatterDims, input_batching_dims, FIELD_INTEGERS),
               FIELD(ScatterDims, scatter_indices_batching_dims, FIELD_INTEGERS),
               FIELD(ScatterDims, scatter_dims_to_operand_dims, FIELD_INTEGERS),
               FIELD(ScatterDims, index_vector_dim, FIELD_INTEGER)},
    .omits_zeros = true,
};

const RecordDef hlo_conv_record = {
    "stablehlo.conv",
    .fields = {FIELD(ConvDims, input_batch_dimension, FIELD_INTEGER),
               FIELD(ConvDims, input_feature_dimension, FIELD_INTEGER),
               FIELD(ConvDims, input_spatial_dimensions, FIELD_INTEGERS),
               FIELD(ConvDims, kernel_input_feature_dimension, FIELD_INTEGER),
               FIELD(ConvDims, kernel_output_feature_dimension, FIELD_INTEGER),
               FIELD(ConvDims, kernel_spatial_dimensions, FIELD_INTEGERS),
               FIELD(ConvDims, output_batch_dimension, FIELD_INTEGER),
               FIELD(ConvDims, output_feature_dimension, FIELD_INTEGER),
               FIELD(ConvDims, output_spatial_dimensions, FIELD_INTEGERS)},
    .omits_zeros = true,
    .parse = parse_conv_dims,
    .print = print_conv_dims,
};

typedef struct ChannelHandle {
    int64_t handle, type;
} ChannelHandle;

const RecordDef hlo_channel_record = {
    "stablehlo.channel_handle",
    .fields = {FIELD(ChannelHandle, handle, FIELD_INTEGER),
               FIELD(ChannelHandle, type, FIELD_INTEGER)},
};

const RecordDef hlo_accuracy_record = {
    "stablehlo.result_accuracy",
    .fields = {FIELD(ResultAccuracy, atol, FIELD_FLOAT), FIELD(ResultAccuracy, rtol, FIELD_FLOAT),
               FIELD(ResultAccuracy, ulps, FIELD_INTEGER), FIELD(ResultAccuracy, mode, FIELD_ATTR)},
    .omits_zeros = true,
};

const RecordDef hlo_alias_record = {
    "stablehlo.output_operand_alias",
    .fields = {FIELD(OperandAlias, output_tuple_indices, FIELD_INTEGERS),
               FIELD(OperandAlias, operand_index, FIELD_INTEGER),
               FIELD(OperandAlias, operand_tuple_indices, FIELD_INTEGERS)},
};

const RecordDef *const hlo_records[] = {
    &hlo_dot_record,      &hlo_algorithm_record, &hlo_gather_record,
    &hlo_scatter_record,  &hlo_conv_record,      &hlo_channel_record,
    &hlo_accuracy_record, &hlo_alias_record,     NULL,
};

DotDims hlo_dot_dims(const Op *op) {
    static const int64_t dims[] = {0, 1};
    DotDims out = {0};
    if (op_is(op, STABLEHLO_DOT)) {
        out.lhs_contracting_dimensions =
            (Ints){dims + (rank_of(operand(op, HLO_LHS)->type) > 1), 1};
        out.rhs_contracting_dimensions = (Ints){dims, 1};
        return out;
    }
    bool is_ragged = !op_is(op, STABLEHLO_DOT_GENERAL);
    read_record(op_attr(op, is_ragged ? "ragged_dot_dimension_numbers" : "dot_dimension_numbers"),
                &out);
    return out;
}

DotAlgorithm hlo_dot_algorithm(const Op *op) {
    DotAlgorithm out = {0};
    if (op_is(op, STABLEHLO_DOT_GENERAL))
        read_record(op_attr(op, "algorithm"), &out);
    return out;
}

GatherDims hlo_gather_dims(const Op *op) {
    GatherDims out = {0};
    read_record(op_attr(op, "dimension_numbers"), &out);
    return out;
}

ScatterDims hlo_scatter_dims(const Op *op) {
    ScatterDims out = {0};
    read_record(op_attr(op, "scatter_dimension_numbers"), &out);
    return out;
}

ConvDims hlo_conv_dims(const Op *op) {
    ConvDims out = {0};
    read_record(op_attr(op, "dimension_numbers"), &out);
    return out;
}

OperandAlias hlo_operand_alias(const Attr *attr) {
    OperandAlias out = {0};
    read_record(attr, &out);
    return out;
}

/* An attribute that is not in the op's row has not been verified, and counts as absent. */
static int64_t item_or(const Op *op, const char *name, size_t index, int64_t if_absent) {
    Ints items = find_part(op->info, text_of(name)) ? op_ints(op, name) : (Ints){0};
    return index < items.count ? items.items[index] : if_absent;
}

WindowDim hlo_window_dim(const Op *op, size_t dim) {
    bool has_dynamic_padding = op_is(op, STABLEHLO_DYNAMIC_CONV);
    bool is_convolution = has_dynamic_padding || op_is(op, STABLEHLO_CONVOLUTION);
    return (WindowDim){
        .size = is_convolution
                    ? size_of_dim(operand(op, HLO_RHS)->type,
                                  (size_t)hlo_conv_dims(op).kernel_spatial_dimensions.items[dim])
                    : item_or(op, "window_dimensions", dim, 1),
        .stride = item_or(op, "window_strides", dim, 1),
        .low = has_dynamic_padding ? DYNAMIC : item_or(op, "padding", 2 * dim, 0),
        .high = has_dynamic_padding ? DYNAMIC : item_or(op, "padding", 2 * dim + 1, 0),
        .base_dilation = item_or(op, is_convolution ? "lhs_dilation" : "base_dilations", dim, 1),
        .window_dilation =
            item_or(op, is_convolution ? "rhs_dilation" : "window_dilations", dim, 1),
        .is_reversed = item_or(op, "window_reversal", dim, 0) != 0,
    };
}
