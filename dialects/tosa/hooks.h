/* What the rows of TOSA call on. */
#pragma once

#include "dialects/core/text/syntax.h"
#include "dialects/core/verify/sizes.h"
#include "dialects/tosa/tosa.h"

/* types.c */
extern const Rule tosa_rules[];
/* Of a tensor or a scalar, as it is stored. */
static inline const Type *held_element(const Type *type) { return element_of(held_type(type)); }
/* `what` is "a result" or the like. */
Status verify_held_element(const Op *op, const char *what, const Type *given, const Type *wanted);

/* syntax.c */
Status parse_tosa_op(Parser *parser, OpState *state);
Status parse_tosa_if(Parser *parser, OpState *state);
Status parse_tosa_while(Parser *parser, OpState *state);
Status parse_tosa_variable(Parser *parser, OpState *state);
void print_tosa_if(Printer *printer, const Op *op);
void print_tosa_while(Printer *printer, const Op *op);
void print_tosa_variable(Printer *printer, const Op *op);
bool tosa_needs_generic_form(const Op *op);

/* verify.c. An inference checks an op whose operands are ranked. `shape` starts as that of the
 * first operand, and ends as that of the results. */
typedef Status Infer(const Op *op, IntList *shape);
typedef struct Inference {
    Infer *infer;
} Inference;

Infer infer_argmax, infer_cast, infer_clamp, infer_comparison, infer_concat, infer_const,
    infer_convolution, infer_elementwise, infer_fft, infer_gather, infer_matmul, infer_mul,
    infer_negate, infer_pad, infer_pool, infer_reduction, infer_rescale, infer_reshape,
    infer_resize, infer_reverse, infer_select, infer_slice, infer_table, infer_tile,
    infer_transpose;
Status verify_tosa_op(const Op *op);

/* verify_control.c */
Status verify_tosa_apply_scale(const Op *op);
Status verify_tosa_shape_op(const Op *op);
Status verify_tosa_if(const Op *op);
Status verify_tosa_while(const Op *op);
Status verify_tosa_variable(const Op *op);
Status verify_tosa_variable_use(const Op *op);
