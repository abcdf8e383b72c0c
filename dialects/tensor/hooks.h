/* The hooks that the rows in tensor.c name. */
#pragma once

#include "dialects/memref/shared.h"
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

/* folds.c */
Fold fold_concat(const Op *op);
Fold fold_extract_slice(const Op *op);
Fold fold_from_items(const Op *op);
Fold fold_insert_slice(const Op *op);
Fold fold_pad(const Op *op);
Fold fold_tensor_dim(const Op *op);
Fold fold_tensor_extract(const Op *op);
Fold fold_tensor_splat(const Op *op);

/* patterns.c */
enum { TENSOR_PATTERN_COUNT = 16 };
extern const Pattern tensor_patterns[TENSOR_PATTERN_COUNT];
