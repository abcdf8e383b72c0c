/* Inlines every call, infers every shape, and simplifies. The driver revisits the users of a value
 * whose type changes, so each pattern need only look at one op. */
#include "toy.h"

#include <string.h>

static kiln_error *inline_call(void *user, kiln_ir *ir, kiln_ir_op *call) {
    (void)user;
    if (strcmp(kiln_ir_name(ir, kiln_ir_parent(ir, call)), "toy.func") == 0)
        return kiln_ir_decline(ir, "it waits until its own function is inlined");
    const char *name = kiln_ir_describe_attr(ir, kiln_ir_attribute(ir, call, "callee"))->string;
    kiln_ir_op *function = kiln_ir_symbol(ir, name);
    if (!function || strcmp(kiln_ir_name(ir, function), "toy.func") != 0)
        return kiln_ir_fail(ir, call, "needs a function '%s', but there is none", name);
    kiln_ir_block *body = kiln_ir_block_at(ir, function, 0, 0);
    kiln_ir_values arguments = kiln_ir_operands(ir, call, NULL);
    size_t wanted = kiln_ir_arguments(ir, body).count;
    if (arguments.count != wanted)
        return kiln_ir_fail(ir, call, "gives '%s' %zu arguments, but it takes %zu", name,
                            arguments.count, wanted);
    kiln_ir_replace(ir, call, kiln_ir_copy_block(ir, body, arguments));
    return NULL;
}

/* NULL if the op is ready to have its shape inferred. */
static const char *obstacle(const kiln_ir *ir, kiln_ir_op *op) {
    if (shape_of(ir, kiln_ir_result(ir, op, 0))->rank != KILN_UNRANKED)
        return "its shape is known";
    kiln_ir_values operands = kiln_ir_operands(ir, op, NULL);
    for (size_t i = 0; i < operands.count; i++)
        if (shape_of(ir, operands.items[i])->rank == KILN_UNRANKED)
            return "an operand's shape is not known yet";
    return NULL;
}

static kiln_error *infer_same_shape(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    if (obstacle(ir, op))
        return kiln_ir_decline(ir, "%s", obstacle(ir, op));
    kiln_ir_values operands = kiln_ir_operands(ir, op, NULL);
    kiln_ir_value *first = operands.items[0], *last = operands.items[operands.count - 1];
    if (kiln_ir_type_of(ir, first) != kiln_ir_type_of(ir, last))
        return kiln_ir_fail(ir, op, "needs arrays of one shape, but gets %s and %s",
                            shape_of(ir, first)->text, shape_of(ir, last)->text);
    kiln_ir_set_type(ir, kiln_ir_result(ir, op, 0), kiln_ir_type_of(ir, first));
    return NULL;
}

static kiln_error *infer_transpose(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    if (obstacle(ir, op))
        return kiln_ir_decline(ir, "%s", obstacle(ir, op));
    const kiln_ir_type_info *x = shape_of(ir, kiln_ir_operand(ir, op, 0));
    int64_t sizes[KILN_MAX_RANK];
    for (int d = 0; d < x->rank; d++)
        sizes[d] = x->sizes[x->rank - 1 - d];
    kiln_ir_set_type(ir, kiln_ir_result(ir, op, 0), array_type(ir, x->rank, sizes));
    return NULL;
}

static kiln_error *infer_dot(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    if (obstacle(ir, op))
        return kiln_ir_decline(ir, "%s", obstacle(ir, op));
    const kiln_ir_type_info *x = shape_of(ir, kiln_ir_operand(ir, op, 0));
    const kiln_ir_type_info *y = shape_of(ir, kiln_ir_operand(ir, op, 1));
    if (x->rank != 2 || y->rank != 2 || x->sizes[1] != y->sizes[0])
        return kiln_ir_fail(ir, op, "needs an MxK and a KxN array, but gets %s and %s", x->text,
                            y->text);
    kiln_ir_set_type(ir, kiln_ir_result(ir, op, 0),
                     array_type(ir, 2, (int64_t[]){x->sizes[0], y->sizes[1]}));
    return NULL;
}

static const kiln_pattern patterns[] = {
    /* Calls. */
    PATTERN("toy.call", inline_call),
    /* Shapes. */
    PATTERN("toy.add", infer_same_shape),
    PATTERN("toy.minus", infer_same_shape),
    PATTERN("toy.mul", infer_same_shape),
    PATTERN("toy.dot", infer_dot),
    PATTERN("toy.transpose", infer_transpose),
};

kiln_error *toy_specialize(void *user, kiln_ir *ir) {
    (void)user;
    kiln_error *error = kiln_ir_rewrite(ir, patterns, COUNT(patterns));
    if (error)
        return error;
    kiln_ir_ops functions = kiln_ir_walk(ir, kiln_ir_module(ir), "toy.func");
    for (size_t i = 0; i < functions.count; i++)
        kiln_ir_erase(ir, functions.items[i]);
    error = kiln_ir_run_pass(ir, "cse");
    return error ? error : kiln_ir_run_pass(ir, "canonicalize");
}
