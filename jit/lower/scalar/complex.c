/* Lowers the complex dialect. What is more than a few instructions calls the runtime, in f64. */
#include "dialects/complex/functions.h"
#include "jit/lower/scalar/approximate/approximate.h"

typedef struct Pair {
    LLVMValueRef re, im;
} Pair;

static Pair parts_of(Lowering *l, const Op *op, size_t position) {
    LLVMValueRef value = lowered_operand(l, op, position);
    LLVMValueRef re = LLVMBuildExtractValue(l->builder, value, 0, "");
    return (Pair){re, LLVMBuildExtractValue(l->builder, value, 1, "")};
}

static LLVMValueRef join(Lowering *l, const Op *op, Pair parts) {
    LLVMValueRef value = LLVMGetPoison(lower_type(l, type_of(result_of(op))));
    value = LLVMBuildInsertValue(l->builder, value, parts.re, 0, "");
    return LLVMBuildInsertValue(l->builder, value, parts.im, 1, "");
}

static const Type *part_type(const Op *op) { return type_of(operand(op, 0))->element; }

static LLVMValueRef on_parts(Lowering *l, const Op *op, OpCode code, LLVMValueRef a,
                             LLVMValueRef b) {
    return emit_arith(l, code, part_type(op), a, b, fastmath_of(op));
}

static Pair add_or_multiply(Lowering *l, const Op *op) {
    Pair a = parts_of(l, op, BINARY_LHS), b = parts_of(l, op, BINARY_RHS);
    if (op->code != COMPLEX_MUL) {
        OpCode code = op->code == COMPLEX_ADD ? ARITH_ADDF : ARITH_SUBF;
        return (Pair){on_parts(l, op, code, a.re, b.re), on_parts(l, op, code, a.im, b.im)};
    }
    Pair by_re = {on_parts(l, op, ARITH_MULF, a.re, b.re), on_parts(l, op, ARITH_MULF, a.re, b.im)};
    Pair by_im = {on_parts(l, op, ARITH_MULF, a.im, b.im), on_parts(l, op, ARITH_MULF, a.im, b.re)};
    return (Pair){on_parts(l, op, ARITH_SUBF, by_re.re, by_im.re),
                  on_parts(l, op, ARITH_ADDF, by_re.im, by_im.im)};
}

static Pair flip_signs(Lowering *l, const Op *op) {
    Pair z = parts_of(l, op, 0);
    return (Pair){op->code == COMPLEX_NEG ? emit_negation(l, part_type(op), z.re) : z.re,
                  emit_negation(l, part_type(op), z.im)};
}

static LLVMValueRef equal_parts(Lowering *l, const Op *op, LLVMValueRef a, LLVMValueRef b) {
    a = to_working(l, part_type(op), a);
    return LLVMBuildFCmp(l->builder, LLVMRealOEQ, a, to_working(l, part_type(op), b), "");
}

static LLVMValueRef compare(Lowering *l, const Op *op) {
    Pair a = parts_of(l, op, BINARY_LHS), b = parts_of(l, op, BINARY_RHS);
    Pair equal = {equal_parts(l, op, a.re, b.re), equal_parts(l, op, a.im, b.im)};
    LLVMValueRef both =
        LLVMBuildFreeze(l->builder, LLVMBuildAnd(l->builder, equal.re, equal.im, ""), "");
    return op->code == COMPLEX_EQ ? both : LLVMBuildNot(l->builder, both, "");
}

/* Through a vector of the two parts, which has the order that they have in memory. */
static LLVMValueRef bitcast(Lowering *l, const Op *op) {
    LLVMBuilderRef b = l->builder;
    const Type *from = type_of(operand(op, 0)), *to = type_of(result_of(op));
    if (from == to)
        return lowered_operand(l, op, 0);
    LLVMTypeRef both = LLVMVectorType(lower_type(l, (is_complex(to) ? to : from)->element), 2);
    if (is_complex(to)) {
        LLVMValueRef lanes = LLVMBuildBitCast(b, lowered_operand(l, op, 0), both, "");
        return join(l, op,
                    (Pair){LLVMBuildExtractElement(b, lanes, const_i32(l, 0), ""),
                           LLVMBuildExtractElement(b, lanes, const_i32(l, 1), "")});
    }
    Pair z = parts_of(l, op, 0);
    LLVMValueRef lanes = LLVMBuildInsertElement(b, LLVMGetPoison(both), z.re, const_i32(l, 0), "");
    lanes = LLVMBuildInsertElement(b, lanes, z.im, const_i32(l, 1), "");
    return LLVMBuildBitCast(b, LLVMBuildFreeze(b, lanes, ""), lower_type(l, to), "");
}

static Pair operand_in_f64(Lowering *l, const Op *op, size_t position) {
    LLVMValueRef zero = const_float(l, l->f64, 0);
    if (!is_complex(type_of(operand(op, position))))
        return (Pair){LLVMBuildSIToFP(l->builder, lowered_operand(l, op, position), l->f64, ""),
                      zero};
    Pair z = parts_of(l, op, position);
    return (Pair){to_f64(l, part_type(op), z.re), to_f64(l, part_type(op), z.im)};
}

/* Takes the parts of one operand or of two. */
static Pair call_in_f64(Lowering *l, OpCode code, uint32_t width, Args parts) {
    LLVMBuilderRef b = l->builder;
    LLVMValueRef at[4], slot = stack_temporary(l, LLVMArrayType2(l->f64, COUNT_OF(at)));
    for (size_t i = 0; i < COUNT_OF(at); i++) {
        at[i] = LLVMBuildGEP2(b, l->f64, slot, ARGS(const_i64(l, i)).items, 1, "");
        LLVMBuildStore(b, i < parts.count ? parts.items[i] : const_float(l, l->f64, 0), at[i]);
    }
    call_runtime(l, "rt_complex", l->void_type,
                 ARGS(const_i32(l, complex_function_of(code)), const_i32(l, (int32_t)width), slot));
    LLVMValueRef re = LLVMBuildLoad2(b, l->f64, at[0], "");
    return (Pair){re, LLVMBuildLoad2(b, l->f64, at[1], "")};
}

static LLVMValueRef call_function(Lowering *l, const Op *op) {
    Pair a = operand_in_f64(l, op, BINARY_LHS);
    Pair b = op->operands.count > 1 ? operand_in_f64(l, op, BINARY_RHS) : a;
    Pair z = call_in_f64(l, op->code, part_type(op)->width, ARGS(a.re, a.im, b.re, b.im));
    z.re = round_to(l, part_type(op), z.re);
    if (!is_complex(type_of(result_of(op))))
        return z.re;
    return join(l, op, (Pair){z.re, round_to(l, part_type(op), z.im)});
}

static LLVMValueRef call_for_part(Lowering *l, Args parts, const void *data) {
    const ComplexPart *part = data;
    Pair z = call_in_f64(l, part->code, part->width, parts);
    return part->is_imaginary ? z.im : z.re;
}

Status lower_complex_part(Lowering *l, const Op *op) {
    const Type *element = result_element(op);
    ComplexPart part = {(OpCode)op_int(op, "function", 0), element->width,
                        op_int(op, "part", 0) != 0};
    Args args = {NEW_ARRAY(l->arena, LLVMValueRef, op->operands.count), op->operands.count};
    for (size_t i = 0; i < args.count; i++)
        args.items[i] = to_f64(l, element, lowered_operand(l, op, i));
    return define_result(l, op,
                         round_to(l, element, approximate_complex(l, &part, args, call_for_part)));
}

static LLVMValueRef compute(Lowering *l, const Op *op) {
    switch (op->code) {
    case COMPLEX_CONSTANT:
        return lower_constant(l, op_attr(op, "value"), type_of(result_of(op)));
    case COMPLEX_CREATE:
        return join(l, op, (Pair){lowered_operand(l, op, 0), lowered_operand(l, op, 1)});
    case COMPLEX_RE:
    case COMPLEX_IM:
        return LLVMBuildExtractValue(l->builder, lowered_operand(l, op, 0), op->code == COMPLEX_IM,
                                     "");
    case COMPLEX_ADD:
    case COMPLEX_SUB:
    case COMPLEX_MUL:
        return join(l, op, add_or_multiply(l, op));
    case COMPLEX_NEG:
    case COMPLEX_CONJ:
        return join(l, op, flip_signs(l, op));
    case COMPLEX_EQ:
    case COMPLEX_NEQ:
        return compare(l, op);
    case COMPLEX_BITCAST:
        return bitcast(l, op);
    default:
        return call_function(l, op);
    }
}

Status lower_complex(Lowering *l, const Op *op) { return define_result(l, op, compute(l, op)); }
