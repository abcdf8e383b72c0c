/* Checks of shapes and dimension numbers, for rows' `verify` hooks. Sizes agree if they are equal
 * or one is dynamic. A `what` names a part of the op in the error: "a result", "an update". */
#pragma once

#include "dialects/core/ir/ir.h"

static inline const Type *type_at(const Op *op, size_t group) { return operand(op, group)->type; }
static inline const Type *result_type(const Op *op) { return result_of(op)->type; }
static inline bool sizes_agree(int64_t a, int64_t b) {
    return a == b || a == DYNAMIC || b == DYNAMIC;
}
/* Of two sizes that agree, the static one if there is one. */
static inline int64_t known_size(int64_t a, int64_t b) { return a == DYNAMIC ? b : a; }

/* A copy of the sizes that are not in `dropped`, in scratch memory. */
IntList sizes_without(const Type *type, DimSet dropped);

Status verify_shape(const Op *op, const char *what, const Type *given, Ints wanted);
Status verify_result_shapes(const Op *op, Ints wanted);
Status verify_length(const Op *op, const char *name, size_t given, size_t wanted);
Status verify_at_least(const Op *op, const char *name, Ints values, int64_t least);
/* Each is below `rank`, and is not in `*seen`, to which it is added. */
Status verify_dims(const Op *op, const char *name, Ints dims, size_t rank, DimSet *seen);
/* The same for the integer attribute of that name. */
Status verify_dim_attr(const Op *op, const char *name, size_t rank, size_t *out);
/* A size that the op computes is neither negative nor too large. */
Status verify_size(const Op *op, size_t dim, Int128 size);
