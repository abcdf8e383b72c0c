/* What a module in the llvm dialect declares: the utilities with their memrefs taken apart, and the
 * functions of C's library that print or that would end the process. */
#include "jit/runtime/c_calls.h"
#include "jit/runtime/signature.h"
#include "jit/runtime/utils/utils.h"

#include <stdio.h>
#include <stdlib.h>

#define C_INTERFACE "_mlir_ciface_"

static void *pointer_argument(const BuiltinCall *call, size_t index) {
    return *(void *const *)call->arguments[index];
}

static int32_t int_argument(const BuiltinCall *call) { return *(int32_t *)call->arguments[0]; }

static int return_int(const BuiltinCall *call, int32_t value) {
    if (call->signature->result_count)
        memcpy(call->results[0], &value, sizeof value);
    return 0;
}

static int check_rank(const BuiltinCall *call, const UnrankedDescriptor *array) {
    if ((uint64_t)array->rank <= MAX_RANK)
        return 0;
    return fail_call(call->context, KILN_TRAP_SHAPE_MISMATCH, call->site,
                     "%s cannot take the rank %" PRId64, call->builtin->name, array->rank);
}

/* Runs the utility of the same name on its one or two unranked memrefs. Each comes as a pointer to
 * its rank and descriptor, or as those two. */
static int run_on_memrefs(const BuiltinCall *call) {
    const char *name = call->builtin->name;
    bool is_by_pointer = name[0] == '_';
    const Builtin *utility =
        find_builtin(text_of(name + (is_by_pointer ? strlen(C_INTERFACE) : 0)));
    kiln_element element = ((const Utility *)utility)->element;
    ValueType type = {.info = {.kind = KILN_ARRAY, .element = element, .rank = KILN_UNRANKED},
                      .element_size = (int64_t)element_bytes(element)};
    UnrankedDescriptor arrays[2];
    Signature signature = {.arguments = (ValueType[]){type, type},
                           .argument_count = call->signature->argument_count / (2 - is_by_pointer)};
    for (size_t i = 0; i < signature.argument_count; i++) {
        arrays[i] = is_by_pointer ? *(UnrankedDescriptor *)pointer_argument(call, i)
                                  : (UnrankedDescriptor){integer_argument(call, 2 * i),
                                                         pointer_argument(call, 2 * i + 1)};
        RT_TRY(check_rank(call, &arrays[i]));
    }
    return utility->run(&(BuiltinCall){call->context, call->site, utility, &signature,
                                       call->results, (void *[]){&arrays[0], &arrays[1]}});
}

static int run_raw_copy(const BuiltinCall *call) {
    ArrayView views[2];
    for (size_t i = 0; i < 2; i++) {
        const UnrankedDescriptor *array = pointer_argument(call, 1 + i);
        RT_TRY(check_rank(call, array));
        views[i] = view_of_descriptor(array->ranked, array->rank, integer_argument(call, 0));
    }
    copy_array(call->context, &views[0], &views[1]);
    return 0;
}

static int run_print_c_string(const BuiltinCall *call) {
    output_text(call->context, text_of(pointer_argument(call, 0)));
    return 0;
}

static int run_puts(const BuiltinCall *call) {
    run_print_c_string(call);
    output_text(call->context, text_of("\n"));
    return return_int(call, 1);
}

static int run_putchar(const BuiltinCall *call) {
    output_text(call->context, (Text){&(char){(char)int_argument(call)}, 1});
    return return_int(call, (unsigned char)int_argument(call));
}

int rt_printf(kiln_context *context, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    locale_t previous = uselocale(context->runtime->c_locale);
    int length = vasprintf(&text, format, arguments);
    uselocale(previous);
    va_end(arguments);
    if (length >= 0) {
        output_text(context, (Text){text, (size_t)length});
        free(text);
    }
    return length;
}

/* For a declaration that is not variadic. Compiled code calls rt_printf for one that is. */
static int run_printf(const BuiltinCall *call) {
    return return_int(call, rt_printf(call->context, pointer_argument(call, 0), 0));
}

static int run_abort(const BuiltinCall *call) {
    return fail_call(call->context, KILN_TRAP_ASSERTION, call->site, "the program called abort");
}

static int run_exit(const BuiltinCall *call) {
    return fail_call(call->context, KILN_TRAP_ASSERTION, call->site, "the program called exit(%d)",
                     int_argument(call));
}

/* clang-format off */
#define ON_MEMREFS(suffix)                                                                         \
    {"printMemref" suffix, "i64 ptr", "", run_on_memrefs},                                         \
    {"printMemrefShape" suffix, "i64 ptr", "", run_on_memrefs},                                    \
    {"verifyMemRef" suffix, "i64 ptr i64 ptr", "i64", run_on_memrefs},                             \
    {C_INTERFACE "printMemref" suffix, "ptr", "", run_on_memrefs},                                 \
    {C_INTERFACE "printMemrefShape" suffix, "ptr", "", run_on_memrefs},                            \
    {C_INTERFACE "verifyMemRef" suffix, "ptr ptr", "i64", run_on_memrefs}

static const Builtin builtins[] = {
    ON_MEMREFS("I8"), ON_MEMREFS("I16"), ON_MEMREFS("I32"), ON_MEMREFS("I64"), ON_MEMREFS("Ind"),
    ON_MEMREFS("F16"), ON_MEMREFS("BF16"), ON_MEMREFS("F32"), ON_MEMREFS("F64"), ON_MEMREFS("C32"),
    ON_MEMREFS("C64"),
    {"memrefCopy", "i64 ptr ptr", "", run_raw_copy},
    {"printString", "ptr", "", run_print_c_string},
    {"puts", "ptr", "i32?", run_puts},
    {"putchar", "i32", "i32", run_putchar},
    {"printf", "ptr", "i32", run_printf},
    {"abort", "", "", run_abort},
    {"exit", "i32", "", run_exit},
};
/* clang-format on */

const Builtin *find_lowered_builtin(Text name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (text_is(name, builtins[i].name))
            return &builtins[i];
    return NULL;
}
