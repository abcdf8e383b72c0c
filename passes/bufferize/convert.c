/* Replaces the tensors of signatures, calls and control flow by buffers, and walks each function.
 * A tensor's buffer has the tensor's shape, and whatever layout its maker gives it. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/converter.h"

/* Control flow and calls keep their ops, and change their types. */

static void retype(Converter *c, Value *tensor, const Type *type) {
    const Value *same = map_get(&c->plan->same_as, tensor);
    set_type(tensor, type);
    map_put(&c->buffers, tensor, same ? buffer_of(c, same) : tensor);
}

static void retype_joined(Converter *c, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_tensor(type_of(values.items[i])))
            retype(c, values.items[i], buffer_type_of(&c->layouts, values.items[i]));
}

static void fit_operands(Converter *c, size_t first, Types types) {
    for (size_t i = first; i < c->op->operands.count; i++)
        if (buffer_at(c, i))
            set_operand(c->op, i, fit(c, c->op->operands.items[i], types.items[i - first]));
}

static void convert_call(Converter *c) {
    Op *op = c->op;
    const Function *callee = function_called_by(c->program, op);
    const Type *signature = callee ? signature_of(callee->op) : type_of(op->operands.items[0]);
    IntList tensors = {0};
    for (size_t i = 0; i < op->results.count; i++)
        if (is_tensor(type_of(op->results.items[i]))) {
            retype(c, op->results.items[i], signature->results.items[i]);
            PUSH(c->buffers.arena, &tensors, (int64_t)i);
        }
    fit_operands(c, callee ? 0 : 1, signature->inputs);
    if (!callee && tensors.count)
        set_attr(op, TENSOR_RESULTS, i64_array_attr(context_of(op), INTS_OF(tensors)));
}

static void note_ownership(Converter *c, Op *loop) {
    bool owns_some = false, borrows_some = false;
    for (size_t i = 0; i < loop->results.count; i++) {
        Value *carried = carried_by(loop).items[i], *buffer = buffer_of(c, carried);
        if (buffer == carried)
            map_put(&c->owned, carried, carried);
        owns_some |= buffer == carried;
        borrows_some |= !buffer && is_memref(type_of(carried));
    }
    if (owns_some && !borrows_some)
        set_attr(loop, OWNS_BUFFERS, unit_attr(context_of(loop)));
}

static void convert_control(Converter *c) {
    Op *op = c->op;
    for (size_t r = 0; r < op->region_count; r++)
        if (body_of(op, r))
            retype_joined(c, arguments_of(body_of(op, r)));
    if (is_sequential_loop(op))
        note_ownership(c, op);
    retype_joined(c, op->results);
    for (size_t i = 0; i < op->operands.count; i++)
        if (buffer_at(c, i)) {
            const Type *type = buffer_type_of(&c->layouts, targets_of(&op->uses[i]).items[0]);
            set_operand(op, i, fit(c, op->operands.items[i], type));
        }
}

/* An op with no model keeps its tensors, with bridges all round. */

static void bridge_to_buffers(Converter *c, Builder b, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_tensor(type_of(values.items[i])) && is_used(values.items[i]))
            map_put(&c->buffers, values.items[i],
                    BUILD_VALUE(&b, BUFFERIZATION_TO_BUFFER, .operands = VALUES(values.items[i]),
                                .result_types = TYPES(dense_buffer_type(type_of(values.items[i]))),
                                .attributes = NAMED({"read_only", unit_attr(b.context)})));
}

static void convert_opaque(Converter *c) {
    Op *op = c->op;
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *buffer = buffer_at(c, i);
        const Type *type = type_of(op->operands.items[i]);
        if (!buffer)
            continue;
        if (is_memref(type))
            type = type->is_unranked ? unranked_type(TYPE_TENSOR, type->element)
                                     : tensor_type(type->shape, type->element);
        set_operand(op, i,
                    BUILD_VALUE(&c->builder, BUFFERIZATION_TO_TENSOR, .operands = VALUES(buffer),
                                .result_types = TYPES(type),
                                .attributes = NAMED({"restrict", unit_attr(context_of(op))})));
    }
    bridge_to_buffers(c, builder_after(op), op->results);
}

/* The walk. */

static bool touches_tensors(const Converter *c) {
    for (size_t i = 0; i < c->op->operands.count; i++)
        if (buffer_at(c, i))
            return true;
    return any_tensor(c->op->results);
}

static void convert_op(Converter *c) {
    Op *op = c->op;
    if (map_get(&c->plan->is_opaque, op)) {
        convert_opaque(c);
        return;
    }
    if (is_call(op))
        convert_call(c);
    else if (has_trait(op, OP_RETURN))
        fit_operands(c, 0, signature_of(parent_of(op))->results);
    else if (!convert_data_op(c))
        convert_control(c);
}

static void convert_function_values(Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (type_of(values.items[i])->kind == TYPE_FUNCTION)
            set_type(values.items[i], dense_buffer_type(type_of(values.items[i])));
}

/* The arguments of an entry block are its op's concern, if that has a model. */
static void enter_block(Converter *c, Block *block) {
    Values arguments = arguments_of(block);
    convert_function_values(arguments);
    if (block != block->parent->first)
        retype_joined(c, arguments);
    else if (!shares_outputs(owner_of(block)))
        bridge_to_buffers(c, builder_before(block->first), arguments);
}

static void convert_body(Converter *c, const Function *function) {
    OpList ops = ops_in_order(function->op), unfinished = {0};
    Map is_entered = {.arena = c->buffers.arena};
    for (size_t i = 0; i < ops.count && c->status == STATUS_OK; i++) {
        Op *op = c->op = ops.items[i];
        if (op->block->arguments.count && !map_get(&is_entered, op->block)) {
            map_put(&is_entered, op->block, op);
            enter_block(c, op->block);
        }
        convert_function_values(op->results);
        if (!function->has_tensors || !touches_tensors(c))
            continue;
        if (op->info->def->bufferize && op->info->def->bufferize->finish)
            PUSH(c->buffers.arena, &unfinished, op);
        c->builder = builder_for(op);
        convert_op(c);
    }
    for (size_t i = 0; i < unfinished.count && c->status == STATUS_OK; i++)
        unfinished.items[i]->info->def->bufferize->finish(unfinished.items[i]);
    if (c->owned.count && c->status == STATUS_OK)
        rotate_buffers(function->op, &c->program->symbols, &c->owned);
    c->owned = (Map){.arena = c->buffers.arena};
}

/* `values` stand for the entries, and are absent in a declaration's arguments. */
static Types convert_entries(Converter *c, const Function *function, const char *list, Types types,
                             Values values) {
    Arena *arena = c->buffers.arena;
    TypeList converted = {0};
    bool *was_tensor = NEW_ARRAY(arena, bool, types.count);
    for (size_t i = 0; i < types.count; i++) {
        was_tensor[i] = is_tensor(types.items[i]);
        PUSH(arena, &converted,
             was_tensor[i] && is_flexible(function) ? buffer_type_of(&c->layouts, values.items[i])
                                                    : dense_buffer_type(types.items[i]));
    }
    mark_entries(function->op, list, was_tensor, types.count, WAS_TENSOR);
    return TYPES_OF(converted);
}

static void convert_signature(Converter *c, const Function *function) {
    Op *op = function->op;
    const Type *old = signature_of(op);
    Values arguments = is_declaration(op) ? NO_VALUES : arguments_of(body_of(op, 0));
    Types inputs = convert_entries(c, function, "arg_attrs", old->inputs, arguments);
    Types results = convert_entries(c, function, "res_attrs", old->results, function->results);
    set_attr(op, "function_type", type_attr(function_type(context_of(op), inputs, results)));
    for (size_t i = 0; i < inputs.count; i++) {
        if (!is_tensor(old->inputs.items[i]))
            continue;
        if (!is_declaration(op))
            retype(c, arguments.items[i], inputs.items[i]);
        else if (is_marked_writable(function, i))
            set_argument_attr(op, i, MAY_BE_WRITTEN, unit_attr(context_of(op)));
    }
}

Status convert(Program *program, BufferPlan *plan) {
    Map empty = {.arena = program->pass->scratch};
    Converter c = {.program = program,
                   .plan = plan,
                   .layouts = infer_layouts(program, plan),
                   .buffers = empty,
                   .globals = empty,
                   .owned = empty};
    for (size_t i = 0; i < program->functions.count; i++)
        convert_signature(&c, program->functions.items[i]);
    for (size_t i = 0; i < program->functions.count && c.status == STATUS_OK; i++)
        convert_body(&c, program->functions.items[i]);
    return c.status;
}
