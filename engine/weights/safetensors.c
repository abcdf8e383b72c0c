/* A file is the length of a header in 8 bytes, the header, and the tensors' elements. The header is
 * a JSON object that gives each name a dtype, a shape, and two offsets from the header's end. */
#include "engine/weights/safetensors.h"

#include "dialects/core/ir/elements.h"
#include "jit/runtime/array.h"
#include "jit/runtime/quotas.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>

enum {
    MAX_HEADER_BYTES = 16 << 20, /* enough for 100,000 tensors */
    /* The most that parsing takes for each bracket, comma or colon, and for any other byte. */
    BYTES_PER_MARK = 160,
    BYTES_PER_BYTE = 4,
};

static kiln_element element_named(const char *dtype) {
    static const char *const dtypes[ELEMENT_COUNT] = {
        [KILN_I1] = "BOOL",           [KILN_I8] = "I8",
        [KILN_I16] = "I16",           [KILN_I32] = "I32",
        [KILN_I64] = "I64",           [KILN_U8] = "U8",
        [KILN_U16] = "U16",           [KILN_U32] = "U32",
        [KILN_U64] = "U64",           [KILN_F16] = "F16",
        [KILN_BF16] = "BF16",         [KILN_F32] = "F32",
        [KILN_F64] = "F64",           [KILN_COMPLEX_F32] = "C64",
        [KILN_F8E4M3FN] = "F8_E4M3",  [KILN_F8E4M3FNUZ] = "F8_E4M3FNUZ",
        [KILN_F8E5M2] = "F8_E5M2",    [KILN_F8E5M2FNUZ] = "F8_E5M2FNUZ",
        [KILN_F8E8M0FNU] = "F8_E8M0",
    };
    FOR_EACH_ELEMENT (element)
        if (dtypes[element] && strcmp(dtypes[element], dtype) == 0)
            return element;
    return KILN_OTHER;
}

static kiln_error *refuse_entry(const char *path, const char *name, const char *fault) {
    return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' has a damaged header: '%.200s' %s", path, name,
                      fault);
}

/* False unless it is a list of whole numbers that are not negative. Keeps the first MAX_RANK. */
static bool read_shape(const json_t *shape, int64_t sizes[MAX_RANK]) {
    for (size_t d = 0; d < json_array_size(shape); d++) {
        const json_t *size = json_array_get(shape, d);
        if (!json_is_integer(size) || json_integer_value(size) < 0)
            return false;
        if (d < MAX_RANK)
            sizes[d] = json_integer_value(size);
    }
    return json_is_array(shape);
}

static kiln_error *read_entry(const char *path, const char *name, json_t *entry, Text data,
                              kiln_value *out) {
    const char *dtype;
    json_t *shape;
    json_int_t begin, end;
    int64_t sizes[MAX_RANK];
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &dtype, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        !read_shape(shape, sizes))
        return refuse_entry(path, name, "needs a dtype, a shape and two data_offsets");
    if (begin < 0 || end < begin)
        return refuse_entry(path, name, "has data_offsets that are out of order");
    if ((uint64_t)end > data.length)
        return make_error(NULL, KILN_BAD_ARGUMENT,
                          "'%s' is truncated: '%.200s' needs %lld bytes of data, and it has %zu",
                          path, name, end, data.length);
    size_t rank = json_array_size(shape);
    kiln_element element = rank <= MAX_RANK ? element_named(dtype) : KILN_OTHER;
    if (element && dense_bytes((int)rank, sizes, (int64_t)element_bytes(element)) != end - begin)
        return refuse_entry(path, name, "has a shape that does not match its data_offsets");
    *out = dense_value(element, (char *)data.data + begin, element ? (int)rank : 0, sizes);
    out->flags = KILN_READ_ONLY;
    return NULL;
}

static kiln_error *split_file(const char *path, Text bytes, Text *header, Text *data) {
    uint64_t length;
    if (bytes.length <= sizeof length || bytes.data[sizeof length] != '{')
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is not a safetensors file", path);
    memcpy(&length, bytes.data, sizeof length);
    if (length > bytes.length - sizeof length)
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is truncated: it ends within its header",
                          path);
    if (length > MAX_HEADER_BYTES)
        return make_error(NULL, KILN_LIMIT, "'%s' has a header longer than the limit of %d bytes",
                          path, MAX_HEADER_BYTES);
    *header = (Text){bytes.data + sizeof length, length};
    *data = (Text){header->data + length, bytes.length - sizeof length - length};
    return NULL;
}

static kiln_error *read_entries(const char *path, json_t *entries, Text data, TensorTaker take,
                                void *user) {
    const char *name;
    json_t *entry;
    json_object_foreach(entries, name, entry) {
        if (strcmp(name, "__metadata__") == 0)
            continue;
        kiln_value array;
        CHECK(read_entry(path, name, entry, data, &array));
        CHECK(take(user, text_of(name), &array));
    }
    return NULL;
}

/* Jansson may misread a name, or end the process, if it runs out of memory within one. */
static kiln_error *check_room(const char *path, Text header) {
    int64_t needed = 0;
    for (size_t i = 0; i < header.length; i++)
        needed += strchr("{[,:", header.data[i]) ? BYTES_PER_MARK : BYTES_PER_BYTE;
    int64_t left = memory_room("", needed).bytes;
    if (needed <= left)
        return NULL;
    return make_error(NULL, KILN_OUT_OF_MEMORY,
                      "the header of '%s' may take %" PRId64 " MB to read, and the process may "
                      "use only %" PRId64 " MB more",
                      path, needed >> 20, left >> 20);
}

/* Jansson refuses a name that comes twice, and nesting deep enough to use up the stack. */
kiln_error *read_safetensors(const char *path, Text bytes, TensorTaker take, void *user) {
    Text header = {0}, data = {0};
    CHECK(split_file(path, bytes, &header, &data));
    CHECK(check_room(path, header));
    json_error_t fault;
    errno = 0;
    json_t *entries = json_loadb(header.data, header.length, JSON_REJECT_DUPLICATES, &fault);
    if (!entries && errno == ENOMEM) /* which its own error does not tell apart */
        return out_of_memory();
    if (!entries)
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' has a damaged header: at byte %d, %s",
                          path, fault.position + (int)sizeof(uint64_t), fault.text);
    kiln_error *error = read_entries(path, entries, data, take, user);
    json_decref(entries);
    return error;
}
