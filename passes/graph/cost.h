/* The graph's cost model. Times are in cycles, and are only ever compared with each other. */
#pragma once

#include "dialects/core/interfaces/cost.h"
#include "passes/graph/graph.h"

/* An extent, or what the model takes a dynamic one to be. */
int64_t likely_extent(int64_t extent);
double parallel_points(const Stage *stage);
static inline bool has_division_in(AffineMap map) {
    for (size_t i = 0; i < map.count; i++)
        if (has_division(map.results[i]))
            return true;
    return false;
}

/* Whether its reduction reads elements again from one parallel point to the next, on two sides, as
 * a product does. */
bool has_reuse_at_step(const Stage *stage);
/* Whether the load takes each element several times, as a broadcast or a window does. */
bool is_read_again(const Expr *load);
/* In elements, at the start of the loop; DYNAMIC if that is not known. */
int64_t stride_along(const Expr *load, size_t loop);
bool fills_vectors(const Stage *stage, size_t loop);
/* Whether a reduction reads a large array along no loop that would fill its vectors. */
bool wastes_lanes(const Expr *load);
/* Whether computing a result at each of its loads beats storing it. */
bool is_worth_inlining(const Target *target, const Producer *producer, const Array *result);
/* Whether computing each row of an op's result in the loop that reads it beats storing them all. */
bool is_worth_sinking(const Target *target, const Op *op, const Op *row);

/* For a group whose boxes have been inferred, with the arrays that were listed. */
double tile_bytes(const Arrays *arrays);
double group_cycles(const Target *target, const Group *group, const Arrays *arrays);
