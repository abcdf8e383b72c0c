/* Fuzzes the parser, verifier and printer. A text is refused with an error; or else it is printed,
 * in both forms, as text that reads back as the same module. */
#include "dialects/core/text/syntax_tree.h"
#include "dialects/ids.h"
#include "tests/fuzz/fuzz.h"

static void forget_names(Values values) {
    for (size_t i = 0; i < values.count; i++)
        values.items[i]->name = NULL;
}

static void forget_defaults(Op *op) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        if (part->default_text && op_attr(op, part->name) == default_attr(op->info, part))
            set_attr(op, part->name, NULL);
    }
}

/* Without what makes no difference to its meaning. The custom form of an affine op drops unused
 * operands and merges equal ones, so only that form of it can be compared. */
static Text plain_text(Op *module) {
    bool is_generic = true;
    WALK (op, module) {
        is_generic &= DIALECT_OF(op->code) != DIALECT_AFFINE;
        forget_defaults(op);
        forget_names(op->results);
        forget_names(op->previous ? NO_VALUES : arguments_of(op->block));
    }
    return module_text(module, is_generic);
}

static void check_round_trip(Context *context, Text printed, Text first) {
    Op *again = read_module(context, printed);
    /* Aliases are spelt out, which may nest a text past a limit. */
    if (!again && context->diagnostics.error.status == STATUS_LIMIT)
        return;
    if (!again)
        found("printed text is refused: %s\n%s", context->diagnostics.error.message, printed.data);
    Text second = plain_text(again);
    if (!text_equal(second, first))
        found("printing changes a module from\n%s\nto\n%s", first.data, second.data);
}

static void check_text(Context *context, void *data) {
    Op *module = read_module(context, *(const Text *)data);
    if (!module) {
        check_error(context);
        return;
    }
    Text custom = module_text(module, false), generic = module_text(module, true);
    Text plain = plain_text(module);
    check_round_trip(context, custom, plain);
    check_round_trip(context, generic, plain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    with_context(check_text, &(Text){(const char *)data, size});
    return 0;
}

typedef struct Edit {
    uint8_t *data;
    size_t size, room;
    unsigned seed;
} Edit;

static void edit_tokens(Context *context, void *data) {
    Edit *edit = data;
    Text text =
        mutate_tokens(&(Mutation){context, edit->seed}, (Text){(char *)edit->data, edit->size});
    edit->size = text.length < edit->room ? text.length : edit->room;
    memmove(edit->data, text.data, edit->size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (seed % 3 == 0)
        return LLVMFuzzerMutate(data, size, room);
    Edit edit = {data, size, room, seed};
    with_context(edit_tokens, &edit);
    return edit.size;
}
