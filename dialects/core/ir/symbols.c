#include "dialects/core/ir/symbols.h"

#include "dialects/core/edit/edit.h"

typedef struct SymbolTable {
    Map by_name;
    size_t next_suffix;
} SymbolTable;

Text symbol_name(const Op *op) {
    const Attr *name = op_attr(op, "sym_name");
    return attr_is(name, ATTR_STRING) ? name->text : (Text){0};
}

bool is_public(const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    return !visibility || text_is(visibility->text, "public");
}

static const Attr *entry_at(const Attr *list, size_t index, const char *name) {
    bool is_listed = list && index < list->items.count;
    return is_listed ? find_named(list->items.items[index]->entries, name) : NULL;
}

const Attr *argument_attr(const Op *function, size_t index, const char *name) {
    return entry_at(op_attr(function, "arg_attrs"), index, name);
}

const Attr *result_attr(const Op *function, size_t index, const char *name) {
    return entry_at(op_attr(function, "res_attrs"), index, name);
}

static const Attr *with_entry(Context *context, NamedAttrs old, NamedAttr entry) {
    NamedAttrList entries = {0};
    for (size_t i = 0; i < old.count; i++)
        if (strcmp(old.items[i].name, entry.name) != 0)
            PUSH(context->scratch, &entries, old.items[i]);
    if (entry.value)
        PUSH(context->scratch, &entries, entry);
    return dictionary_attr(context, NAMED_OF(entries));
}

static void set_entry(Op *function, const char *list, size_t count, size_t index, NamedAttr entry) {
    Context *context = context_of(function);
    const Attr *old = op_attr(function, list), *empty = dictionary_attr(context, (NamedAttrs){0});
    const Attr **all = NEW_ARRAY(context->scratch, const Attr *, count);
    for (size_t i = 0; i < count; i++)
        all[i] = old && i < old->items.count ? old->items.items[i] : empty;
    all[index] = with_entry(context, all[index]->entries, entry);
    set_attr(function, list, array_attr(context, (Attrs){all, count}));
}

void set_argument_attr(Op *function, size_t index, const char *name, const Attr *value) {
    size_t count = signature_of(function)->inputs.count;
    set_entry(function, "arg_attrs", count, index, (NamedAttr){name, value});
}

static void record(SymbolTable *table, Op *op) {
    const char *name = symbol_name(op).data;
    const Op *known = name ? map_get(&table->by_name, name) : NULL;
    if (name && (!known || known->is_erased))
        map_put(&table->by_name, name, op);
}

static SymbolTable *table_of(Symbols *symbols, const Op *owner) {
    SymbolTable *table = map_get(&symbols->tables, owner);
    if (table)
        return table;
    Arena *scratch = context_of(owner)->scratch;
    table = NEW(scratch, SymbolTable);
    table->by_name.arena = symbols->tables.arena = scratch;
    map_put(&symbols->tables, owner, table);
    if (owner->region_count && body_of(owner, 0))
        FOR_EACH_OP (op, body_of(owner, 0)) {
            record(table, op);
        }
    return table;
}

Op *find_symbol(Symbols *symbols, const Op *table, Text name) {
    Op *op = map_get(&table_of(symbols, table)->by_name, intern(context_of(table), name));
    return op && !op->is_erased ? op : NULL;
}

Op *resolve_symbol(Symbols *symbols, const Op *user, const Attr *reference) {
    Op *table = ancestor_with(user, OP_SYMBOL_TABLE);
    Op *op = table ? find_symbol(symbols, table, reference->text) : NULL;
    for (size_t i = 0; op && i < reference->items.count; i++)
        op = has_trait(op, OP_SYMBOL_TABLE)
                 ? find_symbol(symbols, op, reference->items.items[i]->text)
                 : NULL;
    return op;
}

Op *callee_of(Symbols *symbols, const Op *call) {
    return resolve_symbol(symbols, call, op_attr(call, "callee"));
}

Text unused_symbol_name(Symbols *symbols, const Op *table, Text stem) {
    Text name = stem;
    while (find_symbol(symbols, table, name)) {
        Buffer numbered = {.arena = context_of(table)->scratch};
        buffer_append(&numbered, stem);
        buffer_printf(&numbered, "_%zu", table_of(symbols, table)->next_suffix++);
        name = buffer_text(&numbered);
    }
    return (Text){intern(context_of(table), name), name.length};
}

void add_symbol(Symbols *symbols, Op *op) { record(table_of(symbols, parent_of(op)), op); }

SymbolUses symbol_uses_in(Symbols *symbols, const Op *root) {
    SymbolUses uses = {0};
    WALK (op, root) {
        for (size_t i = 0; i < op->attributes.count; i++) {
            NamedAttr entry = op->attributes.items[i];
            Op *symbol =
                attr_is(entry.value, ATTR_SYMBOL) ? resolve_symbol(symbols, op, entry.value) : NULL;
            if (symbol)
                PUSH(context_of(op)->scratch, &uses, (SymbolUse){op, entry, symbol});
        }
    }
    return uses;
}
