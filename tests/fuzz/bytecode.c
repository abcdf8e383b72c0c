/* Fuzzes the bytecode reader. A file is refused with an error, or else it is verified and printed.
 */
#include "dialects/core/bytecode/bytecode.h"
#include "tests/fuzz/fuzz.h"

static void check_bytes(Context *context, void *data) {
    Op *module = read_module(context, *(const Text *)data);
    if (!module)
        return check_error(context);
    module_text(module, false);
    module_text(module, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text bytes = {(const char *)data, size};
    if (is_bytecode(bytes))
        with_context(check_bytes, &bytes);
    return 0;
}

/* A change of length spoils the sections around it, so most edits only overwrite. An integer under
 * 128 is stored as a byte whose lowest bit is set. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Mutation m = {.seed = seed};
    if (!size || one_in(&m, 4))
        return LLVMFuzzerMutate(data, size, room);
    do {
        uint8_t *byte = &data[below(&m, size)];
        *byte = (uint8_t)(one_in(&m, 3)   ? below(&m, 48) << 1 | 1
                          : one_in(&m, 2) ? *byte + 2 * below(&m, 5) - 4
                                          : data[below(&m, size)]);
    } while (one_in(&m, 3));
    return size;
}
