/* The checks that the verifiers of StableHLO and CHLO are made of. Sizes agree if they are equal or
 * one is dynamic. A `what` names a part of the op in the error: "a result", "an update". */
#pragma once

#include "dialects/stablehlo/hooks.h"

static inline const Type *type_at(const Op *op, size_t group) { return operand(op, group)->type; }
static inline const Type *result_type(const Op *op) { return result_of(op)->type; }
static inline bool sizes_agree(int64_t a, int64_t b) {
    return a == b || a == DYNAMIC || b == DYNAMIC;
}
/* Of two sizes that agree, the static one if there is one. */
static inline int64_t known_size(int64_t a, int64_t b) { return a == DYNAMIC ? b : a; }

/* A bit for each dimension. */
typedef uint32_t DimMask;
static inline bool has_dim(DimMask mask, size_t dim) { return mask >> dim & 1; }

/* A copy of the sizes that are not in `dropped`, in scratch memory. */
IntList sizes_without(const Type *type, DimMask dropped);

Status verify_shape(const Op *op, const char *what, const Type *given, Ints wanted);
Status verify_element(const Op *op, const char *what, const Type *given, const Type *wanted);
/* Both, for tensors. Tuples agree member by member. */
Status verify_agree(const Op *op, const char *what, const Type *given, const Type *wanted);
/* `noun` is singular: "result". */
Status verify_all_agree(const Op *op, const char *noun, Types given, Types wanted);
/* The first result has that shape, and the elements of the first operand. */
Status verify_result(const Op *op, Ints wanted);
/* There is at least one of `values`, and all have one shape, which is `*out`. */
Status verify_one_shape(const Op *op, const char *what, Values values, IntList *out);

Status verify_length(const Op *op, const char *name, size_t given, size_t wanted);
/* A tensor that holds `wanted` sizes or positions. */
Status verify_shape_operand(const Op *op, size_t group, size_t wanted);
/* The numbers in such a tensor if it is a constant; else none. */
Ints constant_sizes(const Op *op, size_t group);
/* A tensor that holds the result's shape. */
Status verify_output_shape(const Op *op, size_t group);
Status verify_at_least(const Op *op, const char *name, Ints values, int64_t least);
/* Each is below `rank`, and is not in `*seen`, to which it is added. */
Status verify_dims(const Op *op, const char *name, Ints dims, size_t rank, DimMask *seen);
/* The same for the integer attribute of that name. */
Status verify_dim_attr(const Op *op, const char *name, size_t rank, size_t *out);
/* A size that the op computes is neither negative nor too large. */
Status verify_size(const Op *op, size_t dim, Int128 size);
/* Divides `*size`, which counts `what`, unless that leaves a remainder. */
Status divide_into_groups(const Op *op, const char *what, int64_t *size, int64_t groups);
/* Elements may be combined in a wider type of their kind, and floats in any float. */
Status verify_promotion(const Op *op, const Type *from, const Type *to);

/* The region is one block that takes `arguments`, and ends in a stablehlo.return of `returned`. */
Status verify_region(const Op *op, size_t region, Types arguments, Types returned);
/* The region combines two rank-0 tensors for each of `inputs`, into one. The op has a result for
 * each, with the region's element type, which may be wider than that of the input and the init. */
Status verify_reducer(const Op *op, size_t region, Values inputs, Values inits);
Status verify_result_shapes(const Op *op, Ints wanted);
/* tensor<element>, for the type of a tensor or of an element. */
static inline const Type *scalar_tensor(const Type *type) {
    return tensor_type((Ints){0}, element_of(type));
}

/* Checks the dimensions of a product, and gives the sizes of its batch, lhs and rhs dimensions. */
Status verify_dot_dims(const Op *op, DotDims dims, IntList *out);
/* The operands from that group on each hold a number for each dimension of the first, and the
 * result has its rank and elements. */
Status verify_run_time_sizes(const Op *op, size_t first_group);
/* Any `compare_type` suits the first operand's elements. */
Status verify_compare_type(const Op *op);
