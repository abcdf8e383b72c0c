/* Toy: a small language of f64 arrays, built on kiln's public headers. docs/toy.md describes it. */
#pragma once

#include <kiln/ir.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Rows of the tables that kiln takes. */
#define OP(...) {.size = sizeof(kiln_op_def), .name = __VA_ARGS__}
#define PATTERN(root, function) {sizeof(kiln_pattern), #function, root, .rewrite = function}

/* parser.c: builds the program in the module. */
kiln_error *toy_parse(kiln_ir *ir, const char *path, const char *text);

/* The dialect's two passes, in specialize.c and lower.c. */
kiln_error *toy_specialize(void *user, kiln_ir *ir);
kiln_error *toy_lower(void *user, kiln_ir *ir);

static inline const kiln_ir_type_info *shape_of(const kiln_ir *ir, kiln_ir_value *value) {
    return kiln_ir_describe_type(ir, kiln_ir_type_of(ir, value));
}

static inline kiln_ir_type *array_type(const kiln_ir *ir, int rank, const int64_t *sizes) {
    return kiln_ir_shaped_type(ir, KILN_IR_TENSOR, kiln_ir_parse_type(ir, "f64"), rank, sizes);
}

static inline kiln_ir_attr *zeros(const kiln_ir *ir, kiln_ir_type *type) {
    return kiln_ir_data_attr(ir, type, &(double){0}, sizeof(double));
}
