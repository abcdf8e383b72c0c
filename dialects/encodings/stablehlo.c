/* StableHLO and CHLO as MLIR's own writer stores them, with no version. */
#include "dialects/encodings/encodings.h"

static const StoredForm types[] = {{.spelling = "!stablehlo.token"}};

static const StoredForm attributes[] = {
    [1] = {.mnemonic = "stablehlo.channel_handle"},
    {.mnemonic = "stablehlo.comparison_direction"},
    {.mnemonic = "stablehlo.comparison_type"},
    {.mnemonic = "stablehlo.conv"},
    {.mnemonic = "stablehlo.dot"},
    {.mnemonic = "stablehlo.fft_type"},
    {.mnemonic = "stablehlo.gather"},
    {.mnemonic = "stablehlo.precision"},
    {.mnemonic = "stablehlo.rng_algorithm"},
    {.mnemonic = "stablehlo.rng_distribution"},
    {.mnemonic = "stablehlo.scatter"},
    {.mnemonic = "stablehlo.transpose"},
    {"#stablehlo.bounds<$0>", .fields = "*d"},
    {.mnemonic = "stablehlo.output_operand_alias"},
    {.mnemonic = "stablehlo.dot_algorithm"},
    {.mnemonic = "stablehlo.result_accuracy_mode"},
    {.mnemonic = "stablehlo.result_accuracy"},
};

#define CUSTOM_CALL                                                                                \
    "api_version? backend_config? call_target_name called_computations? has_side_effect? "         \
    "operand_layouts? output_operand_aliases? result_layouts?"

static const PropertyList layouts[] = {
    {"custom_call", CUSTOM_CALL, .is_older = true},
    {"custom_call", .properties = CUSTOM_CALL " result_tilings?"},
    {"collective_broadcast", "channel_handle? replica_groups", .is_older = true},
    {"collective_broadcast", .properties = "channel_handle? has_dynamic_root? replica_groups"},
    {0},
};

const Encoding stablehlo_encoding = {"stablehlo", FORMS(types), FORMS(attributes),
                                     .layouts = layouts};

static const StoredForm chlo_attributes[] = {
    {.mnemonic = "chlo.comparison_direction"},
    {.mnemonic = "chlo.comparison_type"},
};

static const PropertyList chlo_layouts[] = {{"top_k", "k", .is_older = true}, {0}};

const Encoding chlo_encoding = {"chlo", .attributes = FORMS(chlo_attributes),
                                .layouts = chlo_layouts};
