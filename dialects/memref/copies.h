/* The buffers that stand for tensors, and copies of buffers. */
#pragma once

#include "dialects/memref/memref.h"

/* The memref with no layout that has an array's shape and elements. */
const Type *dense_memref(const Type *array);

bool is_temporary(const Op *op);
Value *temporary_buffer(Builder *b, const Type *type, Values dynamic_sizes);
Value *in_memory_space(Builder *b, Value *buffer, const Attr *memory_space);
/* A dense copy of a memref of any rank: a temporary, or else one for the program to free. */
Value *copy_of(Builder *b, Value *buffer, bool is_ours);
/* `buffer` as a `type` of its shape, by a cast if that is enough and `must_copy` is not set, else
 * by a copy. NULL if no buffer can be allocated with that layout. */
Value *buffer_as(Builder *b, Value *buffer, const Type *type, bool must_copy, bool is_ours);
