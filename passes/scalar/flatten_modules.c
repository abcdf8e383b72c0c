/* Moves what nested modules hold into the outermost one, and makes every symbol reference flat.
 *
 * A symbol keeps its name where it can. A declaration must, since that is what it binds by; it
 * merges with a declaration or public function of that name and type. Otherwise the outer or
 * earlier symbol keeps a name, and the later one becomes `module::name`. */
#include "dialects/builtin/builtin.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "passes/passes.h"

typedef struct Flattening {
    Arena *scratch;
    Op *root;
    Map holders; /* interned name to the symbol that has it */
    Map merged;  /* an erased declaration to what stands for it */
    size_t next_number;
} Flattening;

static bool is_import(const Op *op) { return has_trait(op, OP_FUNCTION) && is_declaration(op); }

static void rename_symbol(Flattening *f, Op *symbol) {
    Context *context = context_of(symbol);
    Text scope = parent_of(symbol) == f->root ? (Text){0} : symbol_name(parent_of(symbol));
    Buffer name = {.arena = f->scratch};
    buffer_append(&name, scope);
    buffer_puts(&name, scope.length ? "::" : "");
    buffer_append(&name, symbol_name(symbol));
    for (size_t stem = name.length; map_get(&f->holders, intern(context, buffer_text(&name)));) {
        name.length = stem;
        buffer_printf(&name, "_%zu", ++f->next_number);
    }
    set_attr(symbol, "sym_name", string_attr(context, buffer_text(&name)));
    map_put(&f->holders, symbol_name(symbol).data, symbol);
}

static Status merge(Flattening *f, Op *declaration, Op *kept) {
    if (signature_of(declaration) != signature_of(kept)) {
        op_error(declaration, "declares @%.*s as '%s', but another module has it as '%s'",
                 TEXT_ARG(symbol_name(kept)), type_text(signature_of(declaration)),
                 type_text(signature_of(kept)));
        return note_at(context_of(kept), kept->location, "the other one is here");
    }
    map_put(&f->merged, declaration, kept);
    map_put(&f->holders, symbol_name(kept).data, kept);
    op_erase(declaration);
    return STATUS_OK;
}

static bool can_be_imported(const Op *op) {
    return has_trait(op, OP_FUNCTION) && (is_declaration(op) || is_public(op));
}

static Status claim_name(Flattening *f, Op *symbol) {
    const char *name = symbol_name(symbol).data;
    Op *holder = map_get(&f->holders, name);
    if (holder && is_import(symbol) && can_be_imported(holder))
        return merge(f, symbol, holder);
    if (holder && is_import(holder) && can_be_imported(symbol))
        return merge(f, holder, symbol);
    bool yields = holder && (is_import(symbol) ||
                             (can_be_imported(symbol) && !is_public(holder) && !is_import(holder)));
    if (!holder || yields)
        map_put(&f->holders, name, symbol);
    if (holder)
        rename_symbol(f, yields ? holder : symbol);
    return STATUS_OK;
}

static Status claim_names(Flattening *f, const Op *module) {
    FOR_EACH_OP (op, body_of(module, 0)) {
        if (!op_is(op, BUILTIN_MODULE) && has_trait(op, OP_SYMBOL))
            TRY(claim_name(f, op));
    }
    return STATUS_OK;
}

static void update_references(Flattening *f, SymbolUses references) {
    for (size_t i = 0; i < references.count; i++) {
        SymbolUse reference = references.items[i];
        while (map_get(&f->merged, reference.symbol))
            reference.symbol = map_get(&f->merged, reference.symbol);
        if (!reference.user->is_erased)
            set_attr(reference.user, reference.attribute.name,
                     symbol_attr(context_of(f->root), symbol_name(reference.symbol)));
    }
}

static Status flatten_modules(Pass *pass, Op *root) {
    OpList modules = collect_ops(root, BUILTIN_MODULE);
    if (modules.count == 0)
        return STATUS_OK;
    Flattening f = {.scratch = pass->scratch,
                    .root = root,
                    .holders = {.arena = pass->scratch},
                    .merged = {.arena = pass->scratch}};
    SymbolUses references = symbol_uses_in(&(Symbols){0}, root);
    TRY(claim_names(&f, root));
    for (size_t i = 0; i < modules.count; i++)
        TRY(claim_names(&f, modules.items[i]));
    update_references(&f, references);
    for (size_t i = 0; i < modules.count; i++) {
        Op *module = modules.items[i];
        inline_block(body_of(module, 0), NO_VALUES, ancestor_in(module, body_of(root, 0)));
        op_erase(module);
    }
    return STATUS_OK;
}

const PassDef flatten_modules_pass = {
    .name = "flatten-modules",
    .summary = "Merges nested modules into the outermost one.",
    .on_module = flatten_modules,
};
