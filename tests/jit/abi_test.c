/* Holds what the code in exported modules relies on. A release adds to this, and changes nothing.
 */
#include "dialects/core/ir/elements.h"
#include "jit/link/support.h"
#include "jit/runtime/c_calls.h"
#include "jit/runtime/complex.h"

#include <criterion/criterion.h>
#include <dlfcn.h>

#define FIELD(type, field, at, bytes)                                                              \
    static_assert(offsetof(type, field) == (at) && sizeof((type *)0)->field == (bytes),            \
                  "exported code uses " #type "." #field)

FIELD(ContextHeader, stack_limit, 0, 8);
FIELD(ContextHeader, must_stop, 8, 8);
FIELD(ContextHeader, bytes_copied, 16, 8);
FIELD(Descriptor, owner, 0, 8);
FIELD(Descriptor, data, 8, 8);
FIELD(Descriptor, offset, 16, 8);
FIELD(Descriptor, shape[0], 24, 8);
FIELD(UnrankedDescriptor, rank, 0, 8);
FIELD(UnrankedDescriptor, ranked, 8, 8);
FIELD(PointerCall, context, 0, 8);
FIELD(Site, file, 0, 8);
FIELD(Site, message, 8, 8);
FIELD(Site, line, 16, 4);
FIELD(Site, column, 20, 4);
FIELD(Site, trap, 24, 4);
FIELD(Site, callers, 32, 8);
FIELD(KernelSite, key, 0, 8);
FIELD(KernelSite, op, 8, 8);
FIELD(KernelSite, file, 16, 8);
FIELD(KernelSite, lines, 24, 8);
FIELD(KernelSite, line_count, 32, 4);
FIELD(KernelSite, line, 36, 4);

static_assert(sizeof(Site) == 40 && sizeof(KernelSite) == 40 && MAX_RANK == 12 &&
                  STATUS_TRAPPED == 1,
              "exported code holds these");
static_assert(sizeof(CCall) == 32 && sizeof(PointerCall) == 16, "exported code gives these room");
static_assert(TRAP_ASSERTION == 1 && TRAP_UNREACHABLE == 2 && TRAP_OUT_OF_BOUNDS == 3 &&
                  TRAP_SHAPE_MISMATCH == 4 && TRAP_DIVISION == 5 && TRAP_LOOP_STEP == 6 &&
                  TRAP_MISALIGNED == 7 && TRAP_ALLOCATION == 8 && TRAP_BAD_FREE == 9 &&
                  TRAP_STACK_OVERFLOW == 10 && TRAP_CANCELLED == 11,
              "exported code holds the numbers of traps");
static_assert(FUNCTION_ABS == 0 && FUNCTION_ANGLE == 1 && FUNCTION_ATAN2 == 2 &&
                  FUNCTION_COS == 3 && FUNCTION_DIV == 4 && FUNCTION_EXP == 5 &&
                  FUNCTION_EXPM1 == 6 && FUNCTION_LOG == 7 && FUNCTION_LOG1P == 8 &&
                  FUNCTION_POW == 9 && FUNCTION_RSQRT == 10 && FUNCTION_SIGN == 11 &&
                  FUNCTION_SIN == 12 && FUNCTION_SQRT == 13 && FUNCTION_TAN == 14 &&
                  FUNCTION_TANH == 15,
              "exported code holds the numbers of complex functions");
static_assert(ABI_VERSION == 1 && ELEMENT_COUNT == 35,
              "a runtime that lacks an element must see that the module is of a later version");

typedef kiln_context *C;
typedef const Site *S;
typedef const Descriptor *D;
typedef int64_t I;

/* clang-format off */
#define VERSION_1(X) \
    X(int, rt_enter, C) \
    X(int, rt_leave, C, int) \
    X(int, rt_deliver, C, S, Descriptor *, D, I, I, int) \
    X(int, rt_trap, C, S, I, I, I) \
    X(int, rt_trap_with_list, C, S, const I *, I) \
    X(void, rt_unwind, C, S) \
    X(struct Tally *, rt_enter_kernel, C, const KernelSite *, I, I) \
    X(void, rt_leave_kernel, C, struct Tally *) \
    X(void *, rt_allocate, C, S, I, I, int) \
    X(void *, rt_allocate_local, C, S, I) \
    X(void, rt_retain, C, void *) \
    X(void, rt_release, C, void *) \
    X(int, rt_free, C, S, void *) \
    X(int, rt_is_writable, C, const void *) \
    X(int, rt_in_buffer, C, D, I, I) \
    X(int, rt_report_buffer, C, D, I, I) \
    X(void *, rt_scratch, C, S, I) \
    X(void *, rt_scratch_mark, C) \
    X(void, rt_scratch_restore, C, void *) \
    X(void, rt_copy, C, D, D, I, I) \
    X(int, rt_parallel, C, int (*)(C, const void *, I, I), const void *, I, I) \
    X(int, rt_call_import, C, S, const void *, void **) \
    X(void, rt_print_text, C, const char *, I) \
    X(void, rt_print_signed, C, I) \
    X(void, rt_print_unsigned, C, uint64_t) \
    X(void, rt_print_wide, C, uint64_t, uint64_t, int) \
    X(void, rt_print_float, C, double) \
    X(void, rt_complex, C, ComplexFunction, uint32_t, double *) \
    X(void, rt_begin_c_call, C, CCall *, const void *) \
    X(int, rt_end_c_call, C, CCall *) \
    X(void *, rt_enter_pointer, const PointerHooks *, PointerCall *) \
    X(void, rt_leave_pointer, const PointerHooks *, PointerCall *, int) \
    X(int, rt_printf, C, const char *, ...)
/* clang-format on */

#define HAS_TYPE(result, name, ...)                                                                \
    static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)),             \
                  "exported code calls " #name);
VERSION_1(HAS_TYPE)

#define IS_FOUND(result, name, ...)                                                                \
    cr_assert_eq(find_support_routine(RTLD_DEFAULT, #name), (void *)(name), #name);

Test(abi, each_routine_is_found_by_its_name){VERSION_1(IS_FOUND)}

Test(abi, symbols_are_spelt_as_they_were) {
    Arena arena = {0};
    cr_assert_str_eq(object_symbol(&arena, ENTRY_PREFIX, text_of("a_1.\xe9")), "entry.a_1$2E$E9");
    cr_assert_str_eq(GLOBAL_PREFIX IMPORT_PREFIX DIRECT_PREFIX BRIDGE_PREFIX,
                     "global.import.direct.bridge.");
    cr_assert_str_eq(POINTER_PREFIX THUNK_PREFIX TARGET_PREFIX POINTEE_PREFIX HOME_SYMBOL,
                     "pointer.thunk.target.pointee.home.");
    cr_assert_eq(CONSTANT_OWNER, (void *)0xdeadbeef);
    arena_free(&arena);
}
