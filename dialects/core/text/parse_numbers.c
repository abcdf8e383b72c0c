/* Reads integers and floats, exactly and whatever the locale. */
#include "dialects/core/text/reader.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_hexadecimal(Text text) { return text.length > 2 && text.data[1] == 'x'; }

/* False past 128 bits. */
static bool magnitude_of(Text digits, Uint128 *out) {
    bool is_hex = is_hexadecimal(digits);
    Uint128 value = 0;
    for (size_t i = is_hex ? 2 : 0; i < digits.length; i++)
        if (__builtin_mul_overflow(value, is_hex ? 16U : 10U, &value) ||
            __builtin_add_overflow(value, (unsigned)hex_digit(digits.data[i]), &value))
            return false;
    *out = value;
    return true;
}

Status parse_integer(Parser *parser, int64_t *out) {
    *out = 0;
    bool is_negative = consume(parser, "-");
    if (next_kind(parser) != TOKEN_INTEGER)
        return parse_expected(parser, "an integer");
    Uint128 magnitude;
    if (!magnitude_of(parser->lexer.token.text, &magnitude) ||
        magnitude > (Uint128)INT64_MAX + is_negative)
        return parse_error(parser, "this integer does not fit in 64 bits");
    *out = (int64_t)(uint64_t)(is_negative ? -magnitude : magnitude);
    take_token(parser);
    return STATUS_OK;
}

static Status push_integer(Parser *parser, void *list) {
    int64_t value;
    TRY(parse_integer(parser, &value));
    PUSH(parser->scratch, (IntList *)list, value);
    return STATUS_OK;
}

Status parse_integers(Parser *parser, Delimiter delimiter, IntList *out) {
    return parse_list(parser, delimiter, push_integer, out);
}

/* The locale only chooses the decimal point, so strtod is given the same number without one. */
double decimal_value(Arena *scratch, Text text) {
    enum { EXPONENT_ROOM = 24 };
    char small[64];
    size_t size = text.length + EXPONENT_ROOM, length = 0, i = 0;
    char *digits = size <= sizeof small ? small : arena_allocate(scratch, size, 1);
    int64_t shift = 0;
    for (bool is_fraction = false; i < text.length && (text.data[i] | 32) != 'e'; i++) {
        if (text.data[i] == '.') {
            is_fraction = true;
        } else {
            digits[length++] = text.data[i];
            shift += is_fraction;
        }
    }
    int64_t exponent = 0, sign = 1;
    for (i++; i < text.length; i++) {
        if (text.data[i] == '-')
            sign = -1;
        else if (text.data[i] != '+')
            exponent = min_i64(exponent * 10 + (text.data[i] - '0'), (int64_t)1 << 40);
    }
    (void)snprintf(digits + length, EXPONENT_ROOM, "e%" PRId64, sign * exponent - shift);
    return strtod(digits, NULL);
}

Status parse_number(Parser *parser, Number *out) {
    out->is_negative = consume(parser, "-");
    out->token = parser->lexer.token;
    if (out->token.kind != TOKEN_INTEGER && out->token.kind != TOKEN_FLOAT &&
        (out->is_negative || !(next_is(parser, "true") || next_is(parser, "false"))))
        return parse_expected(parser, "a number");
    take_token(parser);
    return STATUS_OK;
}

static Status refuse_number(Parser *parser, Number number, const Type *type, const char *problem,
                            const char *advice) {
    Text text = number.token.text;
    return error_at(parser->context, STATUS_SYNTAX, location_of_token(parser, number.token),
                    "%s%.*s %s '%s'%s", number.is_negative ? "-" : "",
                    (int)min_i64((int64_t)text.length, 48), text.data, problem, type_text(type),
                    advice);
}

/* As upstream does, this rounds to a double first. */
static Status float_bits(Parser *parser, Number number, const Type *type, Uint128 *out) {
    if (number.token.kind == TOKEN_FLOAT) {
        double value = decimal_value(parser->scratch, number.token.text);
        FloatKind kind = type->float_kind;
        /* Where there is no zero, upstream reads it as the least number. */
        bool is_least = is_power_of_two_format(kind) && value < 1.5 * least_float(kind);
        *out = is_least ? 0 : float_to_bits(kind, number.is_negative ? -value : value);
        return STATUS_OK;
    }
    if (!is_hexadecimal(number.token.text) || number.is_negative)
        return refuse_number(parser, number, type, "is not a value of",
                             "; a float has a decimal point, as in 1.0");
    if (!magnitude_of(number.token.text, out) || *out >> type->width)
        return refuse_number(parser, number, type, "has too many bits for", "");
    return STATUS_OK;
}

static bool fits(Uint128 magnitude, bool is_negative, const Type *type) {
    if (magnitude == 0 || type->width == 0)
        return magnitude == 0;
    Uint128 half = (Uint128)1 << (type->width - 1);
    if (is_negative)
        return type->signedness != UNSIGNED && magnitude <= half;
    return (type->signedness == SIGNED || is_index(type) ? magnitude : magnitude / 2) < half;
}

Status number_bits(Parser *parser, Number number, const Type *type, Uint128 *out) {
    *out = 0;
    if (number.token.kind == TOKEN_KEYWORD && is_bool(type)) {
        *out = number.token.text.data[0] == 't';
        return STATUS_OK;
    }
    if (number.token.kind != TOKEN_KEYWORD && is_float(type))
        return float_bits(parser, number, type, out);
    if (number.token.kind != TOKEN_INTEGER || !is_int_or_index(type))
        return refuse_number(parser, number, type, "is not a value of", "");
    Uint128 magnitude;
    if (!magnitude_of(number.token.text, &magnitude) || !fits(magnitude, number.is_negative, type))
        return refuse_number(parser, number, type, "is out of range for", "");
    *out = truncate_bits(number.is_negative ? -magnitude : magnitude, type->width);
    return STATUS_OK;
}
