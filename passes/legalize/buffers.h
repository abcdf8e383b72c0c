/* What algorithms that work in place are written with: buffers, and loops that nest as C's do. */
#pragma once

#include "passes/legalize/arrays.h"
#include "passes/legalize/formulas.h"

/* One that kiln places and frees, as it does a tensor's. */
Value *new_buffer(Builder *b, const MixedList *sizes, const Type *element);
Value *buffer_to_read(Builder *b, Value *tensor);
Value *buffer_to_change(Builder *b, Value *tensor);
/* Nothing may write to the buffer afterwards. */
Value *finished_tensor(Builder *b, Value *buffer);

#define SIZES(...)                                                                                 \
    (&(MixedList){.items = {__VA_ARGS__}, .count = COUNT_OF(((Mixed[]){__VA_ARGS__}))})
#define LOAD(b, buffer, ...) memref_load(b, buffer, VALUES(__VA_ARGS__))
#define STORE(b, item, buffer, ...) memref_store(b, item, buffer, VALUES(__VA_ARGS__))

/* Gives `array` one leading dimension in place of all but its last `kept`. */
Value *flatten_batch(Builder *b, Value *array, size_t kept);
/* The reverse: the first dimension becomes all of the dimensions of `model` but its last `kept`. */
Value *restore_batch(Builder *b, Value *array, Value *model, size_t kept);
Value *swap_dims(Builder *b, Value *array, size_t first, size_t second);
Value *first_along(Builder *b, Value *array, size_t dim, int64_t count);
/* Traps unless a dimension of one array has the size of a dimension of another. */
void require_same_size(Builder *b, Value *x, size_t x_dim, Value *y, size_t y_dim);

/* Begins a linalg.generic that makes `count` arrays of one shape from `inputs` of that shape. */
Op *tabulate_begin(Builder *b, Values inputs, const MixedList *sizes, const Type *element,
                   size_t count);

/* Complex numbers with their parts apart, which is how vector code can take them: as scalars,
 * vectors, tensors or buffers. `im` is NULL for real numbers. */
typedef struct ComplexParts {
    Value *re, *im;
} ComplexParts;

/* The parts are at least f32. */
ComplexParts split_array(Builder *b, Value *array);
Value *join_arrays(Builder *b, ComplexParts parts);
ComplexParts product_of(Builder *b, ComplexParts x, ComplexParts y);

/* A loop in steps of 1. */
Loop count_begin(Builder *b, Value *first, Value *end, Values initial);
/* Ends one that carries a single value. */
static inline Value *count_end(Builder *b, Loop loop, Value *yielded) {
    return scf_for_end(b, loop, VALUES(yielded)).items[0];
}

/* Each builds the statement after it, once, as the body of a loop or a conditional. */
#define FOR_RANGE(b, i, first, end)                                                                \
    for (Value *i = count_begin(b, first, end, NO_VALUES).index; i; i = leave_body(b))
#define FOR_PARALLEL(b, i, count) for (Value *i = enter_parallel(b, count); i; i = leave_body(b))
#define ONLY_IF(b, condition) for (void *open = enter_if(b, condition); open; open = leave_body(b))

Value *enter_parallel(Builder *b, Value *count);
Op *enter_if(Builder *b, Value *condition);
/* Gives NULL. */
Value *leave_body(Builder *b);
