/* Rewrites of one kernel that its plan calls for. */
#pragma once

#include "passes/schedule/plan.h"

/* narrow.c: sums products of small integers by a faster way than 32-bit multiplies. Changes both
 * the kernel and its plan, or neither. */
void speed_narrow_products(Builder *b, const Target *target, Kernel *kernel, Plan *plan);

/* stage.c: computes ahead, into scratch memory, what a tile's rows would otherwise convert or fetch
 * from afar for each tile of columns. */
void stage_row_operands(Builder *b, const Target *target, Kernel *kernel, const Plan *plan,
                        bool may_use_threads);

/* stage.c: where a product's results do not lie along its lanes, makes it store them to scratch
 * memory that does. `finishing` is then the kernel that takes them from there. */
bool stage_results(Builder *b, Kernel *kernel, const Plan *plan, Kernel *finishing);

/* split.c: where a long reduction has too few results to share out, builds tasks that each reduce a
 * fixed part of it, and leaves the kernel that combines them. False if it does not apply. */
bool split_reduction(Builder *b, const Target *target, Kernel *kernel, const Plan *plan);

/* weights.c: packs constant operands now, into new globals, and not in each call. */
void pack_constants(Builder *b, const Kernel *kernel, const Plan *plan);
bool is_known_constant(const Kernel *kernel, const Node *load);
