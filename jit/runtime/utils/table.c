#include "jit/runtime/utils/utils.h"

#include <time.h>

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int run_nano_time(const BuiltinCall *call) {
    return return_integer(call, nanoseconds(CLOCK_MONOTONIC));
}

static int run_clock(const BuiltinCall *call) {
    double seconds = (double)nanoseconds(CLOCK_REALTIME) / 1e9;
    memcpy(call->results[0], &seconds, sizeof seconds);
    return 0;
}

/* clang-format off */
#define RANKED(name, type, element) {{name, "*" type, "", run_print_array}, element, "Memref "}

#define ARRAY_UTILITIES(suffix, type, element)                                                     \
    {{"printMemref" suffix, "*" type, "", run_print_array}, element, "Unranked Memref "},          \
    {{"printMemrefShape" suffix, "*" type, "", run_print_shape}, element, "Unranked Memref "},     \
    {{"verifyMemRef" suffix, "*" type " *" type, "i64", run_verify}, element, ""},                 \
    RANKED("printMemref1d" suffix, type, element)
/* clang-format on */

static const Utility utilities[] = {
    ARRAY_UTILITIES("I8", "i8", KILN_I8),
    ARRAY_UTILITIES("I16", "i16", KILN_I16),
    ARRAY_UTILITIES("I32", "i32", KILN_I32),
    ARRAY_UTILITIES("I64", "i64", KILN_I64),
    ARRAY_UTILITIES("Ind", "index", KILN_U64),
    ARRAY_UTILITIES("F16", "f16", KILN_F16),
    ARRAY_UTILITIES("BF16", "bf16", KILN_BF16),
    ARRAY_UTILITIES("F32", "f32", KILN_F32),
    ARRAY_UTILITIES("F64", "f64", KILN_F64),
    ARRAY_UTILITIES("C32", "complex<f32>", KILN_COMPLEX_F32),
    ARRAY_UTILITIES("C64", "complex<f64>", KILN_COMPLEX_F64),
    RANKED("printMemref0dF32", "f32", KILN_F32),
    RANKED("printMemref2dF32", "f32", KILN_F32),
    RANKED("printMemref3dF32", "f32", KILN_F32),
    RANKED("printMemref4dF32", "f32", KILN_F32),
    RANKED("printMemrefVector4x4xf32", "", KILN_OTHER),

    {{"printI32", "i32", "", run_print_scalar}, KILN_I32, ""},
    {{"printI64", "i64", "", run_print_scalar}, KILN_I64, ""},
    {{"printU64", "i64", "", run_print_scalar}, KILN_U64, ""},
    {{"printF16", "i16", "", run_print_scalar}, KILN_F16, ""},
    {{"printBF16", "i16", "", run_print_scalar}, KILN_BF16, ""},
    {{"printF32", "f32", "", run_print_scalar}, KILN_F32, ""},
    {{"printF64", "f64", "", run_print_scalar}, KILN_F64, ""},
    {{"printOpen", "", "", run_print_text}, .text = "( "},
    {{"printClose", "", "", run_print_text}, .text = " )"},
    {{"printComma", "", "", run_print_text}, .text = ", "},
    {{"printNewline", "", "", run_print_text}, .text = "\n"},
    {.builtin = {"printString", "*i8", "", run_print_string}},

    {.builtin = {"printFlops", "f64", "", run_print_flops}},
    {.builtin = {"rtclock", "", "f64", run_clock}},
    {.builtin = {"nanoTime", "", "i64", run_nano_time}},

    {.builtin = {"memrefCopy", "i64 * *", "", run_copy}},
    {{"stdSortI64", "i64 *i64", "", run_sort}, KILN_I64, ""},
    {{"stdSortF32", "i64 *f32", "", run_sort}, KILN_F32, ""},
    {{"stdSortF64", "i64 *f64", "", run_sort}, KILN_F64, ""},

    {.builtin = {"rtsrand", "i64", "i64", run_seed}},
    {.builtin = {"rtrand", "i64 i64", "i64", run_random}},
    {.builtin = {"rtdrand", "i64", "", run_drop_generator}},
    {.builtin = {"shuffle", "*i64 i64", "", run_shuffle}},
};

/* Until LLVM 15, printMemrefF32 was print_memref_f32, and likewise the other print utilities. */
static bool is_older_name(Text name, const char *today) {
    enum { LOWER_CASE_BIT = 0x20 };
    if (name.length < strlen("print_") || memcmp(name.data, "print_", strlen("print_")) != 0)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] == '_')
            continue;
        if (!*today || name.data[i] != (*today | LOWER_CASE_BIT))
            return false;
        today++;
    }
    return !*today;
}

const Builtin *find_builtin(Text name) {
    for (size_t i = 0; i < COUNT_OF(utilities); i++)
        if (text_is(name, utilities[i].builtin.name) ||
            is_older_name(name, utilities[i].builtin.name))
            return &utilities[i].builtin;
    return NULL;
}
