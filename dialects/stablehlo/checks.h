/* The checks that the verifiers of StableHLO and CHLO are made of, beside those of sizes.h. */
#pragma once

#include "dialects/core/verify/sizes.h"
#include "dialects/stablehlo/hooks.h"

Status verify_element(const Op *op, const char *what, const Type *given, const Type *wanted);
/* Both, for tensors. Tuples agree member by member. */
Status verify_agree(const Op *op, const char *what, const Type *given, const Type *wanted);
/* `noun` is singular: "result". */
Status verify_all_agree(const Op *op, const char *noun, Types given, Types wanted);
/* The first result has that shape, and the elements of the first operand. */
Status verify_result(const Op *op, Ints wanted);
/* There is at least one of `values`, and all have one shape, which is `*out`. */
Status verify_one_shape(const Op *op, const char *what, Values values, IntList *out);

/* A tensor that holds `wanted` sizes or positions. */
Status verify_shape_operand(const Op *op, size_t group, size_t wanted);
/* The numbers in such a tensor if it is a constant; else none. */
Ints constant_sizes(const Op *op, size_t group);
/* A tensor that holds the result's shape. */
Status verify_output_shape(const Op *op, size_t group);
/* Divides `*size`, which counts `what`, unless that leaves a remainder. */
Status divide_into_groups(const Op *op, const char *what, int64_t *size, int64_t groups);
/* Elements may be combined in a wider type of their kind, and floats in any float. */
Status verify_promotion(const Op *op, const Type *from, const Type *to);

/* The region is one block that takes `arguments`, and ends in a stablehlo.return of `returned`. */
Status verify_region(const Op *op, size_t region, Types arguments, Types returned);
/* The region combines two rank-0 tensors for each of `inputs`, into one. The op has a result for
 * each, with the region's element type, which may be wider than that of the input and the init. */
Status verify_reducer(const Op *op, size_t region, Values inputs, Values inits);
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
