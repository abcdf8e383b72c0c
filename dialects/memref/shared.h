/* Row hooks and checks that the memref and tensor dialects have in common. */
#pragma once

#include "dialects/core/edit/rewriter.h"
#include "dialects/memref/memref.h"

#define SLICE_OPERANDS "offsets: index..., sizes: index..., strides: index..."
#define SLICE_ATTRIBUTES                                                                           \
    "static_offsets: i64-array, static_sizes: i64-array, static_strides: i64-array"
#define SLICE_SYNTAX                                                                               \
    " `` custom<DynamicIndexList>($offsets, $static_offsets)"                                      \
    " custom<DynamicIndexList>($sizes, $static_sizes)"                                             \
    " custom<DynamicIndexList>($strides, $static_strides) attr-dict "
#define CAST_SYNTAX "$source attr-dict `:` type($source) `to` type($dest)"
#define RESHAPE_SYNTAX "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
#define COLLAPSE_SYNTAX "$src $reassociation attr-dict `:` type($src) `into` type($result)"
#define EXPAND_SYNTAX                                                                              \
    "$src $reassociation `output_shape`"                                                           \
    " custom<DynamicIndexList>($output_shape, $static_output_shape)"                               \
    " attr-dict `:` type($src) `into` type($result)"

static inline const Type *source_type(const Op *op) { return type_of(op->operands.items[0]); }
static inline const Type *result_type(const Op *op) { return type_of(result_of(op)); }

/* shapes.c */
Status verify_index_count(const Op *op, const Type *array, Values indices);
Status verify_dynamic_sizes(const Op *op, const Type *type, Values sizes);
Status verify_same_element(const Op *op, const Type *a, const Type *b);
Status verify_same_shape(const Op *op, const Type *a, const Type *b);
Status verify_dim(const Op *op);
/* Of memref.reshape and tensor.reshape. */
Status verify_reshape(const Op *op);
Fold fold_rank(const Op *op);
Fold fold_array_cast(const Op *op);
/* No fold for a static DYNAMIC. */
Fold fold_to_size(Context *context, Mixed size);
/* The dimension that a dim op asks for; false unless it is a constant below a known rank. */
bool constant_dim(const Op *op, size_t *out);
/* A size of a new array of `type`. */
Mixed size_among(const Type *type, Values dynamic_sizes, size_t dim);
/* What `array` was cast from, if that cast cannot fail and keeps the rank known; else NULL. */
Value *before_relaxing_cast(const Value *array);
/* A memref.cast or tensor.cast. */
Value *cast_array(Builder *b, Value *array, const Type *type);
Match merge_casts(Rewriter *rw, Op *cast);
/* For an op whose first operand group is the dynamic sizes of its result. */
Match make_sizes_static(Rewriter *rw, Op *op);
/* For the operands of an op whose results do not depend on how much their types say. */
Match look_through_casts(Rewriter *rw, Op *op);

/* slice.c */
Status verify_mixed(const Op *op, const char *statics, size_t group, size_t wanted);
/* Checks the three lists, and that `part` is that slice of `whole`. */
Status verify_slice(const Op *op, const Type *whole, const Type *part);
/* Makes each constant static. False if there is none, or if the slice would not verify. */
bool make_slice_static(Slice *slice, const Type *whole);
bool covers_whole(const Slice *slice, const Value *whole);

/* reassociation.c */
Status verify_expansion(const Op *op);
Status verify_collapse(const Op *op);
/* `sizes` is NULL for a collapse. */
Value *build_reassociation(Builder *b, OpCode code, Value *source, const Reassociation *groups,
                           const MixedList *sizes, const Type *result);
Fold fold_reassociation(const Op *op);
/* Rewrites a dim of an expand_shape or a collapse_shape. */
Match size_reassociated(Rewriter *rw, Op *dim);

/* layout.c */
/* Whether nothing in the type rules out that each group is contiguous. */
bool may_collapse(const Type *memref, const Reassociation *groups);
/* Whether all that `given` says of its offset and strides holds for `wanted`. */
bool has_layout_of(const Type *given, const Type *wanted);
const Type *expanded_type(const Type *memref, const Reassociation *groups, Ints shape);
const Type *collapsed_type(const Type *memref, const Reassociation *groups);
const Type *transposed_type(const Type *memref, AffineMap permutation);
/* The results of memref.extract_strided_metadata, in scratch memory. */
Types metadata_types(const Type *memref);
