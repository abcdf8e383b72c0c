/* VHLO is the versioned copy of StableHLO that portable artifacts hold. Each of its types and
 * attributes is read as the one that it stands for. vhlo_ops.c does the same for its ops. */
#include "dialects/encodings/encodings.h"

/* clang-format off */
static const StoredForm types[] = {
    [0] = {.spelling = "i1"},
    [1] = {"complex<$0>", .fields = "t"},
    [2] = {.spelling = "bf16"}, {.spelling = "f16"}, {.spelling = "f32"}, {.spelling = "f64"},
    [6] = {.spelling = "f8E4M3FN"}, {.spelling = "f8E5M2"},
    [8] = {.read_type = read_function_type},
    [9] = {.spelling = "index"},
    [10] = {.spelling = "i4"}, {.spelling = "i8"}, {.spelling = "i16"}, {.spelling = "i32"},
    [14] = {.spelling = "i64"},
    [15] = {.spelling = "ui4"}, {.spelling = "ui8"}, {.spelling = "ui16"}, {.spelling = "ui32"},
    [19] = {.spelling = "ui64"},
    [20] = {"tensor<$0$1>", .fields = "*xt"},
    [21] = {"tensor<$1$2, $0>", .fields = "a*xt"},
    [22] = {.spelling = "!stablehlo.token"},
    [23] = {"tuple<$0>", .fields = "*t"},
    [24] = {.spell = spell_quantized},
    [25] = {"tensor<*x$0>", .fields = "t"},
    [26] = {.spelling = "!shape.witness"},
    [27] = {.spelling = "f8E4M3FNUZ"}, {.spelling = "f8E5M2FNUZ"}, {.spelling = "f8E4M3B11FNUZ"},
    [30] = {.spell = spell_quantized_per_axis},
    [31] = {.spelling = "i2"}, {.spelling = "ui2"},
    [33] = {.spelling = "none"},
    [34] = {.spelling = "tf32"}, {.spelling = "f8E4M3"}, {.spelling = "f8E3M4"},
    [37] = {.spelling = "f4E2M1FN"}, {.spelling = "f6E2M3FN"}, {.spelling = "f6E3M2FN"},
    [40] = {.spelling = "f8E8M0FNU"},
    [41] = {"memref<$0$1>", .fields = "*xt"},
    [42] = {"!stablehlo.future<$0>", .fields = "*t"},
};
/* clang-format on */

static const Attr *read_boolean(Decoder *d) {
    return bool_attr(decoder_context(d), read_unsigned(d));
}

static const Attr *read_api_version(Decoder *d) {
    return int_attr(int_type(decoder_context(d), 32), read_unsigned(d));
}

static const StoredForm attributes[] = {
    [1] = {.read_attr = read_array_attr},
    {.read_attr = read_boolean},
    {.mnemonic = "stablehlo.comparison_direction"},
    {.mnemonic = "stablehlo.comparison_type"},
    {.read_attr = read_api_version},
    {.read_attr = read_dictionary_attr},
    {.mnemonic = "stablehlo.fft_type"},
    {.read_attr = read_number_attr},
    {.read_attr = read_number_attr},
    {.mnemonic = "stablehlo.output_operand_alias"},
    {.mnemonic = "stablehlo.precision"},
    {.mnemonic = "stablehlo.rng_algorithm"},
    {.mnemonic = "stablehlo.rng_distribution"},
    {.read_attr = read_string_attr},
    {.read_attr = read_dense_attr},
    {.mnemonic = "stablehlo.transpose"},
    {.read_attr = read_type_attr},
    {"#stablehlo.bounds<$0>", .fields = "*d"},
    {.mnemonic = "stablehlo.result_accuracy_mode"},
    {.mnemonic = "stablehlo.result_accuracy"},
};

const Encoding vhlo_encoding = {
    .dialect = "vhlo",
    .types = FORMS(types),
    .attributes = FORMS(attributes),
    .layouts = vhlo_layouts,
    .todays_op = todays_vhlo_op,
    .upgrade_attributes = upgrade_vhlo_attributes,
    .upgrade_module = upgrade_vhlo_module,
};
