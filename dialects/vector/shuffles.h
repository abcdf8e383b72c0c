/* Builders of shuffles that move elements between vectors and their lanes. */
#pragma once

#include "dialects/vector/vector.h"

/* `size` is a power of two. */
void transpose_square(Builder *b, Value **rows, int64_t size);
Value *pick_lanes(Builder *b, Value *run, int64_t first, int64_t count, int64_t stride);
Value *repeat_lanes(Builder *b, Value *vector, int64_t times);
/* The first lane of each row, then the second of each, and so on. */
Value *interleave(Builder *b, Values rows, int64_t lanes);
