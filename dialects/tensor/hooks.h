/* The hooks that the rows in tensor.c name. The bufferization dialect's use a few of them. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/memref/checks.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/rearrange.h"
#include "dialects/tensor/tensor.h"

/* verify.c */
Status verify_concat(const Op *op);
Status verify_empty(const Op *op);
Status verify_extract_slice(const Op *op);
Status verify_from_items(const Op *op);
Status verify_generate(const Op *op);
Status verify_insert_slice(const Op *op);
Status verify_pad(const Op *op);
Status verify_tensor_bitcast(const Op *op);
Status verify_tensor_cast(const Op *op);
Status verify_tensor_extract(const Op *op);
Status verify_tensor_gather(const Op *op);
Status verify_tensor_insert(const Op *op);
Status verify_tensor_scatter(const Op *op);
Status verify_tensor_splat(const Op *op);

/* bufferize.c */
Value *bufferize_cast(Bufferizer *z);
Value *bufferize_collapse(Bufferizer *z);
Value *bufferize_empty(Bufferizer *z);
Value *bufferize_expand(Bufferizer *z);
Value *bufferize_extract_slice(Bufferizer *z);
Value *bufferize_from_elements(Bufferizer *z);
Value *bufferize_insert(Bufferizer *z);
Value *bufferize_insert_slice(Bufferizer *z);
Value *bufferize_query(Bufferizer *z);
Value *bufferize_reshape(Bufferizer *z);
/* `buffer`, cast to the shape that `tensor`'s type states. */
Value *cast_to_shape_of(Bufferizer *z, Value *buffer, const Value *tensor);

/* checks.c */
void check_concat(const ShapeCheck *s);
void check_insert_slice(const ShapeCheck *s);
void check_new_tensor(const ShapeCheck *s);
void check_pad(const ShapeCheck *s);
void check_scatter(const ShapeCheck *s);

/* folds.c */
Fold fold_concat(const Op *op);
Fold fold_extract_slice(const Op *op);
Fold fold_from_items(const Op *op);
Fold fold_insert_slice(const Op *op);
Fold fold_pad(const Op *op);
Fold fold_tensor_dim(const Op *op);
Fold fold_tensor_extract(const Op *op);
Fold fold_tensor_splat(const Op *op);

/* rearrange.c */
bool rearrange_cast(const Op *op, Rearrangement *out);
bool rearrange_collapse(const Op *op, Rearrangement *out);
bool rearrange_concat(const Op *op, Rearrangement *out);
bool rearrange_expansion(const Op *op, Rearrangement *out);
bool rearrange_pad(const Op *op, Rearrangement *out);
bool rearrange_slice(const Op *op, Rearrangement *out);

/* patterns.c */
enum { TENSOR_PATTERN_COUNT = 17 };
extern const Pattern tensor_patterns[TENSOR_PATTERN_COUNT];
