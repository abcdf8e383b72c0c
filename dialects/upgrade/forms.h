/* What the table of spellings calls on: hooks that read older custom forms, and rewrites.
 *
 * A rewrite sees IR that is not verified. It leaves alone what it does not recognise, for the
 * verifier to refuse, and it folds nothing. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/core/text/printer.h"
#include "dialects/core/text/upgrader.h"

extern const Foreign foreign_dialects[];

const Attr *upgrade_attr(const OpInfo *info, const Part *part, const Attr *attr);

/* Replaces `op` by an op of `code` with the same result types. */
void replace_by(Op *op, OpCode code, OpState state);
/* For a removed op, which no row describes. */
Status refuse_malformed(const Op *op);

/* attributes.c */
/* `detail` is "old=new". */
Status rename_attribute(Op *op, const char *detail);

/* structure.c */
Status upgrade_function(Op *op, const char *detail);
Status erase_terminator(Op *op, const char *detail);
Status merge_reductions(Op *op, const char *detail);

/* arrays.c */
Status parse_older_to_tensor(Parser *parser, OpState *state);
Status parse_older_to_buffer(Parser *parser, OpState *state);
Status parse_tensor_store(Parser *parser, OpState *state);
Status parse_tensor_copy(Parser *parser, OpState *state);
Status parse_init_tensor(Parser *parser, OpState *state);
Status parse_older_reshape(Parser *parser, OpState *state);
/* `detail` names the op that takes a tensor. */
Status move_to_tensor_dialect(Op *op, const char *detail);
Status add_output_shape(Op *op, const char *detail);
Status add_aligned_result(Op *op, const char *detail);
Status yield_to_tensor(Op *op, const char *detail);
Status make_writable(Op *op, const char *detail);

/* views.c */
Status state_exact_layout(Op *op, const char *detail);
Status complete_slice(Op *op, const char *detail);
Status relax_reinterpreted_type(Op *op, const char *detail);

/* dma.c */
Status parse_dma(Parser *parser, OpState *state);
Status copy_at_once(Op *op, const char *detail);
Status erase_wait(Op *op, const char *detail);

/* hlo.c */
Status parse_same_typed(Parser *parser, OpState *state);
Status parse_call_like(Parser *parser, OpState *state);
/* For an op that has no meaning in kiln; `detail` says why. */
Status refuse_op(Op *op, const char *detail);

/* linalg.c */
Status parse_operands_in_parens(Parser *parser, OpState *state);
Status parse_older_ins_and_outs(Parser *parser, OpState *state);
/* `detail` is a dictionary. */
Status add_attributes(Op *op, const char *detail);
Status upgrade_fill_or_copy(Op *op, const char *detail);
Status add_init_argument(Op *op, const char *detail);
Status replace_index_arguments(Op *op, const char *detail);
/* `detail` is the function that an absent `fun` stands for. */
Status generalize_elemwise(Op *op, const char *detail);

/* tosa.c */
Status upgrade_tosa_op(Op *op, const char *detail);
Status upgrade_fully_connected(Op *op, const char *detail);

/* vector.c */
Status parse_older_splat(Parser *parser, OpState *state);
Status parse_older_extract(Parser *parser, OpState *state);
Status parse_older_insert(Parser *parser, OpState *state);
Status parse_extractelement(Parser *parser, OpState *state);
Status parse_insertelement(Parser *parser, OpState *state);
Status parse_older_interleave(Parser *parser, OpState *state);
Status parse_older_reduction(Parser *parser, OpState *state);
Status upgrade_position(Op *op, const char *detail);
Status parse_matrix_op(Parser *parser, OpState *state);
Status upgrade_extractelement(Op *op, const char *detail);
Status upgrade_insertelement(Op *op, const char *detail);
Status upgrade_load_or_store(Op *op, const char *detail);
Status upgrade_transfer(Op *op, const char *detail);
Status add_accumulator(Op *op, const char *detail);
Status upgrade_flat_transpose(Op *op, const char *detail);
Status upgrade_matrix_multiply(Op *op, const char *detail);
