/* Asks for memory before it is needed. The hardware does so too, but it stops at each 4 KB page and
 * cannot see past the kernel of a tile that is running. */
#pragma once

#include "passes/schedule/plan.h"

/* Runs ahead of each stream that the kernel reads or writes along its lanes, if the plan says so.
 */
void prefetch_streams(Builder *b, Kernel *kernel, const Plan *plan);

/* Where a tile reduces several long rows at once, takes them from equal parts of the row loop and
 * not side by side, so that each stream runs on from one tile into the next. */
void spread_rows(Builder *b, Kernel *kernel, Plan *plan);

/* For the kernels of one tile, if none is a product: makes the busiest fetch what the next tile
 * reads and writes, so that memory and arithmetic overlap. */
void prefetch_next_tile(const Op *tiles, Kernel *kernels, size_t count);
