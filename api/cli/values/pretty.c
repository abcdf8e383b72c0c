/* The elements that will be shown are measured first, so that all get one notation and width. */
#include "api/cli/values/pretty.h"

#include "api/cli/values/results.h"

#include <math.h>
#include <stdlib.h>

/* NumPy's defaults. */
enum { MOST_ELEMENTS = 1000, EDGE = 3, LINE_WIDTH = 75, PRECISION = 8 };

enum { WORD_ROOM = 96 };

/* How to write the real or the imaginary parts. */
typedef struct Format {
    double least, most; /* of the magnitudes that are finite and not zero */
    bool is_scientific;
    int before, after, exponent; /* characters before the point, after it, and after "e+" */
    int odd_width;               /* of the longest nan or inf */
} Format;

typedef struct Page {
    FILE *out;
    const kiln_value *value;
    kiln_element part;
    bool is_elided;
    Format formats[2];
    int column;
} Page;

static bool skips(const Page *page, int dim, int64_t index) {
    return page->is_elided && index == EDGE && page->value->sizes[dim] > 2 * EDGE;
}

static void visit_parts(Page *page, int dim, int64_t position,
                        void (*visit)(Page *page, int part, const char *at)) {
    const kiln_value *value = page->value;
    for (int part = 0; dim == value->rank && part <= is_complex_element(value->element); part++)
        visit(page, part, element_at(value, position) + part * kiln_element_size(page->part));
    for (int64_t i = 0; dim < value->rank && i < value->sizes[dim]; i++) {
        i = skips(page, dim, i) ? value->sizes[dim] - EDGE : i;
        visit_parts(page, dim + 1, position * value->sizes[dim] + i, visit);
    }
}

static void find_range(Page *page, int part, const char *at) {
    Format *format = &page->formats[part];
    double size = fabs(load_number(page->part, at));
    if (!isfinite(size) || size == 0)
        return;
    format->least = format->least == 0 ? size : fmin(format->least, size);
    format->most = fmax(format->most, size);
    format->is_scientific =
        is_float_element(page->part) &&
        (format->most >= 1e8 || format->least < 1e-4 || format->most / format->least > 1000);
}

/* With no padding, and no more digits than it needs; a finite float has a point. */
static void spell(const Page *page, int part, const char *at, char text[WORD_ROOM]) {
    double number = load_number(page->part, at);
    if (page->part == KILN_I1) {
        strcpy(text, number != 0 ? " True" : "False");
    } else if (!is_float_element(page->part)) {
        (void)snprintf(text, WORD_ROOM, "%s",
                       integer_text((char[INTEGER_TEXT_ROOM]){0}, page->part, at));
    } else if (!isfinite(number)) {
        (void)sprintf(text, part ? "%+f" : "%f", isnan(number) ? fabs(number) : number);
    } else {
        bool is_scientific = page->formats[part].is_scientific;
        int after = shortest_digits(page->part, number) - 1;
        (void)sprintf(text, "%.*e", after, number);
        double shortest = strtod(text, NULL);
        after -= is_scientific ? 0 : (int)strtol(strchr(text, 'e') + 1, NULL, 10);
        (void)sprintf(text,
                      is_scientific ? (part ? "%+#.*e" : "%#.*e") : (part ? "%+#.*f" : "%#.*f"),
                      (int)max_i64(min_i64(after, PRECISION), 0),
                      after > PRECISION || after < 0 ? number : shortest);
        char *end = text + strcspn(text, "e"), *last = end;
        while (last[-1] == '0')
            last--;
        memmove(last, end, strlen(end) + 1);
    }
}

static void widen(int *width, size_t length) { *width = (int)max_i64(*width, (int64_t)length); }

static void measure(Page *page, int part, const char *at) {
    Format *format = &page->formats[part];
    char text[WORD_ROOM];
    spell(page, part, at, text);
    const char *point = strchr(text, '.'), *exponent = strchr(text, 'e');
    widen(point ? &format->before : &format->odd_width, strcspn(text, "."));
    if (point)
        widen(&format->after, strcspn(point + 1, "e"));
    if (point && exponent)
        widen(&format->exponent, strlen(exponent + 2));
}

/* Appends to `word`. */
static void pad(const Page *page, int part, const char *at, char *word) {
    const Format *format = &page->formats[part];
    int tail = is_float_element(page->part)
                   ? 1 + format->after + (format->is_scientific ? 2 + format->exponent : 0)
                   : 0;
    int before = (int)max_i64(format->before, format->odd_width - tail);
    char text[WORD_ROOM];
    spell(page, part, at, text);
    if (strchr(text, '.') && format->is_scientific) {
        (void)sprintf(text, part ? "%+#.*e" : "%#.*e", format->after, load_number(page->part, at));
        char *digits = strchr(text, 'e') + 2;
        (void)sprintf(digits, "%0*ld", format->exponent, strtol(digits, NULL, 10));
    }
    int length = (int)strlen(text), point = (int)strcspn(text, ".");
    int left = point < length ? before - point : before + tail - length;
    (void)sprintf(word + strlen(word), "%*s%s%s%*s", left, "", text, part ? "j" : "",
                  before + tail - left - length, "");
}

static void put_word(Page *page, const char *word) {
    int indent = page->value->rank, length = (int)strlen(word);
    if (page->column > indent && page->column + 1 + length > LINE_WIDTH - indent) {
        (void)fprintf(page->out, "\n%*s", indent, "");
        page->column = indent;
    }
    page->column += fprintf(page->out, "%s%s", page->column > indent ? " " : "", word);
}

static void put_element(Page *page, int64_t position) {
    char word[2 * WORD_ROOM] = "";
    for (int part = 0; part <= is_complex_element(page->value->element); part++)
        pad(page, part, element_at(page->value, position) + part * kiln_element_size(page->part),
            word);
    put_word(page, word);
}

static void put_separator(Page *page, int dim) {
    int inner = page->value->rank - 1 - dim;
    page->column += fprintf(page->out, ",");
    for (int i = 0; i < inner; i++)
        (void)fputc('\n', page->out);
    if (inner)
        page->column = fprintf(page->out, "%*s", dim + 1, "");
}

static void put_nested(Page *page, int dim, int64_t position) {
    const kiln_value *value = page->value;
    if (dim == value->rank) {
        put_element(page, position);
        return;
    }
    page->column += fprintf(page->out, "[");
    for (int64_t i = 0; i < value->sizes[dim]; i++) {
        if (i)
            put_separator(page, dim);
        if (skips(page, dim, i)) {
            put_word(page, "...");
            put_separator(page, dim);
            i = value->sizes[dim] - EDGE;
        }
        put_nested(page, dim + 1, position * value->sizes[dim] + i);
    }
    (void)fputc(']', page->out);
}

static void print_scalar(FILE *out, kiln_element element, const char *at) {
    char text[WORD_ROOM];
    if (element == KILN_I1) {
        (void)fputs(*at ? "true" : "false", out);
    } else if (is_complex_element(element)) {
        const char *second = at + kiln_element_size(element) / 2;
        double imaginary = load_number(part_of(element), second);
        print_scalar(out, part_of(element), at);
        (void)fputs(signbit(imaginary) && !isnan(imaginary) ? "" : "+", out);
        print_scalar(out, part_of(element), second);
        (void)fputc('j', out);
    } else if (is_float_element(element)) {
        shortest_text(text, element, load_number(element, at));
        (void)fprintf(out, "%s%s", text, strpbrk(text, ".en") ? "" : ".0");
    } else {
        spell(&(Page){.part = element}, 0, at, text);
        (void)fputs(text, out);
    }
}

void print_pretty(FILE *out, const kiln_value *value) {
    int64_t count = count_elements(value);
    Page page = {out, value, part_of(value->element), .is_elided = count > MOST_ELEMENTS};
    if (!count) {
        (void)fputs("[]", out);
    } else if (!value->rank) {
        print_scalar(out, value->element, element_at(value, 0));
    } else {
        visit_parts(&page, 0, 0, find_range);
        visit_parts(&page, 0, 0, measure);
        put_nested(&page, 0, 0);
    }
}
