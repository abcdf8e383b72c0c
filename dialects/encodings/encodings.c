#include "dialects/encodings/encodings.h"

static const PropertyList affine_layouts[] = {
    {"linearize_index", .properties = "operandSegmentSizes static_basis disjoint:flag"},
    {0},
};

/* Before LLVM 21. Artifacts that other programs wrote have these ops more than any. */
static const PropertyList func_layouts[] = {
    {"func", "arg_attrs? function_type res_attrs? sym_name sym_visibility?", .is_older = true},
    {"call", "callee", .is_older = true},
    {0},
};

const Encoding *const encodings[] = {
    &(const Encoding){"affine", .layouts = affine_layouts},
    &(const Encoding){"func", .layouts = func_layouts},
    &chlo_encoding,
    &llvm_encoding,
    &ptr_encoding,
    &quant_encoding,
    &sdy_encoding,
    &stablehlo_encoding,
    &vhlo_encoding,
    NULL,
};
