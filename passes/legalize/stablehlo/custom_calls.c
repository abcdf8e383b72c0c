/* Custom calls: those that JAX uses as annotations and assertions, and those of host functions. */
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "passes/legalize/stablehlo/lowering.h"

static Text target_of(const Op *op) { return op_attr(op, "call_target_name")->text; }

static Values lower_annotation(Legalizer *l, const Op *op, Values in) {
    Context *context = l->b->context;
    if (op->results.count &&
        !types_equal(lowered_types(context, types_of(op->operands)), result_types_of(op)))
        op_unsupported(op,
                       "of '@%s' changes a type, which takes several devices, and kiln runs one",
                       target_of(op).data);
    return in;
}

/* In the message, {0} stands for the first operand after the condition, and so on. */
static Values lower_assertion(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    const Attr *message = op_attr(op, "error_message");
    bool is_valid = in.count == op->operands.count && in.count && is_bool(type_of(in.items[0])) &&
                    !op->results.count && attr_is(message, ATTR_STRING);
    for (size_t i = 1; i < in.count; i++)
        is_valid &= is_integer(type_of(in.items[i]));
    if (!is_valid) {
        op_error(op, "of '@%s' needs a condition, integers of rank 0 and an 'error_message'",
                 target_of(op).data);
        return NO_VALUES;
    }
    ValueList details = {0};
    for (size_t i = 1; i < in.count && details.count < MAX_TRAP_DETAILS; i++)
        PUSH(b->context->scratch, &details,
             to_index(b, in.items[i], is_unsigned(operand_element(op, i))));
    build_check(b, in.items[0], TRAP_SHAPE_MISMATCH, message->text.data, VALUES_OF(details));
    return NO_VALUES;
}

/* Host functions. One that is called with several shapes is declared with dynamic sizes. */

static const Type *call_type(const Op *op) {
    Context *context = context_of(op);
    Types inputs = boundary_types(context, types_of(op->operands));
    return function_type(context, inputs, boundary_types(context, types_of(op->results)));
}

static bool differ_only_in_sizes(Types a, Types b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i]->kind != b.items[i]->kind || a.items[i]->element != b.items[i]->element ||
            rank_of(a.items[i]) != rank_of(b.items[i]))
            return false;
    return a.count == b.count;
}

static Types join_sizes(Context *context, Types a, Types b) {
    if (!differ_only_in_sizes(a, b))
        return a;
    const Type **types = NEW_ARRAY(context->scratch, const Type *, a.count);
    for (size_t i = 0; i < a.count; i++) {
        int64_t shape[MAX_RANK];
        for (size_t d = 0; d < rank_of(a.items[i]); d++)
            shape[d] = size_of_dim(a.items[i], d) == size_of_dim(b.items[i], d)
                           ? size_of_dim(a.items[i], d)
                           : DYNAMIC;
        types[i] = with_shape(a.items[i], (Ints){shape, rank_of(a.items[i])});
    }
    return (Types){types, a.count};
}

static void declare_host_function(Legalizer *l, const Op *op, Op *table) {
    Context *context = l->b->context;
    Types inputs = call_type(op)->inputs, results = call_type(op)->results;
    WALK (other, table)
        if (op_is(other, STABLEHLO_CUSTOM_CALL) && text_equal(target_of(other), target_of(op))) {
            inputs = join_sizes(context, inputs, call_type(other)->inputs);
            results = join_sizes(context, results, call_type(other)->results);
        }
    Builder top = builder_at_end(context, body_of(table, 0), op->location);
    add_symbol(&l->symbols,
               func_func(&top, target_of(op), function_type(context, inputs, results), true));
}

static bool may_pass(Types given, Types taken) {
    bool fits = differ_only_in_sizes(given, taken);
    for (size_t i = 0; fits && i < given.count; i++)
        fits = shapes_compatible(given.items[i], taken.items[i]);
    return fits;
}

static Values lower_host_call(Legalizer *l, const Op *op, Values in) {
    Context *context = l->b->context;
    Op *table = ancestor_with(op, OP_SYMBOL_TABLE);
    if (!find_symbol(&l->symbols, table, target_of(op)))
        declare_host_function(l, op, table);
    const Op *callee = find_symbol(&l->symbols, table, target_of(op));
    const Type *type = call_type(op),
               *known = op_is(callee, FUNC_FUNC) ? signature_of(callee) : NULL;
    if (known && may_pass(type->inputs, boundary_types(context, known->inputs)) &&
        may_pass(type->results, boundary_types(context, known->results)))
        return legalize_call(l, op, symbol_attr(context, target_of(op)), in);
    op_error(op, "calls '@%s' as '%s', but elsewhere that is '%s'", target_of(op).data,
             type_text(type), known ? type_text(known) : op_name(callee));
    return NO_VALUES;
}

#define ANNOTATION(name) {STABLEHLO_CUSTOM_CALL, name, .many = lower_annotation}

const Legalization custom_call_lowerings[] = {
    ANNOTATION("Sharding"),
    ANNOTATION("SPMDFullToShardShape"),
    ANNOTATION("SPMDShardToFullShape"),
    ANNOTATION("LayoutConstraint"),
    ANNOTATION("annotate_device_placement"),
    ANNOTATION("xla.sdy.FuncResultSharding"),
    ANNOTATION("xla.sdy.ShardingGroup"),
    {STABLEHLO_CUSTOM_CALL, "shape_assertion", .many = lower_assertion},
    {STABLEHLO_CUSTOM_CALL, .many = lower_host_call},
    {0},
};
