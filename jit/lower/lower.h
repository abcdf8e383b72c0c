/* What the lowering of each dialect to LLVM IR is written against.
 *
 *     index      i64                     f16, f32, f64   half, float, double
 *     iN         iN                      bf16            i16: its bits, so that LLVM never rounds
 * it complex    {T, T}                  vector          one flat, row-major <N x T>; rank 0 is <1 x
 * T> function   ptr                     memref          a Memref: separate scalars, never an
 * aggregate
 *
 * In memory, values are laid out as storage_size() says. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "jit/compile.h"

#include <llvm-c/Core.h>

typedef struct Lowering {
    Arena *arena;
    const CodeOptions *options; /* with the CPU */
    LLVMContextRef llvm;
    LLVMModuleRef module;
    LLVMBuilderRef builder; /* at the end of a block that has no terminator yet */
    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f32, f64, ptr;
    const Op *op;        /* that is being lowered: traps point at it */
    struct Unit *unit;   /* the state of the object being made */
    struct Frame *frame; /* and of the function */
} Lowering;

typedef struct Args {
    LLVMValueRef *items;
    size_t count;
} Args;

typedef struct Overloads {
    LLVMTypeRef *items;
    size_t count;
} Overloads;

#define ARGS(...) ((Args){(LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))})
#define NO_ARGS ((Args){0})
#define OVERLOADS(...)                                                                             \
    ((Overloads){(LLVMTypeRef[]){__VA_ARGS__}, COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))})
#define NO_OVERLOADS ((Overloads){0})

/* Each lowers one op of its dialect at the builder, and defines its results. The types of the op's
 * operands and results are known to have a machine form. */
Status lower_arith(Lowering *l, const Op *op);
Status lower_math(Lowering *l, const Op *op);
Status lower_complex(Lowering *l, const Op *op);
Status lower_complex_part(Lowering *l, const Op *op);
Status lower_ub(Lowering *l, const Op *op);
Status lower_vector(Lowering *l, const Op *op);
Status lower_byte_dot(Lowering *l, const Op *op);

/* What the binary arith op `code` gives. `element` is the scalar type of both values, which may be
 * vectors of any length; `fastmath` holds the bits of arith's attribute. */
LLVMValueRef emit_arith(Lowering *l, OpCode code, const Type *element, LLVMValueRef lhs,
                        LLVMValueRef rhs, uint32_t fastmath);

/* Refuses `l->op`, as op_unsupported does. */
PRINTF_LIKE(2, 3) Status cannot_lower(Lowering *l, const char *format, ...);

/* Types and values. None of these is for a memref. */

LLVMTypeRef lower_type(Lowering *l, const Type *type);
/* `element`, or a vector of it if `like` is a vector. */
LLVMTypeRef shaped_like(LLVMTypeRef like, LLVMTypeRef element);
LLVMValueRef lowered(Lowering *l, const Value *value);
/* By position among all of the op's operands, not by group. */
LLVMValueRef lowered_operand(Lowering *l, const Op *op, size_t position);
void define(Lowering *l, const Value *value, LLVMValueRef as);
/* Defines the op's one result, and returns STATUS_OK. */
Status define_result(Lowering *l, const Op *op, LLVMValueRef as);
/* Zeros, for a value of any type, a memref included. */
void define_zero(Lowering *l, const Value *value);
/* condition ? a : b, for values of any type, memrefs included. */
void define_select(Lowering *l, const Value *value, LLVMValueRef condition, const Value *a,
                   const Value *b);

/* An integer, a float, dense elements of a vector type, or a complex number's array of parts. */
LLVMValueRef lower_constant(Lowering *l, const Attr *attr, const Type *type);
LLVMValueRef const_i32(Lowering *l, int32_t value);
LLVMValueRef const_i64(Lowering *l, int64_t value);
/* Both splat if `type` is a vector. The integer is wrapped to the type's width. */
LLVMValueRef const_int(Lowering *l, LLVMTypeRef type, Int128 value);
LLVMValueRef const_float(Lowering *l, LLVMTypeRef type, double value);
LLVMValueRef emit_splat(Lowering *l, LLVMValueRef scalar, size_t lanes);
/* On i64, without wrapping. They fold 0 and 1. */
LLVMValueRef index_add(Lowering *l, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef index_mul(Lowering *l, LLVMValueRef a, LLVMValueRef b);

/* Calls */

LLVMTypeRef type_of_call(Lowering *l, LLVMTypeRef result, Args args);
/* call_intrinsic(l, "llvm.fma", OVERLOADS(type), ARGS(a, b, c)) */
LLVMValueRef call_intrinsic(Lowering *l, const char *name, Overloads overloads, Args args);
/* A function of libm's, which is taken to have no effects. */
LLVMValueRef call_libm(Lowering *l, const char *name, LLVMTypeRef result, Args args);
/* A routine of abi.h's. The context goes before `args`. */
LLVMValueRef call_runtime(Lowering *l, const char *name, LLVMTypeRef result, Args args);
/* The address of a constant copy, with a NUL after it. */
LLVMValueRef const_text(Lowering *l, Text text);

/* Control flow */

LLVMBasicBlockRef new_block(Lowering *l);
/* Each {} in the message stands for the next of `details`: at most MAX_TRAP_DETAILS integers. */
void trap_unless(Lowering *l, LLVMValueRef holds, Trap trap, const char *message, Args details);
/* Ends the builder's block. */
void emit_trap(Lowering *l, Trap trap, const char *message, Args details);

/* The code between the two runs for each i64 `index` in [0, count); `count` is positive. */
typedef struct Repeat {
    LLVMValueRef index, count;
    LLVMBasicBlockRef head;
} Repeat;

Repeat repeat_begin(Lowering *l, LLVMValueRef count);
void repeat_end(Lowering *l, Repeat repeat);

/* Memory */

/* All but the two pointers are i64, count elements, and are constants where the type is static. */
typedef struct Memref {
    const Type *type;
    LLVMValueRef owner, data, offset;
    LLVMValueRef rank;             /* if it is unranked, it has MAX_RANK sizes and strides */
    LLVMValueRef *sizes, *strides; /* the strides mean nothing if the layout is not strided */
} Memref;

const Memref *lowered_memref(Lowering *l, const Value *value);
/* A memref of `type` whose static parts are filled in, and whose other parts are NULL. */
Memref *new_memref(Lowering *l, const Type *type);
void define_memref(Lowering *l, const Value *value, const Memref *as);

/* With one index for each dimension, and for any layout. It may lie out of bounds. */
LLVMValueRef element_address(Lowering *l, const Memref *memref, const LLVMValueRef *indices);
LLVMValueRef address_of(Lowering *l, const Value *memref, Values indices);
/* `count` values of `type` past `address`. `count` may be a vector, which gives one of addresses.
 */
LLVMValueRef advance(Lowering *l, LLVMValueRef address, const Type *type, LLVMValueRef count);

/* One value of any type that has a storage_size(), aligned only as its scalars are. */
LLVMValueRef load_value(Lowering *l, const Type *type, LLVMValueRef address);
void store_value(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address);

/* For accesses that are built by hand. `element` is an integer, index or float type; the values are
 * scalars or vectors of it, which are widened in memory if it is an integer such as i1 or i24. */
LLVMTypeRef stored_type(Lowering *l, const Type *element);
LLVMValueRef to_stored(Lowering *l, const Type *element, LLVMValueRef value);
LLVMValueRef from_stored(Lowering *l, const Type *element, LLVMValueRef stored);
unsigned alignment_of(const Type *type);
/* Tells LLVM which memory a load, a store or a masked intrinsic cannot touch. Returns `access`. */
LLVMValueRef note_access(Lowering *l, LLVMValueRef access, const Value *memref);

/* A slot in the function's frame, aligned for `type`, which lasts to the end of `l->op`. */
LLVMValueRef stack_temporary(Lowering *l, LLVMTypeRef type);
