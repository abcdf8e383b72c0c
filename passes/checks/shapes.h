/* What the rules of check-shapes are written with. Each builds its checks before the op, and
 * nothing at all where static sizes agree. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "dialects/memref/slice.h"

typedef struct Shapes {
    Builder *b;
    Op *op;
    bool checks_indices;
} Shapes;

/* `format` makes a message in which each {} stands for the next of `details`. */
PRINTF_LIKE(5, 6)
void require_that(const Shapes *s, Value *holds, Trap trap, Values details, const char *format,
                  ...);
/* `whose` is as in "the source". */
void require_size(const Shapes *s, const char *whose, size_t dim, Mixed size, Mixed wanted);
void require_size_of(const Shapes *s, const char *whose, Value *array, size_t dim, Mixed wanted);
/* For a size that the op's result will have, which its type may state. */
void require_result_size(const Shapes *s, size_t dim, Mixed size);
void require_natural(const Shapes *s, const char *what, Mixed amount);
/* Either may be unranked. */
void require_same_shape(const Shapes *s, const char *whose, Value *array, Value *model);

/* Both take a tensor or memref, which may be unranked. */
Value *rank_value(Builder *b, Value *array);
Value *size_at(Builder *b, Value *array, Value *dim);

/* In shapes_of_views.c. */
Value *has_no_elements(Builder *b, const MixedList *sizes);
void check_cast(const Shapes *s);
void check_slice(const Shapes *s);
void check_insert_slice(const Shapes *s);
void check_reinterpret_cast(const Shapes *s);
void check_reshape(const Shapes *s);
void check_expand_shape(const Shapes *s);
void check_collapse_shape(const Shapes *s);
void check_byte_view(const Shapes *s);
void check_alignment(const Shapes *s);

/* In shapes_of_linalg.c. */
void check_structured(const Shapes *s);
void check_tiling(const Shapes *s);
