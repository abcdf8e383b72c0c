/* Writes numbers and arrays of them, exactly and whatever the locale. */
#include "dialects/core/text/reader.h"
#include "dialects/core/text/writer.h"

#include <math.h>
#include <stdio.h>

enum { MAX_LISTED_ELEMENTS = 100 }; /* more are printed in hexadecimal */

/* d.ddde+dd, with a point whichever the locale would use. */
static Text scientific(char *out, size_t size, double magnitude, int precision) {
    size_t length = (size_t)snprintf(out, size, "%.*e", precision, magnitude);
    size_t point = strcspn(out + 1, "0123456789");
    memmove(out + 2, out + 1 + point, length - point);
    out[1] = '.';
    return (Text){out, length + 1 - point};
}

static void print_float(Printer *printer, const Type *type, uint64_t bits) {
    double value = float_from_bits(type->float_kind, bits);
    if (!isfinite(value))
        return buffer_printf(printer->out, "0x%0*" PRIX64, (int)type->width / 4, bits);
    char digits[48];
    Text text;
    int precision = 6;
    for (;; precision = type->width == 64 && precision == 6 ? 14 : precision + 1) {
        text = scientific(digits, sizeof digits, fabs(value), precision);
        double read = copysign(decimal_value(printer->context->scratch, text), value);
        if (precision == 16 || float_to_bits(type->float_kind, read) == bits)
            break;
    }
    if (signbit(value))
        put(printer, "-");
    buffer_append(printer->out, text);
}

void print_number(Printer *printer, const Type *type, Uint128 bits) {
    if (is_float(type))
        return print_float(printer, type, (uint64_t)bits);
    if (is_bool(type) && type->signedness == SIGNLESS)
        return put(printer, bits ? "true" : "false");
    bool is_negative = type->signedness != UNSIGNED && sign_extend(bits, type->width) < 0;
    Uint128 rest = is_negative ? -(Uint128)sign_extend(bits, type->width) : bits;
    char digits[40], *end = digits + sizeof digits, *first = end;
    for (; rest > UINT64_MAX; rest /= 10)
        *--first = (char)('0' + rest % 10);
    uint64_t low = (uint64_t)rest;
    do
        *--first = (char)('0' + low % 10);
    while (low /= 10);
    if (is_negative)
        *--first = '-';
    buffer_append(printer->out, (Text){first, (size_t)(end - first)});
}

void print_array_elements(Printer *printer, const Attr *array) {
    for (size_t i = 0; i < array->ints.count && put_separator(printer, i); i++)
        print_number(printer, array->type,
                     truncate_bits((uint64_t)array->ints.items[i], array->type->width));
}

void print_hex(Printer *printer, Text bytes) {
    char *out = buffer_extend(printer->out, 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        out[2 * i] = "0123456789ABCDEF"[(unsigned char)bytes.data[i] >> 4];
        out[2 * i + 1] = "0123456789ABCDEF"[bytes.data[i] & 15];
    }
}

/* Each returns the data after what it printed. */
static const char *print_element(Printer *printer, const Type *type, const char *data) {
    if (is_complex(type)) {
        put(printer, "(");
        data = print_element(printer, type->element, data);
        put(printer, ",");
        data = print_element(printer, type->element, data);
        put(printer, ")");
        return data;
    }
    Uint128 bits = 0;
    size_t size = storage_size(type);
    memcpy(&bits, data, size);
    print_number(printer, type, truncate_bits(bits, type->width));
    return data + size;
}

static const char *print_nested(Printer *printer, const Type *type, size_t dim, const char *data) {
    if (dim == rank_of(type))
        return print_element(printer, type->element, data);
    put(printer, "[");
    for (size_t i = 0; i < (size_t)size_of_dim(type, dim) && put_separator(printer, i); i++)
        data = print_nested(printer, type, dim + 1, data);
    put(printer, "]");
    return data;
}

void print_dense_elements(Printer *printer, const Attr *dense) {
    const Type *element = dense->type->element;
    const Type *scalar = is_complex(element) ? element->element : element;
    int64_t count = element_count(dense->type);
    if (dense->text.data) {
        print(printer, "sparse<%s>", dense->text.data);
        return;
    }
    put(printer, "dense<");
    if (count && dense->data.length == storage_size(element)) {
        print_element(printer, element, dense->data.data);
    } else if (count > MAX_LISTED_ELEMENTS && scalar->width == 8 * storage_size(scalar) &&
               !printer->limit) {
        put(printer, "\"0x");
        print_hex(printer, dense->data);
        put(printer, "\"");
    } else if (count) {
        print_nested(printer, dense->type, 0, dense->data.data);
    }
    put(printer, ">");
}
