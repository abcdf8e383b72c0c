/* Rewrites of one kernel that its plan calls for. */
#pragma once

#include "passes/schedule/ahead.h"
#include "passes/schedule/plan.h"

/* complex.c: takes complex numbers apart, if each op on them has a formula. */
void split_complex(Builder *b, Kernel *kernel);

/* narrow.c: sums products of small integers by a faster way than 32-bit multiplies. Changes both
 * the kernel and its plan, or neither. */
void speed_narrow_products(Builder *b, const Target *target, Kernel *kernel, Plan *plan);
bool sums_byte_products(const Kernel *kernel);
/* Speeding them may leave loads of words from buffers of bytes, whose accesses count in bytes so
 * that weights are still known for what they are. This makes such a node an ordinary load. */
void count_in_words(Builder *b, Node *load);

/* A range of the points of some loops, counted as one. */
typedef struct Rows {
    LoopSet loops;
    Mixed first, end;
} Rows;

/* stage.c: computes ahead, into scratch memory, what a tile's rows would otherwise convert or fetch
 * from afar for each tile of columns. What is large or dynamic is only marked `is_staged`. */
void stage_row_operands(Builder *b, const Target *target, Kernel *kernel, const Plan *plan,
                        bool may_use_threads);
/* Computes the marked nodes for those rows, and makes `block` load them. */
void stage_strip(Builder *b, const Target *target, Kernel *block, Rows rows);

/* stage.c: whether the results do not lie along the lanes, so that they are better put in scratch
 * memory, for a second kernel to finish. */
bool needs_finishing(const Kernel *kernel, const Plan *plan);
/* Makes the totals of those rows rest in scratch memory. */
void move_totals(Builder *b, Kernel *kernel, const Plan *plan, Rows rows, bool keeps_excess);
/* Makes the kernel store its totals where they rest, and returns the kernel that finishes them. */
Kernel split_off_finish(Kernel *kernel);
/* All three for the whole result. False if it needs no finishing, or is large or dynamic. */
bool stage_results(Builder *b, Kernel *kernel, const Plan *plan, Kernel *finishing);
/* Builds the kernel for those rows only. */
void build_for_rows(Builder *b, const Target *target, const Kernel *kernel, Rows rows);

/* split.c: where a long reduction has too few results to share out, builds tasks that each reduce a
 * fixed part of it, and leaves the kernel that combines them. False if it does not apply. */
bool split_reduction(Builder *b, const Target *target, Kernel *kernel, const Plan *plan);

/* weights.c: has the load function pack the operands that are known by then, and not in each call.
 */
void pack_constants(Builder *b, const Kernel *kernel, const Plan *plan);
