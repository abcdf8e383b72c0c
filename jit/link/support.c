#include "jit/link/support.h"

#include "jit/runtime/c_calls.h"
#include "jit/runtime/complex.h"

#include <dlfcn.h>

/* clang-format off */
#define RUNTIME_ROUTINES(X) \
    X(rt_allocate) X(rt_call_import) X(rt_complex) X(rt_copy) X(rt_deliver) X(rt_enter) X(rt_free) \
    X(rt_leave) X(rt_parallel) X(rt_print_float) X(rt_print_signed) X(rt_print_text) \
    X(rt_print_unsigned) X(rt_print_wide) X(rt_release) X(rt_retain) X(rt_scratch) \
    X(rt_scratch_mark) X(rt_scratch_restore) X(rt_allocate_local) X(rt_trap) X(rt_in_buffer) X(rt_is_writable) \
    X(rt_report_buffer) X(rt_begin_c_call) X(rt_end_c_call) X(rt_enter_pointer) \
    X(rt_leave_pointer) X(rt_printf) X(rt_trap_with_list) X(rt_unwind) X(rt_enter_kernel) X(rt_leave_kernel)

#define COMPILER_ROUTINES(X) \
    X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) X(__multi3) \
    X(__ashlti3) X(__ashrti3) X(__lshrti3) X(__powisf2) X(__powidf2) \
    X(__floattisf) X(__floattidf) X(__floatuntisf) X(__floatuntidf) \
    X(__fixsfti) X(__fixdfti) X(__fixunssfti) X(__fixunsdfti) \
    X(__floattihf) X(__floatuntihf) X(__fixhfti) X(__fixunshfti) HALF_CONVERSIONS(X)

#ifdef __x86_64__
#define HALF_CONVERSIONS(X) X(__extendhfsf2) X(__extendhfdf2) X(__truncsfhf2) X(__truncdfhf2)
#else
#define HALF_CONVERSIONS(X)
#endif
/* clang-format on */

/* Under another name, because only the address matters and the compiler knows the real type. */
#define DECLARE(name) extern void address_of##name(void) __asm__(#name);
COMPILER_ROUTINES(DECLARE)

#define RUNTIME_ROW(name) {#name, (void *)(name)},
#define COMPILER_ROW(name) {#name, (void *)address_of##name},

void *find_support_routine(void *libm, const char *name) {
    static const struct {
        const char *name;
        void *address;
    } routines[] = {RUNTIME_ROUTINES(RUNTIME_ROW) COMPILER_ROUTINES(COMPILER_ROW)};
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (strcmp(routines[i].name, name) == 0)
            return routines[i].address;
    return dlsym(libm, name);
}

static bool lists(const char *words, Text name) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (text_equal((Text){words, length}, name))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool libm_signature(Text name, const char **arguments, const char **results) {
    /* The second of each pair is for the name with `f` after it. */
    static const struct {
        const char *arguments[2], *results[2], *names;
    } families[] = {
        {{"f64", "f32"},
         {"f64", "f32"},
         "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs "
         "floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh "
         "sqrt tan tanh tgamma trunc y0 y1"},
        {{"f64 f64", "f32 f32"},
         {"f64", "f32"},
         "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
        {{"f64 f64 f64", "f32 f32 f32"}, {"f64", "f32"}, "fma"},
        {{"f64 i32", "f32 i32"}, {"f64", "f32"}, "ldexp scalbn"},
        {{"i32 f64", "i32 f32"}, {"f64", "f32"}, "jn yn"},
        {{"f64", "f32"}, {"i32", "i32"}, "ilogb"},
        {{"f64", "f32"}, {"i64", "i64"}, "llrint llround lrint lround"},
        {{"complex<f64>", "complex<f32>"}, {"f64", "f32"}, "cabs carg"},
        {{"complex<f64>", "complex<f32>"},
         {"complex<f64>", "complex<f32>"},
         "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj csin csinh csqrt ctan "
         "ctanh"},
        {{"complex<f64> complex<f64>", "complex<f32> complex<f32>"},
         {"complex<f64>", "complex<f32>"},
         "cpow"},
    };
    bool ends_in_f = name.length && name.data[name.length - 1] == 'f';
    for (size_t suffix = 0; suffix <= ends_in_f; suffix++) {
        for (size_t i = 0; i < COUNT_OF(families); i++) {
            if (lists(families[i].names, (Text){name.data, name.length - suffix})) {
                *arguments = families[i].arguments[suffix];
                *results = families[i].results[suffix];
                return true;
            }
        }
    }
    return false;
}

bool libc_signature(Text name, const char **arguments, const char **results) {
    static const struct {
        const char *arguments, *results, *names;
    } families[] = {
        {"i64", "ptr", "malloc"},
        {"i64 i64", "ptr", "aligned_alloc calloc"},
        {"ptr i64", "ptr", "realloc"},
        {"ptr", "", "free"},
        {"ptr", "i64", "strlen"},
        {"ptr", "i32", "atoi"},
        {"ptr ptr", "i32", "strcmp"},
        {"ptr ptr", "ptr", "strcpy strstr"},
        {"ptr i32", "ptr", "strchr strrchr"},
        {"ptr ptr i64", "i32", "bcmp memcmp strncmp"},
        {"ptr ptr i64", "ptr", "memcpy memmove strncpy"},
        {"ptr i32 i64", "ptr", "memchr memset"},
        {"ptr i64 ptr", "i32", "snprintf"},
        {"ptr i64 i64 ptr", "", "qsort"},
        {"ptr ptr i64 i64 ptr", "ptr", "bsearch"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (lists(families[i].names, name)) {
            *arguments = families[i].arguments;
            *results = families[i].results;
            return true;
        }
    }
    return false;
}
