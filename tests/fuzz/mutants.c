/* The mutator of the compile fuzzer, which gives only texts that verify. */
#include "dialects/core/verify/verifier.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_TRIES = 16 };

typedef struct Edit {
    Text text, donor;
    uint8_t *out;
    size_t room, size;
    unsigned seed;
} Edit;

static Text mutant(Mutation *m, const Edit *edit, bool by_tokens) {
    if (by_tokens)
        return mutate_tokens(m, edit->text);
    const Op *donor = edit->donor.length ? read_module(m->context, edit->donor) : NULL;
    bool starts_afresh = donor && one_in(m, 3);
    Op *module =
        read_module(m->context, starts_afresh ? text_of("func.func @f() { return }") : edit->text);
    if (!module)
        return edit->text;
    mutate_ops(m, module, donor);
    return verify(module) == STATUS_OK ? module_text(module, false) : edit->text;
}

/* Reading a text costs far less than compiling it, so this tries until a mutant verifies. */
static void find_mutant(Context *context, void *data) {
    Edit *edit = data;
    Mutation m = {context, edit->seed};
    bool by_tokens = !edit->donor.length && !one_in(&m, 4);
    for (int tries = 0; tries < MAX_TRIES && !edit->size; tries++) {
        Text text = mutant(&m, edit, by_tokens);
        if (text.length > edit->room || text_equal(text, edit->text) || !read_module(context, text))
            continue;
        memcpy(edit->out, text.data, text.length);
        edit->size = text.length;
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Edit edit = {.text = {(const char *)data, size}, .out = data, .room = room, .seed = seed};
    with_context(find_mutant, &edit);
    return edit.size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed) {
    Edit edit = {{(const char *)data, size}, {(const char *)other, other_size}, out, room, 0, seed};
    with_context(find_mutant, &edit);
    return edit.size;
}
