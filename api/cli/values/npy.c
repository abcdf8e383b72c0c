/* A file is a magic string, a version, the length of a header, the header, which is a Python
 * dictionary, and the elements. */
#include "api/cli/values/npy.h"

#include "api/cli/values/cursor.h"
#include "jit/runtime/array.h"

#include <ctype.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_LENGTH = sizeof MAGIC - 1, HEADER_ALIGNMENT = 64 };

typedef struct Header {
    const char *name;
    Cursor cursor;
    kiln_element wanted, element;
    bool is_big_endian, is_fortran, has_order, has_shape;
    int rank;
    int64_t sizes[KILN_MAX_RANK];
} Header;

static kiln_error *refuse_header(const Header *header, const char *wanted) {
    return bad_value("'%s' has a damaged header: expected %s", header->name, wanted);
}

static bool take_string(Cursor *cursor, Text *out) {
    if (!take_word(cursor, "'") && !take_word(cursor, "\""))
        return false;
    const char *end = memchr(cursor->at, cursor->at[-1], (size_t)(cursor->end - cursor->at));
    if (!end)
        return false;
    *out = (Text){cursor->at, (size_t)(end - cursor->at)};
    cursor->at = end + 1;
    for (size_t i = 0; i < out->length; i++)
        if (!isprint((unsigned char)out->data[i]))
            return false;
    return true;
}

static kiln_error *read_dtype(Header *header) {
    Text dtype;
    if (take_word(&header->cursor, "["))
        return bad_value("'%s' holds records, and kiln reads only arrays of numbers", header->name);
    if (!take_string(&header->cursor, &dtype) || !dtype.length)
        return refuse_header(header, "a dtype");
    bool has_order = strchr("<>|=", dtype.data[0]);
    Text code = {dtype.data + has_order, dtype.length - has_order};
    header->is_big_endian = dtype.data[0] == '>';
    FOR_EACH_ELEMENT (element) {
        header->element = element;
        if (is_numpy_element(element) && text_is(code, element_info(element)->npy))
            return NULL;
    }
    header->element = header->wanted;
    size_t size = text_is(code, "V1") || text_is(code, "f1") ? 1
                  : text_is(code, "V2")                      ? 2
                  : text_is(code, "V16")                     ? 16
                                                             : 0;
    if (size && size == element_bytes(header->wanted) && !is_numpy_element(header->wanted))
        return NULL;
    return bad_value(
        "'%s' has the dtype '%.*s'; kiln reads bool, integers, float16 to float64, "
        "complex64 and complex128, and the bytes of any other type where that is wanted",
        header->name, (int)min_i64((int64_t)dtype.length, 20), dtype.data);
}

static kiln_error *read_order(Header *header) {
    header->has_order = true;
    header->is_fortran = take_word(&header->cursor, "True");
    if (header->is_fortran || take_word(&header->cursor, "False"))
        return NULL;
    return refuse_header(header, "True or False");
}

static kiln_error *read_shape(Header *header) {
    Cursor *cursor = &header->cursor;
    header->has_shape = true;
    header->rank = 0;
    if (!take_word(cursor, "("))
        return refuse_header(header, "a shape");
    for (int64_t size; take_size(cursor, &size);) {
        if (header->rank == KILN_MAX_RANK)
            return bad_value("'%s' has more than %d dimensions, which is kiln's limit",
                             header->name, KILN_MAX_RANK);
        header->sizes[header->rank++] = size;
        take_word(cursor, "L"); /* from Python 2 */
        if (!take_word(cursor, ","))
            break;
    }
    return take_word(cursor, ")") ? NULL : refuse_header(header, "a size");
}

static kiln_error *read_entry(Header *header, Text key) {
    if (!take_word(&header->cursor, ":"))
        return refuse_header(header, "':'");
    if (text_is(key, "descr"))
        return read_dtype(header);
    if (text_is(key, "fortran_order"))
        return read_order(header);
    return text_is(key, "shape") ? read_shape(header) : refuse_header(header, "a known key");
}

static kiln_error *read_dictionary(Header *header) {
    if (!take_word(&header->cursor, "{"))
        return refuse_header(header, "'{'");
    for (Text key; take_string(&header->cursor, &key);) {
        CHECK(read_entry(header, key));
        if (!take_word(&header->cursor, ","))
            break;
    }
    if (!take_word(&header->cursor, "}"))
        return refuse_header(header, "'}'");
    if (!header->element || !header->has_order || !header->has_shape)
        return refuse_header(header, "'descr', 'fortran_order' and 'shape'");
    return NULL;
}

static kiln_error *find_dictionary(Header *header, Text bytes) {
    if (bytes.length >= 4 && memcmp(bytes.data, "PK\3\4", 4) == 0)
        return bad_value("'%s' is a .npz archive; save the one array with numpy.save",
                         header->name);
    if (!bytes.length)
        return bad_value("'%s' is empty", header->name);
    if (memcmp(bytes.data, MAGIC, bytes.length < MAGIC_LENGTH ? bytes.length : MAGIC_LENGTH) != 0)
        return bad_value("'%s' is not a .npy file", header->name);
    int version = bytes.length > MAGIC_LENGTH ? (unsigned char)bytes.data[MAGIC_LENGTH] : 1;
    if (version < 1 || version > 3)
        return bad_value("'%s' is in version %d of the .npy format, and kiln reads 1 to 3",
                         header->name, version);
    size_t width = version == 1 ? 2 : 4, start = MAGIC_LENGTH + 2 + width, length = 0;
    if (bytes.length >= start)
        memcpy(&length, bytes.data + start - width, width);
    if (bytes.length < start + length)
        return bad_value("'%s' is truncated: it ends within its header", header->name);
    header->cursor = cursor_over((Text){bytes.data + start, length});
    return NULL;
}

static void swap_bytes(char *data, size_t length, size_t width) {
    for (char *number = data; number < data + length; number += width)
        for (char *low = number, *high = number + width - 1; low < high; low++, high--) {
            char byte = *low;
            *low = *high;
            *high = byte;
        }
}

static void read_elements(const Header *header, const char *data, size_t length, kiln_value *out) {
    kiln_value stored = kiln_const_array(header->element, data, header->rank, header->sizes);
    for (int d = 0; header->is_fortran && d < header->rank; d++)
        stored.strides[d] = d ? stored.strides[d - 1] * stored.sizes[d - 1] : 1;
    copy_elements(&stored, out->data);
    if (header->is_big_endian)
        swap_bytes(out->data, length, kiln_element_size(part_of(header->element)));
    for (size_t i = 0; header->element == KILN_I1 && i < length; i++)
        ((char *)out->data)[i] = ((char *)out->data)[i] != 0;
}

kiln_error *read_npy(const char *name, Text bytes, kiln_element wanted, kiln_value *out) {
    Header header = {.name = name, .wanted = wanted};
    CHECK(find_dictionary(&header, bytes));
    CHECK(read_dictionary(&header));
    const char *data = header.cursor.end;
    int64_t present = bytes.data + bytes.length - data;
    int64_t needed =
        dense_bytes(header.rank, header.sizes, (int64_t)kiln_element_size(header.element));
    if (needed < 0)
        return bad_value("'%s' has a shape that is too large", name);
    if (present < needed)
        return bad_value("'%s' is truncated: its shape needs %" PRId64
                         " bytes of elements, and it has %" PRId64,
                         name, needed, present);
    CHECK(new_array(header.element, header.rank, header.sizes, out));
    if (needed)
        read_elements(&header, data, (size_t)needed, out);
    return NULL;
}

static void write_header(FILE *out, const kiln_value *value) {
    char text[SIZES_TEXT_ROOM + 2 * HEADER_ALIGNMENT];
    int length = sprintf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                         kiln_element_size(value->element) == 1 ? '|' : '<',
                         element_info(value->element)->npy);
    for (int d = 0; d < value->rank; d++)
        length += sprintf(text + length, "%s%" PRId64, d ? ", " : "", value->sizes[d]);
    length += sprintf(text + length, "%s), }", value->rank == 1 ? "," : "");
    int start = MAGIC_LENGTH + 4;
    int padded = (int)ceil_div_i64(start + length + 1, HEADER_ALIGNMENT) * HEADER_ALIGNMENT - start;
    (void)fprintf(out, MAGIC "\1%c%c%c%-*s\n", 0, padded & 0xff, padded >> 8, padded - 1, text);
}

void write_npy(FILE *out, const kiln_value *value) {
    write_header(out, value);
    size_t size = kiln_element_size(value->element), count = (size_t)count_elements(value);
    bool is_widened = (size_t)(element_info(value->element)->npy[1] - '0') > size;
    bool is_dense = value->kind == KILN_ARRAY && is_dense_value(value);
    if (!is_widened && is_dense) {
        if (count)
            (void)fwrite(element_at(value, 0), size, count, out);
        return;
    }
    char chunk[BUFSIZ] = {0}; /* a widened element is the high half of a float32 */
    size_t step = is_widened ? sizeof(float) : size, filled = 0;
    for (size_t i = 0; i < count; i++) {
        const char *at = is_dense ? (char *)value->data + i * size : element_at(value, (int64_t)i);
        memcpy(chunk + filled + step - size, at, size);
        if ((filled += step) < sizeof chunk && i + 1 < count)
            continue;
        (void)fwrite(chunk, 1, filled, out);
        filled = 0;
    }
}
