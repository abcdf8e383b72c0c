#include "api/cli/results.h"

#include "dialects/core/numbers.h"

#include <math.h>
#include <stdlib.h>

/* In an array, with the fewest digits that tell it from every other of its kind. */
static void print_float(FILE *out, FloatKind kind, uint64_t bits, bool is_in_array) {
    double value = float_from_bits(kind, bits);
    if (!is_in_array || !isfinite(value)) {
        (void)fprintf(out, "%e", isnan(value) ? fabs(value) : value);
        return;
    }
    char text[32];
    for (int digits = 1; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (float_to_bits(kind, strtod(text, NULL)) == bits)
            break;
    }
    if (strchr(text, '+') && fabs(value) < 1e16) /* 100, and not 1e+02 */
        (void)snprintf(text, sizeof text, "%.0f", strtod(text, NULL));
    (void)fputs(text, out);
}

static void print_element(FILE *out, kiln_element element, const char *data, bool is_in_array) {
    size_t size = kiln_element_size(element);
    if (element >= KILN_COMPLEX_F32) {
        kiln_element part = element == KILN_COMPLEX_F32 ? KILN_F32 : KILN_F64;
        (void)fputc('(', out);
        print_element(out, part, data, is_in_array);
        (void)fputc(',', out);
        print_element(out, part, data + size / 2, is_in_array);
        (void)fputc(')', out);
        return;
    }
    uint64_t bits = 0;
    memcpy(&bits, data, size);
    if (element >= KILN_F16)
        print_float(out, (FloatKind)(FLOAT_F16 + (element - KILN_F16)), bits, is_in_array);
    else if (element >= KILN_U8 && element <= KILN_U64)
        (void)fprintf(out, "%" PRIu64, bits);
    else
        (void)fprintf(out, "%" PRId64, (int64_t)sign_extend(bits, (uint32_t)size * 8));
}

static void print_nested(FILE *out, const kiln_value *array, int dim, int64_t position) {
    if (dim == array->rank) {
        int64_t size = (int64_t)kiln_element_size(array->element);
        print_element(out, array->element, (const char *)array->data + position * size, true);
        return;
    }
    (void)fputc('[', out);
    for (int64_t i = 0; i < array->sizes[dim]; i++) {
        (void)fputs(i ? ", " : "", out);
        print_nested(out, array, dim + 1, position + i * array->strides[dim]);
    }
    (void)fputc(']', out);
}

void print_result(FILE *out, const kiln_value *value) {
    if (value->kind == KILN_ARRAY)
        print_nested(out, value, 0, 0);
    else
        print_element(out, value->element, (const char *)&value->scalar, false);
    (void)fputc('\n', out);
}
