/* The text is read twice: for its shape and the kind of its numbers, and then into an array. */
#include "api/cli/values/literal.h"

#include "api/cli/values/cursor.h"
#include "jit/runtime/signature.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { UNKNOWN = -1, LONGEST_NUMBER = 400, LONGEST_QUOTE = 20 };

typedef struct Literal {
    Cursor cursor;
    kiln_element element;
    bool is_inferred, is_signless;
    int rank;
    int64_t sizes[KILN_MAX_RANK];
    char *next; /* where the next element goes; NULL in the first reading */
} Literal;

typedef struct ParsedNumber {
    kiln_element element; /* the least of those that are inferred */
    bool is_hex;
    bool is_negative;
    Uint128 integer; /* wrapped, if it is negative */
    double parts[2];
} ParsedNumber;

bool is_signless(const kiln_type *type) {
    return !is_unsigned_element(type->element) && !is_float_element(type->element) &&
           !strstr(type->text, "si");
}

static kiln_error *expected(Literal *literal, const char *what) {
    Text rest = skip_spaces(&literal->cursor);
    if (!rest.length)
        return bad_value("expected %s, but the value ends", what);
    return bad_value("expected %s, found '%.*s'", what,
                     (int)min_i64((int64_t)rest.length, LONGEST_QUOTE), rest.data);
}

/* Returns the end of the digits, or NULL if they do not fit. */
static const char *read_digits(const char *text, bool is_hex, Uint128 *out) {
    *out = 0;
    for (text += is_hex ? strlen("0x") : 0; (is_hex ? isxdigit : isdigit)((unsigned char)*text);
         text++) {
        int digit = isdigit((unsigned char)*text) ? *text - '0' : tolower(*text) - 'a' + 10;
        if (__builtin_mul_overflow(*out, is_hex ? 16 : 10, out) ||
            __builtin_add_overflow(*out, digit, out))
            return NULL;
    }
    return text;
}

static bool take_real(Cursor *cursor, ParsedNumber *out) {
    bool is_negative = take_word(cursor, "-");
    if (!is_negative)
        take_word(cursor, "+");
    Text rest = skip_spaces(cursor);
    char text[LONGEST_NUMBER + 1] = "", *real_end;
    memcpy(text, rest.data, rest.length < LONGEST_NUMBER ? rest.length : LONGEST_NUMBER);
    errno = 0;
    double real = strtod(text, &real_end);
    if (real_end == text || *text == '-' || *text == '+' || (errno && isinf(real)))
        return false;
    out->is_hex = tolower((unsigned char)text[1]) == 'x';
    Uint128 integer;
    out->element = read_digits(text, out->is_hex, &integer) == real_end ? KILN_I64 : KILN_F64;
    out->is_negative = is_negative && integer;
    out->integer = is_negative ? -integer : integer;
    out->parts[0] = is_negative ? -real : real;
    cursor->at += real_end - text;
    return true;
}

static bool take_truth(Cursor *cursor, ParsedNumber *out) {
    bool is_true = take_word(cursor, "true") || take_word(cursor, "True");
    *out = (ParsedNumber){.element = KILN_I1, .integer = is_true, .parts = {is_true}};
    return is_true || take_word(cursor, "false") || take_word(cursor, "False");
}

/* 1, 2j, 1+2j, (1+2j), or MLIR's (1, 2). */
static bool take_number(Cursor *cursor, ParsedNumber *out) {
    if (take_truth(cursor, out))
        return true;
    bool is_enclosed = take_word(cursor, "(");
    if (!take_real(cursor, out))
        return false;
    Text rest = skip_spaces(cursor);
    bool is_sum = rest.length && (*rest.data == '+' || *rest.data == '-');
    if (take_word(cursor, "j")) {
        *out = (ParsedNumber){.element = KILN_COMPLEX_F64, .parts = {0, out->parts[0]}};
    } else if (is_sum || (is_enclosed && take_word(cursor, ","))) {
        ParsedNumber imaginary;
        if (!take_real(cursor, &imaginary) || (is_sum && !take_word(cursor, "j")))
            return false;
        *out = (ParsedNumber){.element = KILN_COMPLEX_F64,
                              .parts = {out->parts[0], imaginary.parts[0]}};
    }
    return !is_enclosed || take_word(cursor, ")");
}

static bool store_floats(const Literal *literal, const ParsedNumber *number) {
    kiln_element part = part_of(literal->element);
    if (number->is_hex && number->element == KILN_I64 &&
        !literal->is_inferred) { /* the bits, as in MLIR */
        memcpy(literal->next, &number->integer, kiln_element_size(part));
        return part == literal->element && number->integer >> element_info(part)->bits == 0;
    }
    for (int i = 0; i <= is_complex_element(literal->element); i++) {
        char *at = literal->next + i * kiln_element_size(part);
        store_float(part, at, number->parts[i]);
        if (isfinite(number->parts[i]) && !isfinite(load_number(part, at)))
            return false;
    }
    return is_complex_element(literal->element) || !is_complex_element(number->element);
}

static bool store_whole(const Literal *literal, const ParsedNumber *number) {
    Uint128 half = (Uint128)1 << (element_info(literal->element)->bits - 1);
    bool is_unsigned = is_unsigned_element(literal->element);
    store_integer(literal->element, literal->next, (Int128)number->integer);
    if (is_float_element(number->element))
        return false;
    if (number->is_negative)
        return !is_unsigned && -number->integer <= half;
    return number->integer >> (is_unsigned || literal->is_signless) < half;
}

static kiln_error *read_element(Literal *literal) {
    ParsedNumber number;
    Cursor after = literal->cursor;
    const char *start = skip_spaces(&after).data;
    if (!take_number(&after, &number))
        return expected(literal, "a number");
    literal->cursor = after;
    if (!literal->next) {
        if (literal->is_inferred &&
            (number.is_negative ? -number.integer : number.integer) > UINT64_MAX)
            number.element = number.element > KILN_F64 ? number.element : KILN_F64;
        if (literal->is_inferred && number.element > literal->element)
            literal->element = number.element;
        return NULL;
    }
    while (isspace((unsigned char)after.at[-1]))
        after.at--;
    if (!(is_float_element(literal->element) ? store_floats : store_whole)(literal, &number))
        return bad_value("%.*s does not fit %s", (int)(after.at - start), start,
                         element_name(literal->element));
    literal->next += kiln_element_size(literal->element);
    return NULL;
}

static kiln_error *read_nested(Literal *literal, int depth) {
    Cursor *cursor = &literal->cursor;
    bool is_list = (literal->rank == UNKNOWN || depth < literal->rank) && take_word(cursor, "[");
    if (!is_list) {
        literal->rank = literal->rank == UNKNOWN ? depth : literal->rank;
        return depth == literal->rank ? read_element(literal) : expected(literal, "'['");
    }
    if (depth == KILN_MAX_RANK)
        return bad_value("the value has more than %d dimensions, which is kiln's limit", depth);
    int64_t count = 0;
    for (bool has_comma = true; !take_word(cursor, "]"); count++) {
        if (!has_comma)
            return expected(literal, "',' or ']'");
        CHECK(read_nested(literal, depth + 1));
        has_comma = take_word(cursor, ",");
    }
    literal->rank = literal->rank == UNKNOWN ? depth + 1 : literal->rank;
    if (literal->sizes[depth] != UNKNOWN && literal->sizes[depth] != count)
        return bad_value("the rows differ in length: %" PRId64 ", then %" PRId64,
                         literal->sizes[depth], count);
    literal->sizes[depth] = count;
    return NULL;
}

/* What is within MLIR's dense<...>, or else all of it. */
static Text without_dense(Text text) {
    Cursor cursor = cursor_over(text);
    if (take_word(&cursor, "dense<") && cursor.at < cursor.end && cursor.end[-1] == '>')
        return (Text){cursor.at, (size_t)(cursor.end - 1 - cursor.at)};
    return text;
}

kiln_error *read_literal(Text text, const kiln_type *wanted, kiln_value *out) {
    text = without_dense(text);
    Literal literal = {.cursor = cursor_over(text),
                       .element = wanted ? wanted->element : KILN_OTHER,
                       .is_inferred = !wanted,
                       .is_signless = !wanted || is_signless(wanted),
                       .rank = UNKNOWN};
    for (int d = 0; d < KILN_MAX_RANK; d++)
        literal.sizes[d] = UNKNOWN;
    CHECK(read_nested(&literal, 0));
    if (skip_spaces(&literal.cursor).length)
        return expected(&literal, "the end of the value");
    literal.element = literal.element ? literal.element : KILN_F64;

    /* An empty list cannot show the dimensions within it. */
    int rank = literal.rank;
    bool is_empty = rank && !literal.sizes[rank - 1];
    for (; is_empty && wanted && rank < wanted->rank; rank++)
        literal.sizes[rank] = max_i64(wanted->sizes[rank], 0);
    CHECK(new_array(literal.element, rank, literal.sizes, out));
    literal.cursor = cursor_over(text);
    literal.next = out->data;
    kiln_error *error = read_nested(&literal, 0);
    if (error)
        kiln_value_release(out);
    return error;
}
