/* Finds what symbols name. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Indexes each table on first use, in scratch memory. Starts as {0}. It does not see symbols that
 * are added later other than by add_symbol. */
typedef struct Symbols {
    Map tables;
} Symbols;

/* Interned. */
Text symbol_name(const Op *op);
bool is_public(const Op *op);
static inline bool is_declaration(const Op *function) { return !body_of(function, 0); }
static inline const Type *signature_of(const Op *function) {
    return op_attr(function, "function_type")->type;
}
/* An entry of `arg_attrs` or `res_attrs`, or NULL. */
const Attr *argument_attr(const Op *function, size_t index, const char *name);
const Attr *result_attr(const Op *function, size_t index, const char *name);
void set_argument_attr(Op *function, size_t index, const char *name, const Attr *value);

/* The first symbol of that name directly in `table`, or NULL. */
Op *find_symbol(Symbols *symbols, const Op *table, Text name);
/* What `reference` names, seen from the nearest table above `user`; or NULL. */
Op *resolve_symbol(Symbols *symbols, const Op *user, const Attr *reference);
Op *callee_of(Symbols *symbols, const Op *call);

/* An attribute of `user` that names `symbol`. */
typedef struct SymbolUse {
    Op *user;
    NamedAttr attribute;
    Op *symbol;
} SymbolUse;

typedef LIST(SymbolUse) SymbolUses;

/* Those of the ops within `root`, in scratch memory. */
SymbolUses symbol_uses_in(Symbols *symbols, const Op *root);

/* `stem`, or `stem` and a number, whichever `table` does not have yet. */
Text unused_symbol_name(Symbols *symbols, const Op *table, Text stem);
/* Records an op that has been inserted in a table. */
void add_symbol(Symbols *symbols, Op *op);
