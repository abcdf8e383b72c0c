/* Fuzzes the reader of safetensors. Every tensor that it accepts lies within the input. */
#include "engine/weights/safetensors.h"

#include "dialects/core/ir/elements.h"
#include "jit/runtime/array.h"
#include "tests/fuzz/fuzz.h"

static kiln_error *check_tensor(void *user, Text name, const kiln_value *array) {
    const Text *file = user;
    int64_t bytes = dense_bytes(array->rank, array->sizes, (int64_t)element_bytes(array->element));
    size_t offset = (size_t)((const char *)array->data - file->data);
    if (bytes < 0 || offset > file->length || (size_t)bytes > file->length - offset)
        found("'%.*s' lies outside the file", TEXT_ARG(name));
    return NULL;
}

static void read_file(Text file) {
    kiln_error *error = read_safetensors("fuzz.safetensors", file, check_tensor, &file);
    if (error && error->code != KILN_BAD_ARGUMENT)
        found("%s", error->report);
    error_release(error);
}

/* Most changes to a header change its length. So the input is read again with that put right,
 * taking the header to end at the last brace. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file((Text){(const char *)data, size});
    const uint8_t *last = memrchr(data, '}', size);
    if (!last || (size_t)(last - data) < sizeof(uint64_t))
        return 0;
    uint64_t length = (uint64_t)(last - data) + 1 - sizeof length;
    char *mended = memcpy(malloc(size), data, size);
    memcpy(mended, &length, sizeof length);
    read_file((Text){mended, size});
    free(mended);
    return 0;
}
