/* Builds stable sorts, for any frontend. Each takes arrays of rank 2, works on their rows in
 * parallel, and gives the positions of each row's elements in sorted order. */
#pragma once

#include "passes/legalize/arrays.h"

/* `precedes` takes two elements of each array in turn, and says whether the first goes before the
 * second. Whatever it says, the result is a permutation. */
Value *order_by_comparing(Builder *b, Values arrays, ScalarBody precedes);
/* In ascending order of a signed integer that `key` makes of each element. */
Value *order_by_key(Builder *b, Value *array, ScalarBody key, const Type *key_type);
/* The first `count` of that order. No row may be shorter. */
Value *least_by_key(Builder *b, Value *array, ScalarBody key, const Type *key_type, Mixed count);

/* The elements of each row at those positions. */
Value *take_along_rows(Builder *b, Value *array, Value *positions);
