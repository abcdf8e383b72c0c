/* Converts toy ops of known shapes to linalg. toy.print stays, since it is bound to a function. */
#include "toy.h"

#include <stdio.h>

static kiln_error *lower_constant(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_op *constant =
        KILN_BUILD(ir, "arith.constant", .attributes = kiln_ir_attributes(ir, op));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, constant));
    return NULL;
}

static kiln_ir_type *result_type(const kiln_ir *ir, kiln_ir_op *op) {
    return kiln_ir_type_of(ir, kiln_ir_result(ir, op, 0));
}

static kiln_ir_value *new_array(kiln_ir *ir, kiln_ir_type *type) {
    return KILN_BUILD_VALUE(ir, "tensor.empty", .results = KILN_TYPES(type));
}

/* A named linalg op of `op`'s operands, which are one or two, into `output`. */
static void replace_by_linalg(kiln_ir *ir, kiln_ir_op *op, const char *name,
                              kiln_ir_value *output) {
    kiln_ir_values inputs = kiln_ir_operands(ir, op, NULL);
    kiln_ir_value *operands[3] = {kiln_ir_operand(ir, op, 0), output, output};
    if (inputs.count == 2)
        operands[1] = inputs.items[1];
    kiln_ir_attr *groups = kiln_ir_parse_attr(ir, "array<i32: %zu, 1>", inputs.count);
    kiln_ir_op *lowered = KILN_BUILD(ir, name, .operands = {operands, inputs.count + 1},
                                     .results = KILN_TYPES(result_type(ir, op)),
                                     .attributes = KILN_ATTRS({"operandSegmentSizes", groups}));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, lowered));
}

static kiln_error *lower_elementwise(void *linalg_name, kiln_ir *ir, kiln_ir_op *op) {
    replace_by_linalg(ir, op, linalg_name, new_array(ir, result_type(ir, op)));
    return NULL;
}

static kiln_error *lower_dot(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_value *sums = KILN_BUILD_VALUE(
        ir, "arith.constant", .attributes = KILN_ATTRS({"value", zeros(ir, result_type(ir, op))}));
    replace_by_linalg(ir, op, "linalg.matmul", sums);
    return NULL;
}

static kiln_error *lower_transpose(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_value *x = kiln_ir_operand(ir, op, 0);
    char reversed[8 * KILN_MAX_RANK] = "";
    for (int d = shape_of(ir, x)->rank, length = 0; d-- > 0;)
        length += sprintf(reversed + length, "%c %d", length ? ',' : ':', d);
    kiln_ir_type *type = result_type(ir, op);
    kiln_ir_op *lowered =
        KILN_BUILD(ir, "linalg.transpose", .operands = KILN_VALUES(x, new_array(ir, type)),
                   .results = KILN_TYPES(type),
                   .attributes = KILN_ATTRS(
                       {"permutation", kiln_ir_parse_attr(ir, "array<i64%s>", reversed)}));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, lowered));
    return NULL;
}

#define ELEMENTWISE(root, linalg_name)                                                             \
    {sizeof(kiln_pattern), "lower_elementwise", root, lower_elementwise, linalg_name}

static const kiln_pattern patterns[] = {
    /* To arith. */
    PATTERN("toy.constant", lower_constant),
    /* To linalg. */
    ELEMENTWISE("toy.add", "linalg.add"),
    ELEMENTWISE("toy.minus", "linalg.sub"),
    ELEMENTWISE("toy.mul", "linalg.mul"),
    PATTERN("toy.dot", lower_dot),
    PATTERN("toy.transpose", lower_transpose),
};

static const kiln_target targets[] = {
    {sizeof(kiln_target), "toy", .legality = KILN_ILLEGAL},
    {sizeof(kiln_target), "toy.print", .legality = KILN_LEGAL},
};

kiln_error *toy_lower(void *user, kiln_ir *ir) {
    (void)user;
    return kiln_ir_convert(ir, &(kiln_conversion){sizeof(kiln_conversion), targets, COUNT(targets),
                                                  patterns, COUNT(patterns), .is_partial = true});
}
