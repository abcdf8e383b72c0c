/* Walks the IR and checks how its ops fit together. */
#include "dialects/core/ir/dominance.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/checks.h"

Status verify_types_match(const Op *op, const char *noun, Types given, const char *wanter,
                          Types wanted) {
    if (given.count != wanted.count)
        return op_error(op, "has %zu %s%s, but %s needs %zu", given.count, noun,
                        plural(given.count), wanter, wanted.count);
    for (size_t i = 0; i < given.count; i++)
        if (given.items[i] != wanted.items[i])
            return op_error(op, "%s #%zu has type '%s', but %s needs '%s'", noun, i,
                            type_text(given.items[i]), wanter, type_text(wanted.items[i]));
    return STATUS_OK;
}

static bool is_listed(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *at = names; length && (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == '|') && (at[length] == '|' || !at[length]))
            return true;
    return false;
}

static Status verify_place(const Op *op) {
    const char *parents = op->info->def->parents;
    const Op *parent = parent_of(op);
    if (parents && !(parent && is_listed(parents, op_name(parent)))) {
        Buffer wanted = {.arena = context_of(op)->scratch};
        for (const char *at = parents; *at; at++)
            buffer_append(&wanted, *at == '|' ? text_of("' or '") : (Text){at, 1});
        return op_error(op, "must be directly in '%s'", buffer_text(&wanted).data);
    }
    if (op->next && (has_trait(op, OP_TERMINATOR) || op->successor_count))
        return op_error(op, "must be the last op in its block");
    return STATUS_OK;
}

static bool crosses_isolation(const Value *value, const Op *user) {
    const Region *home = block_of(value)->parent;
    for (; user->block->parent != home; user = parent_of(user))
        if (has_trait(parent_of(user), OP_ISOLATED))
            return true;
    return false;
}

static Status verify_operands(Dominance *dominance, const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++) {
        const Value *value = op->operands.items[i];
        if (!value || (value->op && value->op->is_erased))
            return op_error(op, "operand #%zu has no definition", i);
        if (value_dominates(dominance, value, op)) {
            if (crosses_isolation(value, op))
                return op_error(op, "operand #%zu is defined outside the isolated op around it", i);
            continue;
        }
        op_error(op, "operand #%zu (%%%s) is used where its definition does not dominate it", i,
                 value->name ? value->name : "?");
        return value->op ? note_at(context_of(op), value->op->location, "defined here")
                         : STATUS_INVALID;
    }
    return STATUS_OK;
}

static Status verify_successors(const Op *op) {
    const OpDef *def = op->info->def;
    for (size_t i = 0; i < op->successor_count; i++) {
        const Block *target = op->successors[i];
        if (!op->block || target->parent != op->block->parent)
            return op_error(op, "branches to a block of another region");
        if (target == target->parent->first)
            return op_error(op, "branches to the entry block of its region");
        if (op->code)
            TRY(verify_types_match(
                op, "block argument",
                def->successor_operands ? types_of(def->successor_operands(op, i)) : NO_TYPES,
                "its successor", types_of(arguments_of(target))));
    }
    return STATUS_OK;
}

static Status verify_blocks(const Op *op, const Region *region) {
    if (has_trait(op, OP_SINGLE_BLOCK) && region->first != region->last)
        return op_error(op, "must have at most one block in each region");
    if (!op->code || has_trait(op, OP_NO_TERMINATOR))
        return STATUS_OK;
    OpCode wanted = op->info->def->implicit_terminator;
    FOR_EACH_BLOCK (block, region) {
        const Op *last = block->last;
        if (!last)
            return op_error(op, "has an empty block, which needs a terminator");
        if (wanted && last->code != wanted)
            return op_error(last, "cannot end a block of '%s', which needs '%s'", op_name(op),
                            op_info(context_of(op), wanted)->name);
        if (last->code && !has_trait(last, OP_TERMINATOR))
            return op_error(last, "ends a block of '%s', but is not a terminator%s", op_name(op),
                            has_trait(op, OP_FUNCTION) ? "; is a 'return' missing?" : "");
    }
    return STATUS_OK;
}

static Status verify_signature(const Op *op) {
    if (has_trait(op, OP_FUNCTION) && !is_declaration(op))
        return verify_types_match(op, "entry argument", types_of(arguments_of(body_of(op, 0))),
                                  "its type", signature_of(op)->inputs);
    const Op *function = parent_of(op);
    if (has_trait(op, OP_RETURN) && function && has_trait(function, OP_FUNCTION))
        return verify_types_match(op, "operand", types_of(op->operands), "the function's type",
                                  signature_of(function)->results);
    return STATUS_OK;
}

static Status verify_op(Dominance *dominance, const Op *op, size_t depth) {
    if (op->region_count && depth > 2 * (size_t)MAX_REGION_DEPTH)
        return error_at(context_of(op), STATUS_LIMIT, op->location, "regions are nested too deep");
    TRY(verify_operands(dominance, op));
    TRY(verify_row(op));
    TRY(verify_place(op));
    TRY(verify_signature(op));
    for (size_t i = 0; i < op->region_count; i++) {
        FOR_EACH_BLOCK (block, &op->regions[i])
            FOR_EACH_OP (inner, block)
                TRY(verify_op(dominance, inner, depth + 1));
        TRY(verify_blocks(op, &op->regions[i]));
    }
    /* An op whose successors take lists of operands must check those lists first. */
    if (op->info->def->verify)
        TRY(op->info->def->verify(op));
    return verify_successors(op);
}

Status verify(const Op *root) {
    Dominance dominance = {0};
    TRY(verify_op(&dominance, root, 0));
    return verify_symbols(root);
}

Status verify_edited(OpList ops) {
    Dominance dominance = {0};
    for (size_t i = 0; i < ops.count; i++) {
        TRY(verify_operands(&dominance, ops.items[i]));
        TRY(verify_row(ops.items[i]));
    }
    for (size_t i = 0; i < ops.count; i++) {
        TRY(verify_place(ops.items[i]));
        TRY(verify_signature(ops.items[i]));
    }
    for (size_t i = 0; i < ops.count; i++) {
        const Op *op = ops.items[i];
        for (size_t r = 0; r < op->region_count; r++)
            TRY(verify_blocks(op, &op->regions[r]));
        if (op->info->def->verify)
            TRY(op->info->def->verify(op));
        TRY(verify_successors(op));
    }
    return STATUS_OK;
}
