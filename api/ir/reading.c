/* The entries that look at ops, blocks and values. */
#include "api/ir/hooks.h"
#include "dialects/core/text/reader.h"
#include "dialects/core/verify/verifier.h"

Status find_op_named(kiln_ir *ir, const char *name, const OpInfo **out) {
    Context *context = ir->context;
    if ((*out = find_op_info(context, text_of(name))))
        return STATUS_OK;
    Suggestion near = {.wanted = text_of(name)};
    for (size_t d = 0; d < context->registry.count; d++) {
        const Dialect *dialect = context->registry.dialects[d];
        for (size_t i = 0; i < dialect->op_count; i++)
            if (dialect->ops[i].name)
                suggest(&near, text_of(dialect->ops[i].name));
    }
    return misuse(ir, "there is no op '%s'%s", name, hint_text(context, "", &near));
}

Status read_pick(kiln_ir *ir, const char *name, Pick *out) {
    *out = (Pick){0};
    if (name && strchr(name, '.'))
        return find_op_named(ir, name, &out->op);
    if (name && !(out->dialect = find_dialect(ir->context->registry, text_of(name))))
        return misuse(ir, "there is no dialect '%s'", name);
    return STATUS_OK;
}

static bool picks(Pick pick, const Op *op) {
    return pick.op ? op->info == pick.op : !pick.dialect || op->info->dialect == pick.dialect;
}

kiln_ir_op *kiln_ir_module(const kiln_ir *ir) {
    ENTER(NULL);
    return op_handle(self, module_of(self));
}

kiln_ir_op *kiln_ir_symbol(const kiln_ir *ir, const char *name) {
    ENTER(NULL);
    const Attr *wanted = string_attr(self->context, text_of(given_string(self, name, "the name")));
    FOR_EACH_OP (op, body_of(module_of(self), 0))
        if (op_attr(op, "sym_name") == wanted)
            return op_handle(self, op);
    return NULL;
}

kiln_ir_ops kiln_ir_walk(const kiln_ir *ir, kiln_ir_op *root, const char *name) {
    ENTER((kiln_ir_ops){0});
    const Op *within = given_op(self, root);
    Pick pick;
    must(self, read_pick(self, name, &pick));
    OpList found = {0};
    WALK (op, within)
        if (picks(pick, op))
            PUSH(&self->hook->lists, &found, op);
    return op_handles(self, found);
}

/* A hook that may only read may be a part of verifying. */
static bool is_known_valid(kiln_ir *ir) {
    Status status = ir->hook->may_edit ? verify(ir->module) : STATUS_INVALID;
    must(ir, status == STATUS_NO_MEMORY ? status : STATUS_OK);
    clear_error(ir->context);
    return status == STATUS_OK;
}

const char *kiln_ir_print(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER("");
    const Op *printed = given_op(self, op);
    Buffer text = {.arena = &self->hook->lists};
    print_ir(&text, printed, (PrintOptions){.is_generic = !is_known_valid(self)});
    return buffer_text(&text).data;
}

bool kiln_ir_is_erased(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER(false);
    return given_op_even_if_erased(self, op)->is_erased;
}

const char *kiln_ir_name(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER("");
    return op_name(given_op(self, op));
}

kiln_ir_op *kiln_ir_parent(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER(NULL);
    return op_handle(self, parent_of(given_op(self, op)));
}

static kiln_ir_value *value_at(kiln_ir *ir, const Op *owner, const char *noun, Values values,
                               size_t index) {
    need_index(ir, op_name(owner), noun, index, values.count);
    return value_handle(ir, values.items[index]);
}

kiln_ir_value *kiln_ir_operand(const kiln_ir *ir, kiln_ir_op *op, size_t index) {
    ENTER(NULL);
    const Op *user = given_op(self, op);
    return value_at(self, user, "operand", user->operands, index);
}

kiln_ir_value *kiln_ir_result(const kiln_ir *ir, kiln_ir_op *op, size_t index) {
    ENTER(NULL);
    const Op *definer = given_op(self, op);
    return value_at(self, definer, "result", definer->results, index);
}

kiln_ir_values kiln_ir_operands(const kiln_ir *ir, kiln_ir_op *op, const char *group) {
    ENTER((kiln_ir_values){0});
    const Op *user = given_op(self, op);
    const Part *part = group ? find_part(user->info, text_of(group)) : NULL;
    if (group && (!part || part->kind != PART_OPERAND))
        REFUSE(self, "'%s' has no operands called '%s', but \"%s\"", op_name(user), group,
               user->info->def->operands ? user->info->def->operands : "");
    return value_handles(self, part ? operands(user, part->position) : user->operands);
}

kiln_ir_values kiln_ir_results(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER((kiln_ir_values){0});
    return value_handles(self, given_op(self, op)->results);
}

/* NULL if the op has none. */
static const Attr *segment_sizes(const Op *op) {
    IntList sizes = {0};
    for (size_t i = 0; op->segments && i < op->info->parts[PART_OPERAND].count; i++)
        PUSH(context_of(op)->scratch, &sizes, op->segments[i]);
    return op->segments ? dense_array_attr(int_type(context_of(op), 32), INTS_OF(sizes)) : NULL;
}

kiln_ir_attr *kiln_ir_attribute(const kiln_ir *ir, kiln_ir_op *op, const char *name) {
    ENTER(NULL);
    const Op *owner = given_op(self, op);
    const Attr *attr = op_attr(owner, given_string(self, name, "the name"));
    const Part *part = attr ? NULL : find_part(owner->info, text_of(name));
    if (part && part->kind == PART_ATTRIBUTE)
        attr = default_attr(owner->info, part);
    return attr_handle(self,
                       !attr && strcmp(name, SEGMENT_SIZES) == 0 ? segment_sizes(owner) : attr);
}

kiln_ir_attrs kiln_ir_attributes(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER((kiln_ir_attrs){0});
    const Op *owner = given_op(self, op);
    LIST(kiln_ir_named) all = {0};
    for (size_t i = 0; i < owner->attributes.count; i++) {
        NamedAttr named = owner->attributes.items[i];
        PUSH(&self->hook->lists, &all, (kiln_ir_named){named.name, attr_handle(self, named.value)});
    }
    if (owner->segments)
        PUSH(&self->hook->lists, &all,
             (kiln_ir_named){SEGMENT_SIZES, attr_handle(self, segment_sizes(owner))});
    return (kiln_ir_attrs){all.items, all.count};
}

kiln_ir_blocks kiln_ir_successors(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER((kiln_ir_blocks){0});
    const Op *branch = given_op(self, op);
    kiln_ir_block **items = NEW_ARRAY(&self->hook->lists, kiln_ir_block *, branch->successor_count);
    for (size_t i = 0; i < branch->successor_count; i++)
        items[i] = block_handle(self, branch->successors[i]);
    return (kiln_ir_blocks){items, branch->successor_count};
}

size_t kiln_ir_region_count(const kiln_ir *ir, kiln_ir_op *op) {
    ENTER(0);
    return given_op(self, op)->region_count;
}

kiln_ir_block *kiln_ir_block_at(const kiln_ir *ir, kiln_ir_op *op, size_t region, size_t index) {
    ENTER(NULL);
    const Block *block = given_region(self, op, region)->first;
    for (size_t i = 0; block && i < index; i++)
        block = block->next;
    return block_handle(self, block);
}

kiln_ir_ops kiln_ir_block_ops(const kiln_ir *ir, kiln_ir_block *block) {
    ENTER((kiln_ir_ops){0});
    OpList ops = {0};
    FOR_EACH_OP (op, given_block(self, block))
        PUSH(&self->hook->lists, &ops, op);
    return op_handles(self, ops);
}

kiln_ir_value *kiln_ir_argument(const kiln_ir *ir, kiln_ir_block *block, size_t index) {
    ENTER(NULL);
    const Block *owner = given_block(self, block);
    return value_at(self, owner_of(owner), "block argument", arguments_of(owner), index);
}

kiln_ir_values kiln_ir_arguments(const kiln_ir *ir, kiln_ir_block *block) {
    ENTER((kiln_ir_values){0});
    return value_handles(self, arguments_of(given_block(self, block)));
}

kiln_ir_type *kiln_ir_type_of(const kiln_ir *ir, kiln_ir_value *value) {
    ENTER(NULL);
    return type_handle(self, type_of(given_value_even_if_doomed(self, value)));
}

kiln_ir_op *kiln_ir_definer(const kiln_ir *ir, kiln_ir_value *value, const char *name) {
    ENTER(NULL);
    const Op *op = given_value_even_if_doomed(self, value)->op;
    Pick pick;
    must(self, read_pick(self, name, &pick));
    return op && !op->is_erased && picks(pick, op) ? op_handle(self, op) : NULL;
}

kiln_ir_attr *kiln_ir_constant(const kiln_ir *ir, kiln_ir_value *value) {
    ENTER(NULL);
    const Op *op = given_value_even_if_doomed(self, value)->op;
    bool is_constant = op && !op->is_erased && has_trait(op, OP_CONSTANT);
    return is_constant ? attr_handle(self, op_attr(op, "value")) : NULL;
}

kiln_ir_ops kiln_ir_users(const kiln_ir *ir, kiln_ir_value *value) {
    ENTER((kiln_ir_ops){0});
    OpList users = {0};
    FOR_EACH_USE (use, given_value_even_if_doomed(self, value))
        PUSH(&self->hook->lists, &users, use->user);
    return op_handles(self, users);
}
