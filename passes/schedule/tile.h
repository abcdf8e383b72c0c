/* Builds the values of a kernel's nodes for one register tile. A node that does not depend on the
 * lane loop stays a scalar, and one that does not depend on the rows is built once for all. */
#pragma once

#include "dialects/vector/shuffles.h"
#include "passes/schedule/plan.h"

typedef struct Tile {
    Builder *b;
    const Kernel *kernel;
    const Plan *plan;
    Point origin;     /* the indices outside the row loops */
    const Point *row; /* those in the row loops, for each row */
    int64_t rows, vectors;
    Mixed last_lanes; /* how many lanes of the last vector lie within the loop */
    Value **values;   /* by node, row and vector; NULL where not built yet */
} Tile;

/* A place in the tile. */
typedef struct Cell {
    int64_t row, vector;
} Cell;

#define FOR_EACH_CELL(cell, tile)                                                                  \
    for (Cell cell = {0, 0}; cell.row < (tile)->rows;                                              \
         cell.row += (cell.vector = (cell.vector + 1) % (tile)->vectors) == 0)

/* A tile that starts with the values of `outer`, and whose own do not show in it: for a region. */
Tile nested_tile(const Tile *outer);

Value **value_slot(const Tile *tile, const Node *node, Cell cell);
/* The elements in each of its values: 1 for a scalar. */
int64_t width_of(const Tile *tile, const Node *node);
static inline bool is_vector_node(const Tile *tile, const Node *node) {
    return width_of(tile, node) > 1;
}
const Type *type_in_tile(const Tile *tile, const Node *node);
/* The node's value, with its elements repeated until it is as wide as `like`. */
Value *value_like(const Tile *tile, const Node *node, const Node *like, Cell cell);
/* NULL unless some lanes of that vector lie outside the loop. */
Value *mask_of(const Tile *tile, Cell cell, int64_t width);

/* Builds the nodes of a phase, stores apart. Partial values and totals must have been set. */
void build_phase(const Tile *tile, Phase phase);
/* Builds those that are the same along the lanes and safe to compute early. */
void build_invariants(const Tile *tile);

/* tile_memory.c */
/* All of a buffer's memory as one row, so that any offset is an index. */
Value *flat_view(Builder *b, const Access *access);
Value *build_index(const Tile *tile, const Node *node, Cell cell);
/* Gives the buffer, to mark the slot as done. */
Value *build_prefetch(const Tile *tile, const Node *node, Cell cell);
/* Takes a load or a total, and may fill the slots of other rows. */
Value *build_load(const Tile *tile, const Node *node, Cell cell);
/* Takes a store or a total. The parts go side by side. */
void build_store(const Tile *tile, const Node *node, Cell cell, Values parts);

/* tile_reduce.c. Builds the whole tile. Where the reduction is cut into blocks, the two flags say
 * whether this is the first and the last; they are NULL otherwise. */
void build_tile(const Tile *tile, Value *is_first, Value *is_last);

/* Builds the tiles along the lane loop: whole ones, and then what is left; or the interior, and
 * then the borders. `carried` passes through `build`, which returns its next values. */
typedef Values (*TileBuilder)(const Tile *tile, Values carried, const void *data);
Values build_along_lanes(const Tile *tile, Values carried, TileBuilder build, const void *data);
