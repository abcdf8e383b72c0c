/* The entries that change what is there. They keep the IR safe to walk and to verify; whether it is
 * valid is the verifier's to say. */
#include "api/ir/cursor.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/reader.h"
#include "passes/generic/retype.h"

static Op *op_to_edit(kiln_ir *ir, kiln_ir_op *handle) {
    need_editing(ir);
    return given_op(ir, handle);
}

static void step_past(kiln_ir *ir, const Op *op) {
    if (ir->hook->cursor.before == op)
        ir->hook->cursor.before = op->next;
}

void kiln_ir_move(kiln_ir *ir, kiln_ir_op *op) {
    ENTER();
    Builder *cursor = cursor_of(self);
    Op *moved = given_op(self, op), *parent = parent_of(moved);
    if (op_contains(moved, owner_of(cursor->block)))
        REFUSE(self, "'%s' cannot move into itself", op_name(moved));
    need_room(self, moved, cursor->block->parent);
    count_edit(self);
    step_past(self, moved);
    op_insert(moved, cursor->block, cursor->before);
    Observer *observer = self->context->observer;
    if (observer && parent->block)
        observer->changed(observer, parent);
}

void kiln_ir_move_blocks(kiln_ir *ir, kiln_ir_op *from, size_t from_region, kiln_ir_op *to,
                         size_t to_region) {
    ENTER();
    need_editing(self);
    Region *source = given_region(self, from, from_region);
    Region *target = given_region(self, to, to_region);
    if (source->parent == self->module || target->parent == self->module)
        REFUSE(self, "the module keeps its one block");
    for (const Region *outer = target; outer;
         outer = outer->parent->block ? outer->parent->block->parent : NULL)
        if (outer == source)
            REFUSE(self, "a region cannot move into itself");
    need_depth(self, target, height_of(source->parent) - 1);
    count_edit(self);
    move_blocks(source, target);
}

static void need_no_uses_outside(kiln_ir *ir, const Op *op, Values values) {
    for (size_t i = 0; i < values.count; i++)
        FOR_EACH_USE (use, values.items[i]) {
            if (op_contains(op, use->user))
                continue;
            misuse(ir, "'%s' cannot go while '%s' uses a value of it", op_name(op),
                   op_name(use->user));
            must(ir, note_at(ir->context, use->user->location, "the user is here"));
        }
}

/* Leaves its own results to the caller. */
static void need_erasable(kiln_ir *ir, Op *op) {
    if (op == ir->module)
        REFUSE(ir, "the module cannot be erased");
    for (const Op *inner = op; inner; inner = walk_next(op, inner)) {
        if (inner != op)
            need_no_uses_outside(ir, op, inner->results);
        for (size_t i = 0; i < inner->region_count; i++)
            FOR_EACH_BLOCK (block, &inner->regions[i])
                need_no_uses_outside(ir, op, arguments_of(block));
    }
}

void kiln_ir_erase(kiln_ir *ir, kiln_ir_op *op) {
    ENTER();
    Op *erased = op_to_edit(self, op);
    need_erasable(self, erased);
    if (!self->hook->conversion)
        need_no_uses_outside(self, erased, erased->results);
    count_edit(self);
    step_past(self, erased);
    op_erase(erased);
}

/* A bridge goes right after the definition, so that it is before every use. */
static Value *fitted(kiln_ir *ir, Value *replacement, const Value *old) {
    if (!ir->hook->conversion || !is_used(old))
        return replacement;
    Builder b = replacement->op
                    ? builder_after(replacement->op)
                    : builder_at_start(ir->context, replacement->block, ir->hook->location);
    return bridge_to(&b, replacement, type_of(old));
}

void kiln_ir_replace(kiln_ir *ir, kiln_ir_op *op, kiln_ir_values replacements) {
    ENTER();
    Op *old = op_to_edit(self, op);
    Values values = given_values(self, replacements);
    if (values.count != old->results.count)
        REFUSE(self, "'%s' needs a replacement for each of its results: %zu, not %zu", op_name(old),
               old->results.count, values.count);
    need_erasable(self, old);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->op == old || is_defined_within(values.items[i], old))
            REFUSE(self, "replacement #%zu would be erased with '%s'", i, op_name(old));
    count_edit(self);
    ValueList fitting = {0};
    for (size_t i = 0; i < values.count; i++)
        PUSH(self->context->scratch, &fitting,
             fitted(self, values.items[i], old->results.items[i]));
    step_past(self, old);
    op_replace(old, VALUES_OF(fitting));
}

void kiln_ir_replace_uses(kiln_ir *ir, kiln_ir_value *value, kiln_ir_value *replacement) {
    ENTER();
    need_editing(self);
    Value *old = given_value_even_if_doomed(self, value), *by = given_value(self, replacement);
    self->context->host_edits += is_used(old) && old != by;
    replace_uses_except(old, fitted(self, by, old), by->op);
}

void kiln_ir_set_operand(kiln_ir *ir, kiln_ir_op *op, size_t index, kiln_ir_value *value) {
    ENTER();
    Op *user = op_to_edit(self, op);
    need_index(self, op_name(user), "operand", index, user->operands.count);
    Value *operand = given_value(self, value);
    if (user->operands.items[index] == operand)
        return;
    count_edit(self);
    set_operand(user, index, operand);
}

void kiln_ir_set_attribute(kiln_ir *ir, kiln_ir_op *op, const char *name, kiln_ir_attr *value) {
    ENTER();
    Op *owner = op_to_edit(self, op);
    if (!*given_string(self, name, "the name") || strcmp(name, SEGMENT_SIZES) == 0)
        REFUSE(self, "'%s' cannot be set", name);
    const Attr *attr = value ? given_attr(self, value) : NULL;
    if (op_attr(owner, name) == attr)
        return;
    count_edit(self);
    set_attr(owner, name, attr);
}

/* The function whose entry it is, if that has a type to keep in step; or NULL. */
static Op *function_entered_by(const Block *block) {
    Op *owner = owner_of(block);
    if (!owner || !has_trait(owner, OP_FUNCTION) || block != body_of(owner, 0))
        return NULL;
    const Attr *type = op_attr(owner, "function_type");
    return attr_is(type, ATTR_TYPE) && type->type->kind == TYPE_FUNCTION ? owner : NULL;
}

/* `erased` is the place of an argument that has gone, or SIZE_MAX. */
static void update_signature(const Block *block, size_t erased) {
    Op *function = function_entered_by(block);
    if (!function)
        return;
    Context *context = context_of(function);
    Types inputs = types_of(arguments_of(block));
    set_attr(function, "function_type",
             type_attr(function_type(context, inputs, signature_of(function)->results)));
    const Attr *old = op_attr(function, "arg_attrs");
    if (!attr_is(old, ATTR_ARRAY))
        return;
    AttrList kept = {0};
    for (size_t i = 0; kept.count < inputs.count; i++)
        if (i != erased)
            PUSH(context->scratch, &kept,
                 i < old->items.count ? old->items.items[i]
                                      : dictionary_attr(context, (NamedAttrs){0}));
    set_attr(function, "arg_attrs", array_attr(context, ATTRS_OF(kept)));
}

void kiln_ir_set_type(kiln_ir *ir, kiln_ir_value *value, kiln_ir_type *type) {
    ENTER();
    need_editing(self);
    Value *retyped = given_value(self, value);
    const Type *to = given_type(self, type);
    if (type_of(retyped) == to)
        return;
    count_edit(self);
    set_type(retyped, to);
    update_signature(retyped->block, SIZE_MAX);
}

kiln_ir_value *kiln_ir_add_argument(kiln_ir *ir, kiln_ir_block *block, kiln_ir_type *type) {
    ENTER(NULL);
    need_editing(self);
    Value *added = add_argument(given_block(self, block), given_type(self, type));
    count_edit(self);
    update_signature(added->block, SIZE_MAX);
    return value_handle(self, added);
}

void kiln_ir_erase_argument(kiln_ir *ir, kiln_ir_value *argument) {
    ENTER();
    need_editing(self);
    const Value *erased = given_value(self, argument);
    if (erased->op)
        REFUSE(self, "the value is a result of '%s', and no argument", op_name(erased->op));
    if (is_used(erased))
        REFUSE(self, "'%s' still uses the argument", op_name(erased->first_use->user));
    count_edit(self);
    erase_argument(erased->block, erased->index);
    update_signature(erased->block, erased->index);
}
