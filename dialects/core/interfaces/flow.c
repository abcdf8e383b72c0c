#include "dialects/core/interfaces/flow.h"

OpList ops_with(const Op *root, uint32_t traits) {
    OpList ops = {0};
    WALK (op, root)
        if (has_trait(op, traits))
            PUSH(context_of(root)->scratch, &ops, op);
    return ops;
}

Targets leave_to_results(const Op *terminator, size_t operand) {
    return (Targets){{parent_of(terminator)->results.items[operand]}, 1};
}

const RegionFlow choice_flow = {.control = CONTROL_CHOICE, .leave = leave_to_results};

static Targets for_slot(const Op *loop, size_t slot) {
    return (Targets){{carried_by(loop).items[slot], loop->results.items[slot]}, 2};
}

static Targets enter_for(const Op *loop, size_t operand) {
    return for_slot(loop, operand + loop->results.count - loop->operands.count);
}

static Targets leave_for(const Op *yield, size_t operand) {
    return for_slot(parent_of(yield), operand);
}

const RegionFlow for_flow = {.control = CONTROL_FOR, .enter = enter_for, .leave = leave_for};

static Targets branch_target(const Op *branch, size_t index) {
    for (size_t s = 0; branch->info->def->successor_operands && s < branch->successor_count; s++) {
        Values passed = branch->info->def->successor_operands(branch, s);
        size_t first = passed.count ? (size_t)(passed.items - branch->operands.items) : 0;
        if (index - first < passed.count)
            return (Targets){{argument(branch->successors[s], index - first)}, 1};
    }
    return (Targets){0};
}

Targets targets_of(const Use *use) {
    const Op *op = use->user;
    if (!is_array(type_of(used_value(use))))
        return (Targets){0};
    if (op->successor_count)
        return branch_target(op, use_index(use));
    const RegionFlow *own = op->info->def->flow;
    if (own && own->enter)
        return own->enter(op, use_index(use));
    bool leaves = has_trait(op, OP_TERMINATOR) && !has_trait(op, OP_RETURN);
    const RegionFlow *outer = leaves ? parent_of(op)->info->def->flow : NULL;
    return outer && outer->leave ? outer->leave(op, use_index(use)) : (Targets){0};
}

Targets used_targets_of(const Use *use) {
    Targets targets = targets_of(use);
    for (size_t i = 0; i < targets.count; i++)
        if (is_used(targets.items[i]))
            return targets;
    return (Targets){0};
}

Builder builder_for(Op *op) {
    Op *parent = parent_of(op);
    bool is_listed = has_trait(parent, OP_TERMINATOR) && has_trait(parent, OP_NO_TERMINATOR);
    Builder b = builder_before(is_listed ? parent : op);
    b.location = op->location;
    return b;
}
