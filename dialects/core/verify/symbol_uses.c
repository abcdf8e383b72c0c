/* Checks that each symbol is defined once, and that each op agrees with the one that it names. */
#include "dialects/core/ir/symbols.h"
#include "dialects/core/support/suggest.h"
#include "dialects/core/verify/checks.h"

static bool is_named(const Op *op) { return has_trait(op, OP_SYMBOL) && op_attr(op, "sym_name"); }

static Status verify_definition(Symbols *symbols, const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    if (visibility && !text_is(visibility->text, "public") &&
        !text_is(visibility->text, "private") && !text_is(visibility->text, "nested"))
        return op_error(op, "must be public, private or nested, not %s", attr_text(visibility));
    const Op *table = parent_of(op);
    if (!table || !table->code)
        return STATUS_OK;
    if (!has_trait(table, OP_SYMBOL_TABLE))
        return op_error(op, "defines a symbol, so it must be directly in a module");
    const Op *first = find_symbol(symbols, table, symbol_name(op));
    if (first == op)
        return STATUS_OK;
    error_at(context_of(op), STATUS_INVALID, op->location, "redefinition of symbol '@%.*s'",
             TEXT_ARG(symbol_name(op)));
    return note_at(context_of(op), first->location, "first defined here");
}

static Status refuse_undefined(const Op *op, const Attr *reference) {
    Suggestion suggestion = {.wanted = reference->text};
    const Op *table = ancestor_with(op, OP_SYMBOL_TABLE);
    if (table && !reference->items.count)
        FOR_EACH_OP (candidate, body_of(table, 0))
            if (is_named(candidate))
                suggest(&suggestion, symbol_name(candidate));
    if (!suggestion.best.data)
        return op_error(op, "refers to the undefined symbol '%s'", attr_text(reference));
    return op_error(op, "refers to the undefined symbol '%s'; did you mean '@%.*s'?",
                    attr_text(reference), TEXT_ARG(suggestion.best));
}

static Status verify_use(Symbols *symbols, const Op *op) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < parts->count; i++) {
        const Attr *reference = op_attr(op, parts->items[i].name);
        if (!attr_is(reference, ATTR_SYMBOL))
            continue;
        const Op *definition = resolve_symbol(symbols, op, reference);
        return definition ? op->info->def->verify_symbol_use(op, definition)
                          : refuse_undefined(op, reference);
    }
    return STATUS_OK;
}

Status verify_symbols(const Op *root) {
    Symbols symbols = {0};
    WALK (op, root) {
        if (is_named(op))
            TRY(verify_definition(&symbols, op));
        if (op->info->def->verify_symbol_use)
            TRY(verify_use(&symbols, op));
    }
    return STATUS_OK;
}
