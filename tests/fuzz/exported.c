/* Fuzzes the reader of exported modules, with each input's checksum put right. What it accepts is
 * put in memory but never run, since machine code is trusted. */
#include "engine/compiler.h"
#include "engine/stored/archive.h"
#include "engine/stored/open.h"
#include "engine/stored/preamble.h"
#include "tests/fuzz/fuzz.h"

static void mend_checksum(char *file, size_t size) {
    enum { START = PREAMBLE_AT + PREAMBLE_BYTES };
    if (size < START)
        return;
    char *numbers = file + PREAMBLE_AT;
    Text archive = {file + START, decode_number(numbers + PREAMBLE_LENGTH * sizeof(uint64_t))};
    if (archive.length <= size - START)
        encode_number(numbers + PREAMBLE_CHECKSUM * sizeof(uint64_t),
                      fingerprint_of(archive).low64);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static kiln_engine *engine;
    if (!engine && kiln_engine_create(NULL, &engine))
        abort();
    char *file = memcpy(malloc(size + 1), data, size);
    mend_checksum(file, size);
    Source source = {"fuzz.so", {file, size}, .options = &default_load_options};
    Version *draft = NULL;
    kiln_error *error = open_exported(engine, &source, &draft);
    if (!error) {
        draft->load_code = (CompiledCode){0};
        find_providers(draft);
        error = complete_draft(draft, source.options);
    }
    if (error)
        destroy_draft(draft);
    else
        error = kiln_commit(engine, &draft, 1, NULL);
    kiln_error_free(error);
    free(file);
    return 0;
}
