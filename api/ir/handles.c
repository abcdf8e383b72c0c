/* A handle is the view's tag above a place in its table, counted from 1. So one that is made up, or
 * is left from a view that has gone, is never followed. */
#include "api/ir/handles.h"

typedef enum Kind { KIND_OP, KIND_BLOCK, KIND_VALUE, KIND_TYPE, KIND_ATTR } Kind;

static const char *const nouns[] = {"op", "block", "value", "type", "attribute"};

typedef struct Handled {
    void *object;
    Kind kind;
} Handled;

_Static_assert(sizeof(void *) == sizeof(uint64_t), "a handle has two halves of 32 bits");

static void *handle_of(kiln_ir *ir, const void *object, Kind kind) {
    void *handle = object ? map_get(&ir->handles, object) : NULL;
    if (handle || !object)
        return handle;
    PUSH(ir->context->arena, &ir->handled, (Handled){(void *)object, kind});
    handle = (void *)((uintptr_t)ir->tag << 32 | ir->handled.count);
    map_put(&ir->handles, object, handle);
    return handle;
}

kiln_ir_op *op_handle(kiln_ir *ir, const Op *op) { return handle_of(ir, op, KIND_OP); }

kiln_ir_block *block_handle(kiln_ir *ir, const Block *block) {
    return handle_of(ir, block, KIND_BLOCK);
}

kiln_ir_value *value_handle(kiln_ir *ir, const Value *value) {
    return handle_of(ir, value, KIND_VALUE);
}

kiln_ir_type *type_handle(kiln_ir *ir, const Type *type) { return handle_of(ir, type, KIND_TYPE); }

kiln_ir_attr *attr_handle(kiln_ir *ir, const Attr *attr) { return handle_of(ir, attr, KIND_ATTR); }

kiln_ir_ops op_handles(kiln_ir *ir, OpList ops) {
    kiln_ir_op **items = NEW_ARRAY(&ir->hook->lists, kiln_ir_op *, ops.count);
    for (size_t i = 0; i < ops.count; i++)
        items[i] = op_handle(ir, ops.items[i]);
    return (kiln_ir_ops){items, ops.count};
}

kiln_ir_values value_handles(kiln_ir *ir, Values values) {
    kiln_ir_value **items = NEW_ARRAY(&ir->hook->lists, kiln_ir_value *, values.count);
    for (size_t i = 0; i < values.count; i++)
        items[i] = value_handle(ir, values.items[i]);
    return (kiln_ir_values){items, values.count};
}

static Status find_object(kiln_ir *ir, const void *handle, Kind kind, void **out) {
    size_t index = (size_t)(uint32_t)(uintptr_t)handle - 1;
    *out = NULL;
    if (!handle)
        return misuse(ir, "the %s is NULL", nouns[kind]);
    if ((uintptr_t)handle >> 32 != ir->tag || index >= ir->handled.count)
        return misuse(ir, "the %s is not of this module", nouns[kind]);
    Handled handled = ir->handled.items[index];
    if (handled.kind != kind)
        return misuse(ir, "the %s is the handle of some %s", nouns[kind], nouns[handled.kind]);
    *out = handled.object;
    return STATUS_OK;
}

static void *given_object(kiln_ir *ir, const void *handle, Kind kind) {
    void *object;
    must(ir, find_object(ir, handle, kind, &object));
    return object;
}

static Status check_op(kiln_ir *ir, const Op *op, const char *part) {
    if (!op->is_erased)
        return STATUS_OK;
    misuse(ir, "%sthe '%s' that %s erased", part, op_name(op), eraser_of(op));
    return note_at(ir->context, op->location, "the erased op was here");
}

static Status check_block(kiln_ir *ir, const Block *block, const char *part) {
    return block->parent ? STATUS_OK : misuse(ir, "%sa block that was erased", part);
}

static Status check_value(kiln_ir *ir, const Value *value) {
    if (value->op)
        return check_op(ir, value->op, "the value is a result of ");
    TRY(check_block(ir, value->block, "the value is an argument of "));
    if (value->index >= value->block->arguments.count ||
        argument(value->block, value->index) != value)
        return misuse(ir, "the value is an argument that was erased");
    return STATUS_OK;
}

Status find_value(kiln_ir *ir, kiln_ir_value *handle, Value **out) {
    void *object;
    TRY(find_object(ir, handle, KIND_VALUE, &object));
    return check_value(ir, *out = object);
}

Status find_type(kiln_ir *ir, kiln_ir_type *handle, const Type **out) {
    void *object;
    Status status = find_object(ir, handle, KIND_TYPE, &object);
    *out = object;
    return status;
}

Status find_attr(kiln_ir *ir, kiln_ir_attr *handle, const Attr **out) {
    void *object;
    Status status = find_object(ir, handle, KIND_ATTR, &object);
    *out = object;
    return status;
}

Op *given_op_even_if_erased(kiln_ir *ir, kiln_ir_op *handle) {
    return given_object(ir, handle, KIND_OP);
}

Op *given_op(kiln_ir *ir, kiln_ir_op *handle) {
    Op *op = given_op_even_if_erased(ir, handle);
    must(ir, check_op(ir, op, "the op is "));
    return op;
}

Block *given_block(kiln_ir *ir, kiln_ir_block *handle) {
    Block *block = given_object(ir, handle, KIND_BLOCK);
    must(ir, check_block(ir, block, "this is "));
    return block;
}

Value *given_value(kiln_ir *ir, kiln_ir_value *handle) {
    Value *value = given_object(ir, handle, KIND_VALUE);
    must(ir, check_value(ir, value));
    return value;
}

Value *given_value_even_if_doomed(kiln_ir *ir, kiln_ir_value *handle) {
    Value *value = given_object(ir, handle, KIND_VALUE);
    bool is_doomed = ir->hook->conversion && value->op && !value->op->was_undone;
    return is_doomed ? value : given_value(ir, handle);
}

const Type *given_type(kiln_ir *ir, kiln_ir_type *handle) {
    return given_object(ir, handle, KIND_TYPE);
}

const Attr *given_attr(kiln_ir *ir, kiln_ir_attr *handle) {
    return given_object(ir, handle, KIND_ATTR);
}

Values given_values(kiln_ir *ir, kiln_ir_values handles) {
    need_items(ir, (const void *)handles.items, handles.count);
    ValueList values = {0};
    for (size_t i = 0; i < handles.count; i++)
        PUSH(ir->context->scratch, &values, given_value(ir, handles.items[i]));
    return VALUES_OF(values);
}

Types given_types(kiln_ir *ir, kiln_ir_types handles) {
    need_items(ir, (const void *)handles.items, handles.count);
    TypeList types = {0};
    for (size_t i = 0; i < handles.count; i++)
        PUSH(ir->context->scratch, &types, given_type(ir, handles.items[i]));
    return TYPES_OF(types);
}

Region *given_region(kiln_ir *ir, kiln_ir_op *handle, size_t index) {
    Op *op = given_op(ir, handle);
    need_index(ir, op_name(op), "region", index, op->region_count);
    return &op->regions[index];
}

void need_index(kiln_ir *ir, const char *owner, const char *noun, size_t index, size_t count) {
    if (index >= count)
        REFUSE(ir, "there is no %s #%zu: '%s' has %zu", noun, index, owner, count);
}
