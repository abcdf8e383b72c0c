#include "dialects/core/ir/elements.h"

/* DLPack's type codes. The narrow floats have one each, which their rows give. */
enum { DL_INT, DL_UINT, DL_FLOAT, DL_OPAQUE, DL_BFLOAT, DL_COMPLEX, DL_BOOL };

#define NAMED_AS(NAME, DTYPE, NPY, FORMAT, DLPACK, FAMILY, BITS)                                   \
    .name = (NAME), .dtype = (DTYPE), .npy = (NPY), .format = (FORMAT), .dlpack = (DLPACK),        \
    .family = (FAMILY), .bits = (BITS), .bytes = ((BITS) + 7) / 8
#define ENCODED_AS(EXPONENT, FRACTION, BIAS, SPECIALS)                                             \
    .exponent_bits = (EXPONENT), .fraction_bits = (FRACTION), .bias = (BIAS), .specials = (SPECIALS)

#define SIGNED_ROW(BITS, NPY, FORMAT)                                                              \
    {NAMED_AS("i" #BITS, "int" #BITS, NPY, FORMAT, DL_INT, KILN_SIGNED, BITS)}
#define UNSIGNED_ROW(BITS, NPY, FORMAT)                                                            \
    {NAMED_AS("ui" #BITS, "uint" #BITS, NPY, FORMAT, DL_UINT, KILN_UNSIGNED, BITS)}
#define FLOAT_ROW(NAME, DTYPE, NPY, FORMAT, DLPACK, BITS, ...)                                     \
    {NAMED_AS(NAME, DTYPE, NPY, FORMAT, DLPACK, KILN_FLOAT, BITS), ENCODED_AS(__VA_ARGS__)}
#define BYTE_FLOAT_ROW(NAME, DTYPE, ...) FLOAT_ROW(NAME, DTYPE, "V1", NULL, __VA_ARGS__)

/* clang-format off */
const kiln_element_info element_table[ELEMENT_COUNT] = {
    [KILN_OTHER] = {NAMED_AS("?", "void", "V0", NULL, DL_OPAQUE, KILN_NO_FAMILY, 0)},
    [KILN_I1] = {NAMED_AS("i1", "bool", "b1", "?", DL_BOOL, KILN_UNSIGNED, 1)},
    [KILN_INDEX] = {NAMED_AS("index", "int64", "i8", "l", DL_INT, KILN_SIGNED, 64)},

    [KILN_I2] = SIGNED_ROW(2, "V1", NULL),  [KILN_U2] = UNSIGNED_ROW(2, "V1", NULL),
    [KILN_I4] = SIGNED_ROW(4, "V1", NULL),  [KILN_U4] = UNSIGNED_ROW(4, "V1", NULL),
    [KILN_I8] = SIGNED_ROW(8, "i1", "b"),   [KILN_U8] = UNSIGNED_ROW(8, "u1", "B"),
    [KILN_I16] = SIGNED_ROW(16, "i2", "h"), [KILN_U16] = UNSIGNED_ROW(16, "u2", "H"),
    [KILN_I32] = SIGNED_ROW(32, "i4", "i"), [KILN_U32] = UNSIGNED_ROW(32, "u4", "I"),
    [KILN_I64] = SIGNED_ROW(64, "i8", "l"), [KILN_U64] = UNSIGNED_ROW(64, "u8", "L"),
    [KILN_I128] = {NAMED_AS("i128",  "V16", "V16", NULL, DL_INT,  KILN_SIGNED,   128)},
    [KILN_U128] = {NAMED_AS("ui128", "V16", "V16", NULL, DL_UINT, KILN_UNSIGNED, 128)},
    [KILN_POINTER] = {NAMED_AS("ptr", "uint64", "u8", "L", DL_UINT, KILN_UNSIGNED, 64)},

    /* After the names: bits, exponent bits, fraction bits, bias, specials. */
    [KILN_F16]  = FLOAT_ROW("f16",  "float16",  "f2", "e",  DL_FLOAT,  16,  5, 10,   15, KILN_IEEE),
    [KILN_BF16] = FLOAT_ROW("bf16", "bfloat16", "f4", NULL, DL_BFLOAT, 16,  8,  7,  127, KILN_IEEE),
    [KILN_F32]  = FLOAT_ROW("f32",  "float32",  "f4", "f",  DL_FLOAT,  32,  8, 23,  127, KILN_IEEE),
    [KILN_F64]  = FLOAT_ROW("f64",  "float64",  "f8", "d",  DL_FLOAT,  64, 11, 52, 1023, KILN_IEEE),

    [KILN_F8E3M4] =
        BYTE_FLOAT_ROW("f8E3M4",        "float8_e3m4",         7, 8, 3, 4,   3, KILN_IEEE),
    [KILN_F8E4M3] =
        BYTE_FLOAT_ROW("f8E4M3",        "float8_e4m3",         8, 8, 4, 3,   7, KILN_IEEE),
    [KILN_F8E4M3B11FNUZ] =
        BYTE_FLOAT_ROW("f8E4M3B11FNUZ", "float8_e4m3b11fnuz",  9, 8, 4, 3,  11, KILN_NAN_IS_SIGN),
    [KILN_F8E4M3FN] =
        BYTE_FLOAT_ROW("f8E4M3FN",      "float8_e4m3fn",      10, 8, 4, 3,   7, KILN_NAN_IS_ONES),
    [KILN_F8E4M3FNUZ] =
        BYTE_FLOAT_ROW("f8E4M3FNUZ",    "float8_e4m3fnuz",    11, 8, 4, 3,   8, KILN_NAN_IS_SIGN),
    [KILN_F8E5M2] =
        BYTE_FLOAT_ROW("f8E5M2",        "float8_e5m2",        12, 8, 5, 2,  15, KILN_IEEE),
    [KILN_F8E5M2FNUZ] =
        BYTE_FLOAT_ROW("f8E5M2FNUZ",    "float8_e5m2fnuz",    13, 8, 5, 2,  16, KILN_NAN_IS_SIGN),
    [KILN_F8E8M0FNU] =
        BYTE_FLOAT_ROW("f8E8M0FNU",     "float8_e8m0fnu",     14, 8, 8, 0, 127, KILN_NAN_IS_ONES),
    [KILN_F6E2M3FN] =
        BYTE_FLOAT_ROW("f6E2M3FN",      "float6_e2m3fn",      15, 6, 2, 3,   1, KILN_ALL_FINITE),
    [KILN_F6E3M2FN] =
        BYTE_FLOAT_ROW("f6E3M2FN",      "float6_e3m2fn",      16, 6, 3, 2,   3, KILN_ALL_FINITE),
    [KILN_F4E2M1FN] =
        BYTE_FLOAT_ROW("f4E2M1FN",      "float4_e2m1fn",      17, 4, 2, 1,   1, KILN_ALL_FINITE),

    [KILN_COMPLEX_F32] =
        {NAMED_AS("complex<f32>", "complex64",  "c8",  "Zf", DL_COMPLEX, KILN_COMPLEX,  64)},
    [KILN_COMPLEX_F64] =
        {NAMED_AS("complex<f64>", "complex128", "c16", "Zd", DL_COMPLEX, KILN_COMPLEX, 128)},
};
/* clang-format on */

kiln_element find_element(kiln_family family, uint32_t bits) {
    FOR_EACH_ELEMENT (element)
        if (element_table[element].family == family && element_table[element].bits == bits)
            return element;
    return KILN_OTHER;
}
