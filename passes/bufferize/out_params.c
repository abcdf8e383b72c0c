/* Has the callers of a function allocate what it returns, and pass that in as a last argument.
 *
 * On tensors, the argument is a writable one that stands for the tensor.empty, and the result
 * stays. On buffers, it stands for the allocation, and the result goes. A size must be something
 * that a caller can compute from the other arguments. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/effects.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/bufferize.h"
#include "passes/passes.h"

typedef struct Output {
    size_t position;
    const Type *type;
    Values sizes; /* the dynamic ones, in the callee */
    bool is_ours; /* not a buffer for the program to free */
} Output;

typedef struct OutParams {
    Op *function;
    Op *fence; /* the ops before it compute the sizes */
    LIST(Output) outputs;
    bool *is_dropped; /* by result */
} OutParams;

/* An assertion before the allocation may be there to catch a bad size. */
static bool expose_sizes(OutParams *signature, const Op *maker) {
    for (const Op *op = maker; maker->operands.count && op; op = op->previous)
        if (visible_effects(op) & EFFECT_OTHER)
            return false;
    return hoist_before(maker->operands, signature->fence, is_speculatable_scalar);
}

static Value *add_output(OutParams *signature, size_t position, const Type *type, const Op *maker) {
    Context *context = context_of(maker);
    Value *parameter = add_argument(body_of(signature->function, 0), type);
    Values sizes = values_join(context, maker->operands, NO_VALUES);
    bool is_ours = !op_is(maker, MEMREF_ALLOC) || is_temporary(maker);
    parameter->name = result_of(maker)->name;
    PUSH(context->scratch, &signature->outputs, (Output){position, type, sizes, is_ours});
    return parameter;
}

static Use *step_back(const Value *tensor) {
    const Op *op = tensor->op;
    return only_regroups(op) ? op->uses : earlier_version(tensor);
}

static void take_tensor(OutParams *signature, Use *use) {
    size_t position = use_index(use);
    while (step_back(used_value(use)))
        use = step_back(used_value(use));
    Op *empty = defined_as_empty(used_value(use));
    if (!empty || empty->block != signature->fence->block || !expose_sizes(signature, empty))
        return;
    Value *parameter = add_output(signature, position, type_of(result_of(empty)), empty);
    set_operand(use->user, use_index(use), parameter);
    if (!has_used_results(empty))
        op_erase(empty);
}

static void take_buffer(OutParams *signature, const Use *use) {
    Value *returned = used_value(use), *origin = before_reshapes(returned);
    Op *alloc = origin->op;
    if (!op_is(alloc, MEMREF_ALLOC) || alloc->block != signature->fence->block ||
        type_of(origin)->layout)
        return;
    const Type *own = type_of(origin), *type = type_of(returned);
    bool is_cast =
        returned == origin || (defined_by_view(returned, VIEW_CAST) &&
                               operand(returned->op, 0) == origin && is_relaxation(own, type));
    bool is_reshape = has_static_shape(type) && !type->layout && element_count(type) != DYNAMIC &&
                      element_count(type) == element_count(own);
    if ((!is_cast && !is_reshape) || !expose_sizes(signature, alloc))
        return;
    Value *parameter = add_output(signature, use_index(use), is_cast ? own : type, alloc);
    signature->is_dropped[use_index(use)] = true;
    /* The view keeps what is known of the sizes. */
    Builder b = builder_before(alloc);
    bool is_exact = is_cast && has_static_shape(own);
    op_replace(alloc, VALUES(is_exact ? parameter : dense_view_as(&b, parameter, alloc)));
}

static Values kept_of(const OutParams *signature, Values values) {
    ValueList kept = {0};
    for (size_t i = 0; i < values.count; i++)
        if (!signature->is_dropped[i])
            PUSH(context_of(signature->function)->scratch, &kept, values.items[i]);
    return VALUES_OF(kept);
}

static void change_function(const OutParams *signature, Op *exit) {
    Op *function = signature->function;
    Context *context = context_of(function);
    const Attr *argument_attrs = op_attr(function, "arg_attrs");
    const Attr *result_attrs = op_attr(function, "res_attrs");
    AttrList inputs = {0}, results = {0};
    for (size_t i = 0; i < signature_of(function)->inputs.count; i++)
        PUSH(context->scratch, &inputs,
             argument_attrs ? argument_attrs->items.items[i]
                            : dictionary_attr(context, (NamedAttrs){0}));
    for (size_t i = 0; i < signature->outputs.count; i++) {
        const Output *output = &signature->outputs.items[i];
        NamedAttr marks[] = {{WAS_TENSOR, unit_attr(context)},
                             {MAY_BE_WRITTEN, unit_attr(context)}};
        if (is_tensor(output->type))
            marks[0] = (NamedAttr){WRITABLE_ARGUMENT, bool_attr(context, true)};
        size_t count = is_tensor(output->type) ? 1 : output->is_ours ? COUNT_OF(marks) : 0;
        PUSH(context->scratch, &inputs, dictionary_attr(context, (NamedAttrs){marks, count}));
    }
    for (size_t i = 0; result_attrs && i < result_attrs->items.count; i++)
        if (!signature->is_dropped[i])
            PUSH(context->scratch, &results, result_attrs->items.items[i]);
    set_operands(exit, 0, kept_of(signature, exit->operands));
    set_attr(function, "arg_attrs", array_attr(context, ATTRS_OF(inputs)));
    set_attr(function, "res_attrs", results.count ? array_attr(context, ATTRS_OF(results)) : NULL);
    set_attr(function, "function_type",
             type_attr(function_type(context, types_of(arguments_of(body_of(function, 0))),
                                     types_of(exit->operands))));
}

static Value *build_output(Builder *b, const Output *output, const Map *mapping) {
    ValueList sizes = {0};
    for (size_t i = 0; i < output->sizes.count; i++)
        PUSH(b->context->scratch, &sizes, mapped(mapping, output->sizes.items[i]));
    if (is_tensor(output->type))
        return tensor_empty(b, output->type, VALUES_OF(sizes));
    return (output->is_ours ? temporary_buffer : memref_alloc)(b, output->type, VALUES_OF(sizes));
}

static void change_call(const OutParams *signature, Op *call) {
    Arena *scratch = context_of(call)->scratch;
    const Block *entry = signature->fence->block;
    Builder b = builder_before(call);
    Map mapping = {.arena = scratch};
    map_values(&mapping, values_slice(arguments_of(entry), 0, call->operands.count),
               call->operands);
    for (const Op *op = entry->first; op != signature->fence; op = op->next)
        build_clone(&b, op, &mapping);

    ValueList arguments = {0};
    Value **replacements = NEW_ARRAY(scratch, Value *, call->results.count);
    push_values(scratch, &arguments, call->operands);
    for (size_t i = 0; i < signature->outputs.count; i++) {
        size_t position = signature->outputs.items[i].position;
        Value *output = build_output(&b, &signature->outputs.items[i], &mapping);
        PUSH(scratch, &arguments, output);
        if (signature->is_dropped[position])
            replacements[position] =
                memref_cast(&b, output, type_of(call->results.items[position]));
    }
    Values kept = func_call(&b, signature->function, VALUES_OF(arguments))->results;
    for (size_t i = 0, next = 0; i < call->results.count; i++)
        if (!signature->is_dropped[i])
            replacements[i] = kept.items[next++];
    op_replace(call, (Values){replacements, call->results.count});
}

void pass_results_in(const Function *function, bool takes_only_tensors) {
    Op *op = function->op;
    OpList returns = ops_with(op, OP_RETURN);
    if (returns.count != 1 || function->is_address_taken || function->is_reentered)
        return;
    Op *exit = returns.items[0];
    Builder b = builder_at_start(context_of(op), body_of(op, 0), op->location);
    OutParams signature = {.function = op,
                           .fence = arith_index(&b, 0)->op,
                           .is_dropped = NEW_ARRAY(b.context->scratch, bool, exit->operands.count)};
    for (size_t i = 0; i < exit->operands.count; i++) {
        const Type *type = type_of(exit->operands.items[i]);
        if (is_tensor(type))
            take_tensor(&signature, &exit->uses[i]);
        else if (is_memref(type) && (!takes_only_tensors || result_attr(op, i, WAS_TENSOR)))
            take_buffer(&signature, &exit->uses[i]);
    }
    if (signature.outputs.count) {
        change_function(&signature, exit);
        for (size_t i = 0; i < function->calls.count; i++)
            change_call(&signature, function->calls.items[i]);
    }
    op_erase(signature.fence);
}

/* They are named by the positions of the results, which are about to change. */
static void forget_result_buffers(Op *function) {
    WALK (op, function)
        if (op_attr(op, RETURNED_AT))
            set_attr(op, RETURNED_AT, NULL);
    OpList allocs = collect_ops(function, RT_ALLOC_RESULT);
    for (size_t i = 0; i < allocs.count; i++) {
        Op *alloc = allocs.items[i];
        Builder b = builder_before(alloc);
        op_replace(alloc, VALUES(temporary_buffer(&b, type_of(result_of(alloc)), alloc->operands)));
    }
}

static Status results_to_out_params(UNUSED Pass *pass, Op *module) {
    Program program = program_of(module);
    for (size_t i = 0; i < program.functions.count; i++) {
        forget_result_buffers(program.functions.items[i]->op);
        pass_results_in(program.functions.items[i], false);
    }
    return STATUS_OK;
}

const PassDef results_to_out_params_pass = {
    .name = "results-to-out-params",
    .summary = "Has callers allocate the arrays that a function returns, and pass them in.",
    .on_module = results_to_out_params,
};
