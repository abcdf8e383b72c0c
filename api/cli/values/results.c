#include "api/cli/values/results.h"

#include "dialects/core/ir/numbers.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A decimal with no more digits than a type guarantees comes back from a normal float as it was. So
 * the search starts at that many, and %g drops the zeros that are left over. */
static void write_shortest(char text[FLOAT_TEXT_ROOM], kiln_element element, double number) {
    if (kiln_element_size(element) == 1) /* whose 448 would otherwise show as 450 */
        element = KILN_F32;
    int digits =
        fabs(number) < least_normal_float(element) ? 1 : (int)(fraction_bits(element) * log10(2));
    do
        (void)snprintf(text, FLOAT_TEXT_ROOM, "%.*g", digits, number);
    while (isfinite(number) && digits++ < DBL_DECIMAL_DIG &&
           float_to_bits(element, strtod(text, NULL)) != float_to_bits(element, number));
}

int shortest_digits(kiln_element element, double number) {
    char text[FLOAT_TEXT_ROOM];
    write_shortest(text, element, number);
    int digits = 1, seen = 0;
    for (const char *at = text + strspn(text, "-0."); *at && *at != 'e'; at++) {
        seen += *at != '.';
        digits = *at > '0' ? seen : digits;
    }
    return digits;
}

const char *shortest_text(char text[FLOAT_TEXT_ROOM], kiln_element element, double number) {
    write_shortest(text, element, isnan(number) ? fabs(number) : number);
    if (strchr(text, '+') && fabs(number) < 1e16) /* 100, and not 1e+02 */
        (void)snprintf(text, FLOAT_TEXT_ROOM, "%.0f", strtod(text, NULL));
    return text;
}

static void print_element(FILE *out, kiln_element element, const char *at, bool is_in_array) {
    if (is_complex_element(element)) {
        (void)fputc('(', out);
        print_element(out, part_of(element), at, is_in_array);
        (void)fputc(',', out);
        print_element(out, part_of(element), at + kiln_element_size(element) / 2, is_in_array);
        (void)fputc(')', out);
    } else if (is_float_element(element)) {
        double number = load_number(element, at);
        if (is_in_array)
            (void)fputs(shortest_text((char[FLOAT_TEXT_ROOM]){0}, element, number), out);
        else
            (void)fprintf(out, "%e", isnan(number) ? fabs(number) : number);
    } else {
        (void)fputs(integer_text((char[INTEGER_TEXT_ROOM]){0}, element, at), out);
    }
}

static void print_nested(FILE *out, const kiln_value *value, int dim, int64_t position) {
    if (dim == value->rank) {
        print_element(out, value->element, element_at(value, position), value->kind == KILN_ARRAY);
        return;
    }
    (void)fputc('[', out);
    for (int64_t i = 0; i < value->sizes[dim]; i++) {
        (void)fputs(i ? ", " : "", out);
        print_nested(out, value, dim + 1, position * value->sizes[dim] + i);
    }
    (void)fputc(']', out);
}

void print_result(FILE *out, const kiln_value *value) {
    print_nested(out, value, 0, 0);
    (void)fputc('\n', out);
}
