/* What programs print. */
#include "jit/runtime/builtin.h"
#include "jit/runtime/context.h"

#include <stdio.h>

void output_text(kiln_context *context, Text text) {
    const Runtime *runtime = context->runtime;
    if (runtime->print)
        runtime->print(runtime->print_user, text.data, text.length);
    else
        fwrite(text.data, 1, text.length, stdout);
}

/* Numbers are formatted in the C locale, whatever the host's. */
PRINTF_LIKE(2, 3)
static void output_printf(kiln_context *context, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    locale_t previous = uselocale(context->runtime->c_locale);
    int length = vsnprintf(text, sizeof text, format, arguments);
    uselocale(previous);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof text && "long text goes through output_text");
    output_text(context, (Text){text, (size_t)length});
}

void rt_print_text(kiln_context *context, const char *text, int64_t length) {
    output_text(context, (Text){text, (size_t)length});
}

void rt_print_signed(kiln_context *context, int64_t value) {
    output_printf(context, "%" PRId64, value);
}

void rt_print_unsigned(kiln_context *context, uint64_t value) {
    output_printf(context, "%" PRIu64, value);
}

void rt_print_wide(kiln_context *context, uint64_t low, uint64_t high, int is_signed) {
    Uint128 value = (Uint128)high << 64 | low;
    bool is_negative = is_signed && high >> 63;
    char digits[48], *end = digits + sizeof digits, *first = end;
    value = is_negative ? -value : value;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    if (is_negative)
        *--first = '-';
    output_text(context, (Text){first, (size_t)(end - first)});
}

void rt_print_float(kiln_context *context, double value) { output_printf(context, "%g", value); }
