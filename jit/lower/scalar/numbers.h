/* What the lowerings of the scalar dialects share. Every value may be a scalar or a vector.
 *
 * Narrower floats are computed in f32, their working type, and rounded back after each op. */
#pragma once

#include "dialects/arith/evaluate.h"
#include "jit/lower/lower.h"

typedef LLVMValueRef (*BuildBinary)(LLVMBuilderRef, LLVMValueRef, LLVMValueRef, const char *);

/* 1 for a scalar. */
size_t count_lanes(LLVMTypeRef type);
LLVMTypeRef lane_type(LLVMTypeRef type);
/* What is in every lane of a constant; NULL for anything else. */
LLVMValueRef uniform_constant(LLVMValueRef value);

/* Integers of `width` bits, as many as `like` has lanes. */
LLVMTypeRef integers_like(Lowering *l, LLVMValueRef like, unsigned width);
LLVMValueRef int_like(Lowering *l, LLVMValueRef like, Int128 value);
/* The bits of a float, as an integer. */
LLVMValueRef bits_of(Lowering *l, LLVMValueRef value);
LLVMValueRef compare_to(Lowering *l, LLVMIntPredicate predicate, LLVMValueRef value, Int128 with);
LLVMValueRef choose(Lowering *l, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef any_lane(Lowering *l, LLVMValueRef conditions);
/* An intrinsic whose one overload is the type of its first argument. */
LLVMValueRef intrinsic(Lowering *l, const char *name, Args args);

static inline uint32_t fastmath_of(const Op *op) { return op_int(op, "fastmath", 0); }
/* Returns `value`, which must have just been built. */
LLVMValueRef with_fastmath(LLVMValueRef value, uint32_t fastmath);

/* From a float of type `element` to its working type, and to f64. */
LLVMValueRef to_working(Lowering *l, const Type *element, LLVMValueRef value);
LLVMValueRef to_f64(Lowering *l, const Type *element, LLVMValueRef value);
/* Of the two f32 around an f64, the one whose last bit is set: rounding that again, to a type with
 * fewer bits, gives what rounding the f64 would. An f32 is returned as it is. */
LLVMValueRef round_to_odd_f32(Lowering *l, LLVMValueRef value);
/* Defined in byte_floats.c. */
LLVMValueRef byte_float_to_f32(Lowering *l, FloatKind kind, LLVMValueRef value);
LLVMValueRef f32_to_byte_float(Lowering *l, FloatKind kind, Rounding mode, LLVMValueRef value);
/* From f32 or f64 to any float, rounding once, to nearest even. */
LLVMValueRef round_to(Lowering *l, const Type *element, LLVMValueRef value);

/* Computes a value of its first argument's type, each lane from the same lane of the arguments. */
typedef LLVMValueRef (*LaneWork)(Lowering *l, Args args, const void *data);

/* Does `work` in a loop on pieces of `lanes` lanes, or on scalars if that is 1. */
LLVMValueRef in_pieces(Lowering *l, size_t lanes, LaneWork work, Args args, const void *data);
/* Calls libm's function of that name, or its f32 form, on scalars. It is a LaneWork. */
LLVMValueRef call_libm_lane(Lowering *l, Args args, const void *name);
/* The same for each lane. */
LLVMValueRef libm_by_lane(Lowering *l, const char *name, Args args);

/* Defined in integers.c and floats.c; as emit_arith. */
LLVMValueRef emit_integer_binary(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs);
LLVMValueRef emit_integer_power(Lowering *l, LLVMValueRef base, LLVMValueRef exponent);
LLVMValueRef emit_float_binary(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs,
                               uint32_t fastmath);
LLVMValueRef emit_negation(Lowering *l, const Type *element, LLVMValueRef value);
/* `op` is a cast to a float, from a float or an integer. */
LLVMValueRef emit_cast_to_float(Lowering *l, const Op *op, LLVMValueRef value);
