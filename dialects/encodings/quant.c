/* Quantized types, which VHLO stores in the same way. */
#include "dialects/encodings/encodings.h"

#include "dialects/core/text/printer.h"

/* What every quantized type but the calibrated one has. */
typedef struct Quantized {
    bool is_signed;
    const Type *storage, *expressed;
} Quantized;

static Quantized read_quantized(Decoder *d, bool has_expressed) {
    Quantized type = {.is_signed = read_unsigned(d) & 1};
    type.storage = read_type(d);
    type.expressed = has_expressed ? read_type(d) : NULL;
    return type;
}

/* Reads the stored range, and writes `!quant.uniform<i8<-127:127>:f32`. A whole range is left out.
 */
static void spell_start(Decoder *d, const char *name, Quantized type, Buffer *out) {
    int64_t least = read_signed(d), greatest = read_signed(d);
    uint32_t width = type.storage->width;
    buffer_printf(out, "!quant.%s<", name);
    if (is_integer(type.storage))
        buffer_printf(out, "%c%" PRIu32, type.is_signed ? 'i' : 'u', width);
    else
        print_type_or_attr(out, type.storage, NULL);
    int64_t count = (int64_t)1 << min_i64(width, 62), lowest = type.is_signed ? -count / 2 : 0;
    if (least != lowest || greatest != lowest + count - 1)
        buffer_printf(out, "<%" PRId64 ":%" PRId64 ">", least, greatest);
    if (type.expressed) {
        buffer_putc(out, ':');
        print_type_or_attr(out, type.expressed, NULL);
    }
}

static const Attr *read_double(Decoder *d) {
    return read_number(d, float_type(decoder_context(d), FLOAT_F64));
}

static void spell_double(const Attr *number, Buffer *out) {
    print_type_or_attr(out, NULL, number);
    out->length -= strlen(" : f64");
}

static void spell_scale(const Attr *scale, int64_t zero_point, Buffer *out) {
    spell_double(scale, out);
    if (zero_point)
        buffer_printf(out, ":%" PRId64, zero_point);
}

void spell_quantized(Decoder *d, Buffer *out) {
    Quantized type = read_quantized(d, true);
    const Attr *scale = read_double(d);
    int64_t zero_point = read_signed(d);
    spell_start(d, "uniform", type, out);
    buffer_puts(out, ", ");
    spell_scale(scale, zero_point, out);
    buffer_putc(out, '>');
}

void spell_quantized_per_axis(Decoder *d, Buffer *out) {
    Quantized type = read_quantized(d, true);
    uint64_t axis = read_unsigned(d);
    spell_start(d, "uniform", type, out);
    buffer_printf(out, ":%" PRIu64 ", {", axis);
    AttrList scales = {0};
    for (size_t count = read_count(d); count--;)
        PUSH(out->arena, &scales, read_double(d));
    Ints zero_points = read_integers(d);
    if (zero_points.count != scales.count)
        return malformed(d, "a quantized type needs a zero point for each scale");
    for (size_t i = 0; i < scales.count; i++) {
        buffer_puts(out, i ? "," : "");
        spell_scale(scales.items[i], zero_points.items[i], out);
    }
    buffer_puts(out, "}>");
}

static void spell_any(Decoder *d, Buffer *out) {
    spell_start(d, "any", read_quantized(d, false), out);
    buffer_putc(out, '>');
}

static void spell_any_expressed(Decoder *d, Buffer *out) {
    spell_start(d, "any", read_quantized(d, true), out);
    buffer_putc(out, '>');
}

static void spell_calibrated(Decoder *d, Buffer *out) {
    spell_fields(d, "!quant.calibrated<$0<", "t", out);
    spell_double(read_double(d), out);
    buffer_putc(out, ':');
    spell_double(read_double(d), out);
    buffer_puts(out, ">>");
}

/* Writes the scales from `*next` on as lists in braces, one within another for each size. */
static void spell_blocks(const Attr *scales, const Attr *zero_points, size_t dim, size_t *next,
                         Buffer *out) {
    if (dim == rank_of(scales->type)) {
        int64_t zero_point = (int64_t)attr_int(dense_element(zero_points, *next));
        double scale = attr_float(dense_element(scales, (*next)++));
        return spell_scale(float_attr(float_type(scales->context, FLOAT_F64), scale), zero_point,
                           out);
    }
    buffer_putc(out, '{');
    for (int64_t i = 0; i < size_of_dim(scales->type, dim); i++) {
        buffer_puts(out, i ? ", " : "");
        spell_blocks(scales, zero_points, dim + 1, next, out);
    }
    buffer_putc(out, '}');
}

static void spell_sub_channel(Decoder *d, Buffer *out) {
    spell_start(d, "uniform", read_quantized(d, true), out);
    Ints axes = read_integers(d), sizes = read_integers(d);
    const Attr *scales = read_attr(d), *zero_points = read_attr(d);
    if (axes.count != sizes.count || scales->kind != ATTR_DENSE ||
        zero_points->kind != ATTR_DENSE || !is_float(scales->type->element) ||
        !is_integer(zero_points->type->element) ||
        !ints_equal(scales->type->shape, zero_points->type->shape) || !element_count(scales->type))
        return malformed(d, "the blocks of a quantized type disagree");
    if (!spend_on_elements(d, scales->type))
        return;
    buffer_puts(out, ":{");
    for (size_t i = 0; i < axes.count; i++)
        buffer_printf(out, "%s%" PRId64 ":%" PRId64, i ? ", " : "", axes.items[i], sizes.items[i]);
    buffer_puts(out, "}, ");
    spell_blocks(scales, zero_points, 0, &(size_t){0}, out);
    buffer_putc(out, '>');
}

static const StoredForm types[] = {
    [1] = {.spell = spell_any}, {.spell = spell_any_expressed},      {.spell = spell_calibrated},
    {.spell = spell_quantized}, {.spell = spell_quantized_per_axis}, {.spell = spell_sub_channel},
};

const Encoding quant_encoding = {"quant", .types = FORMS(types)};
