#include "dialects/core/ir/effects.h"

static unsigned own_effects(const Op *op) {
    unsigned effects = has_trait(op, OP_MAY_TRAP) ? EFFECT_TRAP : 0;
    if (!has_trait(op, OP_NO_EFFECTS | OP_READS | OP_WRITES | OP_ALLOCATES | OP_REGION_EFFECTS))
        return has_trait(op, OP_TERMINATOR) && !effects ? 0 : ~0U;
    if (has_trait(op, OP_READS | OP_WRITES) && any_value_is(op->operands, is_memref))
        effects |= (has_trait(op, OP_READS) ? EFFECT_READ : 0) |
                   (has_trait(op, OP_WRITES) ? EFFECT_WRITE : 0);
    return effects | (has_trait(op, OP_ALLOCATES) ? EFFECT_ALLOCATE : 0);
}

/* Stops early once it has found one of `enough`. */
static unsigned effects_up_to(const Op *op, unsigned enough) {
    unsigned effects = own_effects(op);
    for (const Op *inner = op; !(effects & enough) && (inner = walk_next(op, inner));)
        effects |= own_effects(inner);
    return effects;
}

unsigned effects_of(const Op *op) { return effects_up_to(op, EFFECT_OTHER); }

bool is_dead(const Op *op) {
    const unsigned lasting = EFFECT_WRITE | EFFECT_OTHER;
    return !has_used_results(op) && !has_trait(op, OP_TERMINATOR | OP_SYMBOL) &&
           !(effects_up_to(op, lasting) & lasting);
}

Value *underlying_buffer(Value *value) {
    while (value->op && value->index == 0 && has_trait(value->op, OP_VIEW) &&
           !has_trait(value->op, OP_ALLOCATES))
        value = value->op->operands.items[0];
    return value;
}
