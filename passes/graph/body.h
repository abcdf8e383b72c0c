/* Builds one stage as a linalg.generic over its parallel loops. Its body reads its inputs with
 * tensor.extract, within an scf.if where they have a guard, and has its reduction as a nest of
 * scf.for. */
#pragma once

#include "passes/graph/graph.h"

/* A size or an offset, which uses no loop. */
Mixed build_size(const Graph *graph, Builder *b, const AffineExpr *size);

/* Computes the part of the stage's loops that starts at `origin` and has `sizes`, into one tensor
 * for each store. */
Values build_stage(Graph *graph, Builder *b, Stage *stage, const AffineExpr *const *origin,
                   const AffineExpr *const *sizes, Values destinations);
