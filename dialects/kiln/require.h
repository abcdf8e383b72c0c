/* What the rows' `check_shapes` hooks are written with. Each builds its checks before the op, and
 * nothing at all where static sizes agree. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "dialects/memref/slice.h"

typedef struct ShapeCheck {
    Builder *b;
    Op *op;
    bool checks_indices; /* as well as sizes */
} ShapeCheck;

/* `format` makes a message in which each {} stands for the next of `details`. */
PRINTF_LIKE(5, 6)
void require_that(const ShapeCheck *s, Value *holds, Trap trap, Values details, const char *format,
                  ...);
/* `whose` is as in "the source". */
void require_size(const ShapeCheck *s, const char *whose, size_t dim, Mixed size, Mixed wanted);
void require_size_of(const ShapeCheck *s, const char *whose, Value *array, size_t dim,
                     Mixed wanted);
/* For a size that the op's result will have, which its type may state. */
void require_result_size(const ShapeCheck *s, size_t dim, Mixed size);
void require_natural(const ShapeCheck *s, const char *what, Mixed amount);
/* Either may be unranked. */
void require_same_shape(const ShapeCheck *s, const char *whose, Value *array, Value *model);

/* Both take a tensor or memref, which may be unranked. */
Value *rank_value(Builder *b, Value *array);
Value *size_at(Builder *b, Value *array, Value *dim);

Value *has_no_elements(Builder *b, const MixedList *sizes);
