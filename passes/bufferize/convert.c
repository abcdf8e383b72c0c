/* Replaces each tensor by a buffer, which has the tensor's shape and whatever layout its maker
 * gives it. The analysis has made it safe for every op to work in place. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/effects.h"
#include "dialects/core/text/printer.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/layouts.h"

typedef struct Converter {
    Bufferizer z; /* for the op in hand; it is first, so that its callbacks can find the rest */
    Program *program;
    BufferPlan *plan;
    Layouts layouts;
    Map buffers; /* of tensors; one whose type has been changed where it stands is its own */
    Map globals;
    Map owned; /* the loop arguments that were tensors */
    Status status;
} Converter;

static Value *buffer_of(const Converter *c, const Value *tensor) {
    return map_get(&c->buffers, tensor);
}

/* What a Bufferizer lends to the rows. */

static void explain_copy(Bufferizer *z, const Value *tensor, const char *reason) {
    BufferPlan *plan = ((Converter *)z)->plan;
    if (plan->report)
        explain(plan, z->op, tensor, "%s %s", op_text(plan, z->op), reason);
}

static Value *fit(Bufferizer *z, const Value *tensor, const Type *type) {
    Value *buffer = map_get(z->buffers, tensor);
    Value *fitted = buffer_as(z->b, buffer, type, false, true);
    if (!fitted) {
        ((Converter *)z)->status =
            op_unsupported(z->op, "cannot make a buffer of type %s", type_text(type));
        return buffer;
    }
    if (underlying_buffer(fitted) != underlying_buffer(buffer))
        explain_copy(z, tensor, "needs it in another layout");
    return fitted;
}

static Value *make_dense(Bufferizer *z, const Value *tensor) {
    Value *buffer = map_get(z->buffers, tensor);
    if (is_ranked(type_of(buffer)))
        return fit(z, tensor, with_layout(type_of(buffer), NULL));
    if (!map_get(&((Converter *)z)->layouts.is_strided, tensor))
        return buffer;
    explain_copy(z, tensor, "needs it in another layout");
    return copy_of(z->b, buffer, true);
}

static const Type *buffer_type(Bufferizer *z, const Value *tensor) {
    return buffer_type_of(&((Converter *)z)->layouts, tensor);
}

/* An op that makes, views, reads or updates a tensor is replaced. */

static Value *convert_constant(Converter *c, Op *op) {
    Value *buffer = memref_get_global(c->z.b, global_for(c->program, &c->globals, op));
    if (!is_huge_splat(op))
        return buffer;
    Slice layout = {.offsets.count = 1,
                    .sizes = mixed_list(type_of(result_of(op))->shape, NO_VALUES)};
    layout.strides.count = layout.sizes.count;
    return memref_reinterpret_cast(c->z.b, buffer, &layout);
}

/* `made` stands for the op's one result, if it has one. */
static void replace_by(Bufferizer *z, Value *made) {
    Op *op = z->op;
    if (op->results.count && is_tensor(type_of(result_of(op))))
        set_buffer(z, result_of(op), made);
    else if (op->results.count)
        replace_uses(result_of(op), made);
    op_erase(op);
}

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

static void fit_operands(Bufferizer *z, size_t first, Types types) {
    for (size_t i = first; i < z->op->operands.count; i++)
        if (operand_buffer(z, i))
            set_operand(z->op, i, fit(z, z->op->operands.items[i], types.items[i - first]));
}

static void convert_call(Converter *c, Op *op) {
    const Function *callee = function_called_by(c->program, op);
    const Type *signature = callee ? signature_of(callee->op) : type_of(op->operands.items[0]);
    IntList tensors = {0};
    for (size_t i = 0; i < op->results.count; i++)
        if (is_tensor(type_of(op->results.items[i]))) {
            retype(c, op->results.items[i], signature->results.items[i]);
            PUSH(c->buffers.arena, &tensors, (int64_t)i);
        }
    fit_operands(&c->z, callee ? 0 : 1, signature->inputs);
    if (!callee && tensors.count)
        set_attr(op, TENSOR_RESULTS, i64_array_attr(context_of(op), INTS_OF(tensors)));
}

static void note_ownership(Converter *c, Op *loop) {
    bool owns_some = false, borrows_some = false;
    for (size_t i = 0; i < loop->results.count; i++) {
        Value *carried = carried_by(loop).items[i], *buffer = buffer_of(c, carried);
        if (buffer == carried)
            map_add(&c->owned, carried);
        owns_some |= buffer == carried;
        borrows_some |= !buffer && is_memref(type_of(carried));
    }
    if (owns_some && !borrows_some)
        set_attr(loop, OWNS_BUFFERS, unit_attr(context_of(loop)));
}

static void convert_control(Converter *c, Op *op) {
    for (size_t r = 0; r < op->region_count; r++)
        if (body_of(op, r))
            retype_joined(c, arguments_of(body_of(op, r)));
    if (is_sequential_loop(op))
        note_ownership(c, op);
    retype_joined(c, op->results);
    for (size_t i = 0; i < op->operands.count; i++)
        if (operand_buffer(&c->z, i)) {
            const Type *type = buffer_type_of(&c->layouts, targets_of(&op->uses[i]).items[0]);
            set_operand(op, i, fit(&c->z, op->operands.items[i], type));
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

static void convert_opaque(Converter *c, Op *op) {
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *buffer = operand_buffer(&c->z, i);
        const Type *type = type_of(op->operands.items[i]);
        if (!buffer)
            continue;
        if (is_memref(type))
            type = type->is_unranked ? unranked_type(TYPE_TENSOR, type->element)
                                     : tensor_type(type->shape, type->element);
        set_operand(op, i,
                    BUILD_VALUE(c->z.b, BUFFERIZATION_TO_TENSOR, .operands = VALUES(buffer),
                                .result_types = TYPES(type),
                                .attributes = NAMED({"restrict", unit_attr(context_of(op))})));
    }
    bridge_to_buffers(c, builder_after(op), op->results);
}

/* The walk. */

static bool touches_tensors(const Bufferizer *z) {
    for (size_t i = 0; i < z->op->operands.count; i++)
        if (operand_buffer(z, i))
            return true;
    return any_value_is(z->op->results, is_tensor);
}

static void convert_op(Converter *c, Op *op) {
    Bufferizer *z = &c->z;
    const Bufferizable *row = op->info->def->bufferize;
    *z->b = builder_for(op);
    z->is_done = map_get(&c->plan->is_done, op) != NULL;
    z->must_copy = map_get(&c->plan->snapshots, op) != NULL;
    if (map_get(&c->plan->is_opaque, op))
        convert_opaque(c, op);
    else if (is_call(op))
        convert_call(c, op);
    else if (has_trait(op, OP_RETURN))
        fit_operands(z, 0, signature_of(parent_of(op))->results);
    else if (view_kind(op) && map_get(&c->plan->same_as, result_of(op)))
        replace_by(z, buffer_of(c, map_get(&c->plan->same_as, result_of(op))));
    else if (op_is(op, ARITH_CONSTANT))
        replace_by(z, convert_constant(c, op));
    else if (row && row->replace)
        replace_by(z, row->replace(z));
    else if (row && row->adapt)
        row->adapt(z);
    else
        convert_control(c, op);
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
        Op *op = c->z.op = ops.items[i];
        if (op->block->arguments.count && map_add(&is_entered, op->block))
            enter_block(c, op->block);
        convert_function_values(op->results);
        if (!function->has_tensors || !touches_tensors(&c->z))
            continue;
        if (op->info->def->bufferize && op->info->def->bufferize->finish)
            PUSH(c->buffers.arena, &unfinished, op);
        convert_op(c, op);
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
    Map empty = {.arena = program->scratch};
    Converter c = {.program = program,
                   .plan = plan,
                   .layouts = infer_layouts(program, plan),
                   .buffers = empty,
                   .globals = empty,
                   .owned = empty};
    c.z = (Bufferizer){.b = &(Builder){0},
                       .buffers = &c.buffers,
                       .fit = fit,
                       .dense = make_dense,
                       .buffer_type = buffer_type,
                       .explain_copy = explain_copy};
    for (size_t i = 0; i < program->functions.count; i++)
        convert_signature(&c, program->functions.items[i]);
    for (size_t i = 0; i < program->functions.count && c.status == STATUS_OK; i++)
        convert_body(&c, program->functions.items[i]);
    return c.status;
}
