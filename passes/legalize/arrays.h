/* Builds the ops that make and rearrange arrays, for any frontend. An array of rank 0 may be given
 * and returned as a scalar. Sizes and offsets may be static or dynamic. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "passes/legalize/numbers.h"

/* Sizes. */

/* Static if `index` is any constant. */
Mixed mixed_from(Value *index);
/* A negative constant becomes dynamic, so that it traps and no type holds it. */
static inline Mixed as_size(Builder *b, Mixed size) {
    return size.constant >= 0 ? size : mixed_of(mixed_value(b, size));
}
/* `code` is ARITH_SUBI, MINSI, MAXSI or FLOORDIVSI. */
Mixed mixed_binary(Builder *b, OpCode code, Mixed lhs, Mixed rhs);
MixedList mixed_repeat(size_t count, int64_t value);
static inline MixedList static_list(Ints values) { return mixed_list(values, NO_VALUES); }
static inline void append_size(MixedList *list, Mixed size) { list->items[list->count++] = size; }
/* Builds constants for the static ones. */
Values mixed_values(Builder *b, const MixedList *list);
/* The size of `count` elements that lie `step` apart. */
Mixed dilated_size(Builder *b, Mixed count, Mixed step);
DimSet dim_set(Ints dims);

/* Scalars and short lists. Shapes are computed in short tensors of integers. Those are kept as
 * their elements, so that later passes see plain arithmetic. */

/* A list that outlives the caller. */
static inline Values one_value(Builder *b, Value *value) {
    return (Values){COPY_ARRAY(b->context->scratch, Value *, &value, 1), 1};
}
Value *as_tensor(Builder *b, Value *array);
/* The element of a tensor of rank 0; anything else as it is. */
Value *as_scalar(Builder *b, Value *array);
bool is_short_list(const Type *type);
/* Whether it is a scalar, or a short list whose elements are at hand. */
bool has_listed_elements(const Value *array);
/* All elements of an array of static shape, in row-major order. */
Values elements_of(Builder *b, Value *array);
Value *from_elements(Builder *b, Values elements, Ints shape);
/* The scalar that every element is known to be, or NULL. */
Value *splat_value(Builder *b, Value *array);

/* Loop nests. */

/* Begins a linalg.generic in which all inputs have one map and all outputs another. */
Op *uniform_nest_begin(Builder *b, Values inputs, AffineMap input_map, Values outputs,
                       AffineMap output_map, uint32_t reductions);

/* Builds scalars from the elements of arrays. */
typedef struct ScalarBody {
    Values (*build)(const void *data, Builder *b, Values elements);
    const void *data;
} ScalarBody;

/* Applies a kernel of one result to arrays of one shape, any of which may be a scalar instead. */
Value *map_elements(Builder *b, Values arrays, const Type *result_element, ScalarBody kernel);
Value *convert_array(Builder *b, Value *array, const Type *from_element, const Type *to_element);
/* Says more or less about the sizes of those that are tensors. */
Values cast_arrays(Builder *b, Values arrays, Types types);

/* Nested scf.for loops over all indices below some sizes. A size of 1 needs no loop. */
typedef struct Loops {
    size_t depth;
    Loop loops[MAX_RANK];
    Values indices, carried;
} Loops;

Loops loops_begin(Builder *b, const MixedList *sizes, Values initial);
Values loops_end(Builder *b, const Loops *loops, Values yielded);

/* Making and moving. */

/* Always a tensor. */
Value *fill_array(Builder *b, Value *scalar, const MixedList *sizes);
/* Dimension d of `array` becomes dimension dims[d] of the result. A static size of 1 is repeated.
 */
Value *broadcast_array(Builder *b, Value *array, Ints dims, const MixedList *sizes);
/* Dimension d of the result is dimension permutation[d] of `array`. */
Value *transpose_array(Builder *b, Value *array, Ints permutation);
Value *reverse_array(Builder *b, Value *array, DimSet dims);
Value *reshape_array(Builder *b, Value *array, const MixedList *sizes);
/* One dimension becomes two, and two become one. */
Value *split_dim(Builder *b, Value *array, size_t dim, Mixed outer, Mixed inner);
Value *merge_dims(Builder *b, Value *array, size_t first);
Value *slice_array(Builder *b, Value *array, const Slice *slice);
/* Takes all of the other dimensions. */
Value *slice_dim(Builder *b, Value *array, size_t dim, Mixed offset, Mixed size, Mixed stride);
Value *update_array(Builder *b, Value *array, Value *update, const MixedList *offsets);
Value *concatenate_arrays(Builder *b, Values arrays, size_t dim);

/* An edge may be negative, which crops. Elements end up `step` apart; a step other than 1 needs a
 * rank below MAX_RANK. */
typedef struct Padding {
    MixedList low, high, step;
} Padding;

Mixed padded_size(Builder *b, Mixed size, const Padding *padding, size_t dim);
Value *pad_array(Builder *b, Value *array, Value *filler, const Padding *padding);
