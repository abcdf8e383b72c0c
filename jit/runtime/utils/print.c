/* The print utilities. Their output is upstream's, space for space, because tests compare it. */
#include "dialects/core/ir/numbers.h"
#include "jit/runtime/signature.h"
#include "jit/runtime/utils/utils.h"

#include <stdio.h>

enum { MAX_FORMATTED = 400, TILE_SIDE = 4 };

void flush_writer(Writer *writer) {
    if (writer->is_aside && !writer->context->runtime->print)
        fwrite(writer->text, 1, writer->length, stderr);
    else if (writer->length)
        output_text(writer->context, (Text){writer->text, writer->length});
    writer->length = 0;
}

void write_format(Writer *writer, const char *format, ...) {
    if (writer->length + MAX_FORMATTED > sizeof writer->text)
        flush_writer(writer);
    va_list arguments;
    va_start(arguments, format);
    locale_t previous = uselocale(writer->context->runtime->c_locale);
    int length = vsnprintf(writer->text + writer->length, MAX_FORMATTED, format, arguments);
    uselocale(previous);
    va_end(arguments);
    writer->length += (size_t)min_i64(max_i64(length, 0), MAX_FORMATTED - 1);
}

double float_at(kiln_element element, const char *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, element_bytes(element));
    return float_from_bits(element, bits);
}

/* A vector<4x4xf32>. */
static void write_tile(Writer *writer, const char *bytes) {
    static const char *const before_row[] = {"(", ",   ", ",   ", ",  "};
    float tile[TILE_SIDE][TILE_SIDE];
    memcpy(tile, bytes, sizeof tile);
    for (size_t i = 0; i < TILE_SIDE; i++)
        write_format(writer, "%s(%g, %g, %g, %g)", before_row[i], tile[i][0], tile[i][1],
                     tile[i][2], tile[i][3]);
    write_format(writer, ")");
}

void write_element(Writer *writer, kiln_element element, const char *bytes) {
    size_t size = element_bytes(element);
    uint64_t bits = 0;
    memcpy(&bits, bytes, size < sizeof bits ? size : sizeof bits);
    switch (element) {
    case KILN_OTHER:
        write_tile(writer, bytes);
        break;
    case KILN_I8:
        write_format(writer, "%c", *bytes);
        break;
    case KILN_I16:
    case KILN_I32:
    case KILN_I64:
        write_format(writer, "%" PRId64, (int64_t)sign_extend(bits, (uint32_t)size * 8));
        break;
    case KILN_U64:
        write_format(writer, "%" PRIu64, bits);
        break;
    case KILN_COMPLEX_F32:
    case KILN_COMPLEX_F64: {
        kiln_element part = element == KILN_COMPLEX_F32 ? KILN_F32 : KILN_F64;
        write_format(writer, "(%g,%g)", float_at(part, bytes), float_at(part, bytes + size / 2));
        break;
    }
    default:
        write_format(writer, "%g", float_at(element, bytes));
    }
}

void write_layout(Writer *writer, const ArrayView *array) {
    char list[SIZES_TEXT_ROOM];
    write_format(writer, "base@ = %#" PRIxPTR " rank = %" PRId64 " offset = %" PRId64,
                 (uintptr_t)array->data, array->rank, array->offset);
    write_format(writer, " sizes = %s", sizes_text(list, array->rank, array->sizes));
    write_format(writer, " strides = %s", sizes_text(list, array->rank, array->strides));
}

static int write_dimension(Writer *writer, kiln_element element, const ArrayView *array, int dim,
                           const char *first) {
    if (dim == array->rank) {
        write_element(writer, element, first);
        return poll_cancellation(writer->context);
    }
    write_format(writer, "[");
    for (int64_t i = 0; i < array->sizes[dim]; i++) {
        if (i > 0)
            write_format(writer, ", %s%*s", dim + 1 < array->rank ? "\n" : "", dim + 1, "");
        RT_TRY(write_dimension(writer, element, array, dim + 1,
                               offset_by(first, i * array->strides[dim], array->element_size)));
    }
    write_format(writer, "]");
    return 0;
}

int run_print_array(const BuiltinCall *call) {
    const Utility *utility = utility_of(call);
    ArrayView array = array_argument(call, 0);
    if (utility->element == KILN_OTHER && array.element_size != sizeof(float[TILE_SIDE][TILE_SIDE]))
        return fail_call(call->context, KILN_BAD_ARGUMENT, call->site,
                         "%s needs elements of type vector<4x4xf32>", call->builtin->name);
    Writer writer = {.context = call->context};
    write_format(&writer, "%s", utility->text);
    write_layout(&writer, &array);
    write_format(&writer, " data = \n%s", array.rank ? "" : "[");
    int status = write_dimension(&writer, utility->element, &array, 0, first_element(&array));
    write_format(&writer, "%s\n", array.rank ? "" : "]");
    flush_writer(&writer);
    if (!call->context->runtime->print)
        (void)fflush(stdout);
    return status;
}

int run_print_shape(const BuiltinCall *call) {
    ArrayView array = array_argument(call, 0);
    Writer writer = {.context = call->context};
    write_format(&writer, "%s", utility_of(call)->text);
    write_layout(&writer, &array);
    write_format(&writer, "\n");
    flush_writer(&writer);
    return 0;
}

int run_print_text(const BuiltinCall *call) {
    output_text(call->context, text_of(utility_of(call)->text));
    return 0;
}

int run_print_scalar(const BuiltinCall *call) {
    Writer writer = {.context = call->context};
    write_element(&writer, utility_of(call)->element, call->arguments[0]);
    flush_writer(&writer);
    return 0;
}

int run_print_string(const BuiltinCall *call) {
    ArrayView array;
    RT_TRY(dense_row_argument(call, 0, &array));
    const char *text = first_element(&array);
    if (array.sizes[0] > 0)
        output_text(call->context, (Text){text, strnlen(text, (size_t)array.sizes[0])});
    return 0;
}

int run_print_flops(const BuiltinCall *call) {
    Writer writer = {.context = call->context, .is_aside = true};
    write_format(&writer, "%f GFLOPS\n", float_at(KILN_F64, call->arguments[0]) / 1e9);
    flush_writer(&writer);
    return 0;
}
