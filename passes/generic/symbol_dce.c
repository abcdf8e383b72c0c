#include "passes/generic/symbol_dce.h"

#include "dialects/core/ir/symbols.h"
#include "passes/passes.h"

typedef struct Liveness {
    Arena *scratch;
    Symbols symbols;
    Map is_live;
    OpList unvisited;
} Liveness;

static void mark(Liveness *liveness, Op *op) {
    if (op && map_add(&liveness->is_live, op))
        PUSH(liveness->scratch, &liveness->unvisited, op);
}

static void mark_references(Liveness *liveness, const Op *user, const Attr *attr) {
    if (attr->kind == ATTR_SYMBOL) {
        mark(liveness, resolve_symbol(&liveness->symbols, user, attr));
        return;
    }
    for (size_t i = 0; attr->kind == ATTR_ARRAY && i < attr->items.count; i++)
        mark_references(liveness, user, attr->items.items[i]);
    for (size_t i = 0; i < attr->entries.count; i++)
        mark_references(liveness, user, attr->entries.items[i].value);
}

static bool may_go(const Op *op) {
    return has_trait(op, OP_SYMBOL) && !has_trait(op, OP_SYMBOL_TABLE) && !is_public(op) &&
           !has_used_results(op);
}

Status erase_unused_symbols(Pass *pass, Op *module) {
    Liveness liveness = {.scratch = pass->scratch, .is_live.arena = pass->scratch};
    OpList candidates = {0};
    mark(&liveness, module);
    while (liveness.unvisited.count) {
        Op *root = liveness.unvisited.items[--liveness.unvisited.count];
        for (Op *op = root; op;) {
            bool is_skipped = op != root && may_go(op);
            if (is_skipped)
                PUSH(pass->scratch, &candidates, op);
            for (size_t i = 0; !is_skipped && i < op->attributes.count; i++)
                mark_references(&liveness, op, op->attributes.items[i].value);
            op = is_skipped ? walk_past(root, op) : walk_next(root, op);
        }
    }
    for (size_t i = 0; i < candidates.count; i++)
        if (!map_get(&liveness.is_live, candidates.items[i]))
            op_erase(candidates.items[i]);
    return STATUS_OK;
}

const PassDef symbol_dce_pass = {"symbol-dce", "Erases unused private functions and globals.",
                                 .on_module = erase_unused_symbols};
