/* Folds, and applies every dialect's canonicalization patterns, until nothing changes.
 * Unreachable blocks go first, since an op in one may use its own result. */
#include "passes/generic/dce.h"
#include "passes/generic/greedy.h"
#include "passes/passes.h"

Status canonicalize_with(Pass *pass, Op *module, Patterns more) {
    Registry registry = pass->context->registry;
    LIST(Pattern) all = {0};
    for (size_t d = 0; d < registry.count; d++) {
        Patterns own = registry.dialects[d]->canonicalizations;
        for (size_t i = 0; i < own.count; i++)
            PUSH(pass->scratch, &all, own.items[i]);
    }
    for (size_t i = 0; i < more.count; i++)
        PUSH(pass->scratch, &all, more.items[i]);
    erase_unreachable_blocks(module);
    do
        TRY(apply_greedily(pass, module, (Patterns){all.items, all.count}, NULL));
    while (erase_unreachable_blocks(module));
    return STATUS_OK;
}

static Status canonicalize(Pass *pass, Op *module) {
    return canonicalize_with(pass, module, (Patterns){0});
}

const PassDef canonicalize_pass = {"canonicalize", "Folds and simplifies ops.",
                                   .on_module = canonicalize};
