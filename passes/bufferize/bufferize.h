/* The steps of the `bufferize` pass, in order. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "dialects/memref/copies.h"
#include "passes/analysis/hoisting.h"
#include "passes/analysis/program.h"
#include "passes/bufferize/model.h"
#include "passes/pass.h"

/* The positions of the results of a func.call_indirect that were tensors. */
#define TENSOR_RESULTS "kiln.tensors"
/* Those of an op's results to which hold-buffers has added a reference. */
#define COUNTED_RESULTS "kiln.counted"

/* What the analysis has decided, beyond the copies that it has put in the IR. */
typedef struct BufferPlan {
    Map same_as;    /* a tensor to an earlier one of its type that has the very same buffer */
    Map is_done;    /* insertions whose source is already where it belongs */
    Map is_opaque;  /* ops that have no model, and keep their tensors */
    Map snapshots;  /* to_tensor ops that must copy */
    Buffer *report; /* NULL unless the copies are to be explained */
    LIST(struct Explanation) explanations;
    IntList line_starts; /* in the source, if there is to be a report */
} BufferPlan;

/* globals.c: ml_program becomes memref globals, read and written through bufferization ops. */
MUST_USE Status lower_ml_program(Pass *pass, Op *module);
/* Turns each vector constant that is a dense_resource into a read of a tensor constant, since its
 * bytes may be the host's and can only be reached through memory. */
void read_vector_resources(Op *module);
/* Its global holds one element, which is read with strides of 0. */
bool is_huge_splat(const Op *op);
/* A constant memref.global that holds the value of `constant`. `known` keeps those made so far. */
Op *global_for(Program *program, Map *known, Op *constant);

/* prepare.c: leaves fewer kinds of tensor op, and gives each writer of a cheap tensor its own. */
MUST_USE Status prepare(Pass *pass, Function *function);
/* Decides which to_buffer ops are read, which are written, and which hand over a copy for good. */
void classify_to_buffer(Program *program);

/* destinations.c: has a tensor computed where it will be inserted. */
void compute_in_destinations(Op *function);
void check_same_size(Builder *b, Mixed size, Mixed room);

/* analysis.c: adds the copies after which every op may work in place. */
void analyse(Program *program, BufferPlan *plan);
/* Whether a function that kiln did not analyse, or that a host calls, may write to a tensor. */
bool is_marked_writable(const Function *function, size_t parameter);

/* convert.c: replaces each tensor by a buffer. */
MUST_USE Status convert(Program *program, BufferPlan *plan);

/* clones.c: replaces bufferization.clone and dealloc by memref ops. */
MUST_USE Status lower_clones_and_deallocs(Op *function);

/* lifetimes.c: whether an op's result holds a reference that must be released. */
bool comes_with_reference(Symbols *symbols, const Value *result);

/* rotate.c: lets a loop write each turn's fresh buffer into one that it would have dropped.
 * `owned` holds the loop arguments that share their buffers with nothing. */
void rotate_buffers(Op *function, Symbols *symbols, const Map *owned);

/* boundary.c: adds a unit attribute to the chosen entries of `arg_attrs` or `res_attrs`. */
void mark_entries(Op *function, const char *list, const bool *is_chosen, size_t count,
                  const char *mark);
void mark_written_arguments(Program *program);
/* The buffer that `buffer` shows whole and in order, through casts and reshapes. */
Value *before_reshapes(Value *buffer);
/* A dense buffer, viewed with the sizes of an allocation of as many elements. */
Value *dense_view_as(Builder *b, Value *buffer, const Op *alloc);
/* Computes the results of a public function in the buffers that its caller supplies. */
void use_result_buffers(Program *program, Op *function);

/* out_params.c: has the callers of a function allocate its results. */
void pass_results_in(const Function *function, bool takes_only_tensors);

/* report.c: --explain-copies. */
PRINTF_LIKE(4, 5)
void explain(BufferPlan *plan, const Op *op, const Value *copied, const char *format, ...);
/* "%name", or words that stand for it. */
const char *value_text(const BufferPlan *plan, const Value *value);
/* "'name' at line 3". */
const char *op_text(const BufferPlan *plan, const Op *op);
void write_report(const Context *context, BufferPlan *plan);
