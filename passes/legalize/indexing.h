/* Builds gathers and scatters, for any frontend. No index that is read from an array can trap. */
#pragma once

#include "passes/legalize/arrays.h"

/* How an array of indices names slices of a table, and how those slices lie side by side in
 * another array: a gather's result or a scatter's updates. */
typedef struct Indexing {
    Value *indices;
    bool is_unsigned;
    bool is_unique;    /* a scatter's promise that no two updates meet */
    size_t vector_dim; /* of the indices: along it lie one slice's; their rank if there is none */
    Ints indexed_dims; /* of the table: the one that each entry of such a vector is for */
    Ints table_batch_dims, index_batch_dims; /* these pair up, and run together */
    DimSet dropped;     /* of the table: those that slices lack, the batch dimensions too */
    DimSet window_dims; /* of the other array: those that run within a slice */
} Indexing;

/* The start nearest to `start` at which `length` elements fit in `size`. */
Value *clamp_start(Builder *b, Value *start, bool is_unsigned, Mixed size, Mixed length);

/* Moves each slice until it fits in the table. */
Value *build_gather(Builder *b, Value *table, const Indexing *indexing, const MixedList *slice);
/* Updates in the order of the indices, and skips each slice that does not fit. The kernel takes an
 * element of each table, then one of each update. */
Values build_scatter(Builder *b, Values tables, Values updates, const Indexing *indexing,
                     ScalarBody combine);
