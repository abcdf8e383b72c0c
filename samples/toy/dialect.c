/* The toy dialect. Until its shape is inferred, an array has the type tensor<*xf64>. */
#include "toy.h"

#include <stdio.h>

static kiln_error *verify_arrays(void *user, const kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_values lists[] = {kiln_ir_operands(ir, op, NULL), kiln_ir_results(ir, op)};
    for (size_t list = 0; list < COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++) {
            const kiln_ir_type_info *type = shape_of(ir, lists[list].items[i]);
            if (type->element != kiln_ir_parse_type(ir, "f64"))
                return kiln_ir_fail(ir, op, "works on arrays of f64, not on '%s'", type->text);
            for (int d = 0; d < type->rank; d++)
                if (type->sizes[d] == KILN_DYNAMIC)
                    return kiln_ir_fail(ir, op, "needs all sizes or none, not '%s'", type->text);
        }
    return NULL;
}

/* A number or a vector is its own transpose. */
static kiln_error *fold_transpose(void *user, const kiln_ir *ir, kiln_ir_op *op,
                                  kiln_ir_value **value, kiln_ir_attr **constant) {
    (void)user, (void)constant;
    kiln_ir_value *x = kiln_ir_operand(ir, op, 0);
    const kiln_ir_type_info *shape = shape_of(ir, x);
    if ((shape->rank == 0 || shape->rank == 1) && shape == shape_of(ir, kiln_ir_result(ir, op, 0)))
        *value = x;
    return NULL;
}

static void print_elements(const kiln_value *array, const double *first, int dim) {
    if (dim == array->rank) {
        printf("%g", *first);
        return;
    }
    printf("[");
    for (int64_t i = 0; i < array->sizes[dim]; i++) {
        printf("%s", i ? ", " : "");
        print_elements(array, first + i * array->strides[dim], dim + 1);
    }
    printf("]");
}

static kiln_error *print_array(void *user, kiln_context *context, const kiln_value *arguments,
                               size_t argument_count, kiln_value *results, size_t result_count) {
    (void)user, (void)context, (void)argument_count, (void)results, (void)result_count;
    print_elements(&arguments[0], arguments[0].data, 0);
    printf("\n");
    return NULL;
}

#define ON_ARRAYS(parts)                                                                           \
    .traits = KILN_OP_PURE, .operands = parts, .results = "result: tensor",                        \
    .syntax = "operands attr-dict `:` functional-type(operands, results)", .verify = verify_arrays

static const kiln_op_def ops[] = {
    OP("toy.constant", .traits = KILN_OP_CONSTANT, .attributes = "value: elements",
       .results = "result: same(value)", .syntax = "attr-dict $value", .verify = verify_arrays),
    OP("toy.add", ON_ARRAYS("x: tensor, y: tensor")),
    OP("toy.minus", ON_ARRAYS("x: tensor, y: tensor")),
    OP("toy.mul", ON_ARRAYS("x: tensor, y: tensor")),
    OP("toy.dot", ON_ARRAYS("x: tensor, y: tensor")),
    OP("toy.transpose", ON_ARRAYS("x: tensor"), .fold = fold_transpose),
    OP("toy.print", .operands = "x: tensor", .syntax = "$x attr-dict `:` type($x)",
       .verify = verify_arrays, .callback = print_array, .signature = "(tensor<*xf64>) -> ()"),

    /* A function takes arrays of any shape, so it is only a model for the calls to copy. */
    OP("toy.func", .traits = KILN_OP_ISOLATED | KILN_OP_SINGLE_BLOCK,
       .attributes = "sym_name: symbol-name", .regions = "body", .parents = "builtin.module",
       .syntax = "$sym_name attr-dict-with-keyword $body"),
    OP("toy.return", .traits = KILN_OP_TERMINATOR, .operands = "x: tensor", .parents = "toy.func",
       .syntax = "$x attr-dict `:` type($x)"),
    OP("toy.call", .operands = "arguments: tensor...", .results = "result: tensor",
       .attributes = "callee: symbol",
       .syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type(operands, results)"),
};

/* transpose(transpose(x)) is x. */
static kiln_error *cancel_transposes(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_op *inner = kiln_ir_definer(ir, kiln_ir_operand(ir, op, 0), "toy.transpose");
    if (!inner)
        return kiln_ir_decline(ir, "its operand is not a transpose");
    kiln_ir_replace(ir, op, kiln_ir_operands(ir, inner, NULL));
    return NULL;
}

/* minus(x, x) is zeros. Toy says so even of infinities. */
static kiln_error *minus_self(void *user, kiln_ir *ir, kiln_ir_op *op) {
    (void)user;
    kiln_ir_value *x = kiln_ir_operand(ir, op, 0);
    if (x != kiln_ir_operand(ir, op, 1))
        return kiln_ir_decline(ir, "its operands differ");
    if (shape_of(ir, x)->rank == KILN_UNRANKED)
        return kiln_ir_decline(ir, "the shape is not known yet");
    kiln_ir_attr *value = zeros(ir, kiln_ir_type_of(ir, x));
    kiln_ir_op *constant =
        KILN_BUILD(ir, "toy.constant", .attributes = KILN_ATTRS({"value", value}));
    kiln_ir_replace(ir, op, kiln_ir_results(ir, constant));
    return NULL;
}

static const kiln_pattern canonicalizations[] = {
    PATTERN("toy.transpose", cancel_transposes),
    PATTERN("toy.minus", minus_self),
};

static const kiln_pass_def passes[] = {
    {sizeof(kiln_pass_def), "toy-specialize", KILN_AT_START, .run = toy_specialize},
    {sizeof(kiln_pass_def), "toy-lower", KILN_AT_START, .run = toy_lower},
};

kiln_error *kiln_plugin_init(kiln_engine *engine) {
    static const kiln_dialect_def toy = {
        .size = sizeof toy,
        .name = "toy",
        .version = "1",
        .depends = "arith linalg tensor",
        .ops = ops,
        .op_count = COUNT(ops),
        .canonicalizations = canonicalizations,
        .canonicalization_count = COUNT(canonicalizations),
        .passes = passes,
        .pass_count = COUNT(passes),
    };
    return kiln_define_dialect(engine, &toy);
}
