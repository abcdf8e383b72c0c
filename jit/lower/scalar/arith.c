/* Lowers the arith dialect.
 *
 * A broken `nnan` or `ninf` promise makes a float poison. So wherever a float becomes an integer
 * that could reach a branch or an address, it is frozen. */
#include "dialects/core/text/printer.h"
#include "jit/fences.h"
#include "jit/lower/scalar/numbers.h"
#include "passes/vector/widening.h"

LLVMValueRef emit_arith(Lowering *l, OpCode code, const Type *element, LLVMValueRef lhs,
                        LLVMValueRef rhs, uint32_t fastmath) {
    if (!is_float(element))
        return emit_integer_binary(l, code, lhs, rhs);
    lhs = to_working(l, element, lhs);
    rhs = to_working(l, element, rhs);
    return round_to(l, element, emit_float_binary(l, code, lhs, rhs, fastmath));
}

static LLVMValueRef frozen(Lowering *l, LLVMValueRef value) {
    return uniform_constant(value) ? value : LLVMBuildFreeze(l->builder, value, "");
}

static LLVMValueRef compare_ints(Lowering *l, const Op *op) {
    static const LLVMIntPredicate predicates[] = {
        [CMPI_EQ] = LLVMIntEQ,   [CMPI_NE] = LLVMIntNE,   [CMPI_SLT] = LLVMIntSLT,
        [CMPI_SLE] = LLVMIntSLE, [CMPI_SGT] = LLVMIntSGT, [CMPI_SGE] = LLVMIntSGE,
        [CMPI_ULT] = LLVMIntULT, [CMPI_ULE] = LLVMIntULE, [CMPI_UGT] = LLVMIntUGT,
        [CMPI_UGE] = LLVMIntUGE,
    };
    return LLVMBuildICmp(l->builder, predicates[cmpi_predicate(op)],
                         lowered_operand(l, op, BINARY_LHS), lowered_operand(l, op, BINARY_RHS),
                         "");
}

static bool only_selects_floats(const Value *condition) {
    FOR_EACH_USE (use, condition) {
        if (!op_is(use->user, ARITH_SELECT) || !is_float(result_element(use->user)))
            return false;
    }
    return true;
}

static LLVMValueRef compare_floats(Lowering *l, const Op *op) {
    static const LLVMRealPredicate predicates[] = {
        [CMPF_FALSE] = LLVMRealPredicateFalse,
        [CMPF_OEQ] = LLVMRealOEQ,
        [CMPF_OGT] = LLVMRealOGT,
        [CMPF_OGE] = LLVMRealOGE,
        [CMPF_OLT] = LLVMRealOLT,
        [CMPF_OLE] = LLVMRealOLE,
        [CMPF_ONE] = LLVMRealONE,
        [CMPF_ORD] = LLVMRealORD,
        [CMPF_UEQ] = LLVMRealUEQ,
        [CMPF_UGT] = LLVMRealUGT,
        [CMPF_UGE] = LLVMRealUGE,
        [CMPF_ULT] = LLVMRealULT,
        [CMPF_ULE] = LLVMRealULE,
        [CMPF_UNE] = LLVMRealUNE,
        [CMPF_UNO] = LLVMRealUNO,
        [CMPF_TRUE] = LLVMRealPredicateTrue,
    };
    bool may_be_poison = only_selects_floats(result_of(op));
    LLVMValueRef sides[2];
    for (size_t i = 0; i < 2; i++) {
        sides[i] = to_working(l, operand_element(op, i), lowered_operand(l, op, i));
        sides[i] = may_be_poison ? sides[i] : frozen(l, sides[i]);
    }
    /* LLVM takes a select on a comparison with a constant for a minimum or a maximum, and merges
     * two of those even if they treat a NaN differently. */
    if (LLVMIsConstant(sides[0]) != LLVMIsConstant(sides[1])) {
        LLVMValueRef *bound = &sides[LLVMIsConstant(sides[1])];
        *bound = build_fence(l->builder, *bound);
    }
    LLVMValueRef holds =
        LLVMBuildFCmp(l->builder, predicates[cmpf_predicate(op)], sides[0], sides[1], "");
    return with_fastmath(holds, may_be_poison ? fastmath_of(op) : 0);
}

static LLVMValueRef convert(Lowering *l, const Op *op, LLVMValueRef value, LLVMTypeRef to) {
    LLVMBuilderRef b = l->builder;
    const Type *from = operand_element(op, 0);
    switch (op->code) {
    case ARITH_BITCAST:
        return LLVMBuildBitCast(b, is_float(from) ? frozen(l, value) : value, to, "");
    case ARITH_FPTOSI:
        return frozen(l, LLVMBuildFPToSI(b, to_working(l, from, value), to, ""));
    case ARITH_FPTOUI:
        return frozen(l, LLVMBuildFPToUI(b, to_working(l, from, value), to, ""));
    default:
        if (is_float(result_element(op)))
            return emit_cast_to_float(l, op, value);
        return LLVMBuildIntCast2(b, value, to,
                                 op->code == ARITH_EXTSI || op->code == ARITH_INDEX_CAST, "");
    }
}

static Status lower_cast(Lowering *l, const Op *op) {
    const Type *to = type_of(result_of(op));
    if (!is_memref(to))
        return define_result(l, op, convert(l, op, lowered_operand(l, op, 0), lower_type(l, to)));
    const Memref *source = lowered_memref(l, operand(op, 0));
    if (source->type->element->width != to->element->width || source->type->layout != to->layout)
        return cannot_lower(l, "cannot view '%s' as '%s', whose elements lie elsewhere",
                            type_text(source->type), type_text(to));
    Memref *view = COPY_ARRAY(l->arena, Memref, source, 1);
    view->type = to;
    define_memref(l, result_of(op), view);
    return STATUS_OK;
}

static void lower_extended(Lowering *l, const Op *op) {
    LLVMBuilderRef b = l->builder;
    LLVMValueRef lhs = lowered_operand(l, op, BINARY_LHS), rhs = lowered_operand(l, op, BINARY_RHS);
    if (op->code == ARITH_ADDUI_EXTENDED) {
        LLVMValueRef sum = LLVMBuildAdd(b, lhs, rhs, "");
        define(l, op->results.items[0], sum);
        define(l, op->results.items[1], LLVMBuildICmp(b, LLVMIntULT, sum, lhs, ""));
        return;
    }
    bool is_signed = op->code == ARITH_MULSI_EXTENDED;
    unsigned width = result_element(op)->width;
    LLVMTypeRef type = LLVMTypeOf(lhs), wide = integers_like(l, lhs, 2 * width);
    lhs = LLVMBuildIntCast2(b, lhs, wide, is_signed, "");
    rhs = LLVMBuildIntCast2(b, rhs, wide, is_signed, "");
    LLVMValueRef product = LLVMBuildMul(b, lhs, rhs, "");
    LLVMValueRef high = LLVMBuildLShr(b, product, int_like(l, product, width), "");
    define(l, op->results.items[0], LLVMBuildTrunc(b, product, type, ""));
    define(l, op->results.items[1], LLVMBuildTrunc(b, high, type, ""));
}

/* Where the condition is a mask, LLVM must not see which lanes of the first value are idle. */
static Status lower_select(Lowering *l, const Op *op) {
    LLVMValueRef condition = lowered_operand(l, op, SELECT_CONDITION);
    bool is_mask = op_attr(op, FILLS_IDLE_LANES) || LLVMIsConstant(condition);
    if (!is_mask || count_lanes(LLVMTypeOf(condition)) == 1 || !is_float(result_element(op))) {
        define_select(l, result_of(op), condition, operand(op, SELECT_IF_TRUE),
                      operand(op, SELECT_IF_FALSE));
        return STATUS_OK;
    }
    LLVMValueRef active = build_fence(l->builder, lowered_operand(l, op, SELECT_IF_TRUE));
    LLVMValueRef chosen = choose(l, condition, active, lowered_operand(l, op, SELECT_IF_FALSE));
    return define_result(l, op, build_fence(l->builder, chosen));
}

Status lower_arith(Lowering *l, const Op *op) {
    switch (op->code) {
    case ARITH_CONSTANT:
        return define_result(l, op,
                             lower_constant(l, op_attr(op, "value"), type_of(result_of(op))));
    case ARITH_CMPI:
        return define_result(l, op, compare_ints(l, op));
    case ARITH_CMPF:
        return define_result(l, op, compare_floats(l, op));
    case ARITH_NEGF:
        return define_result(l, op,
                             emit_negation(l, result_element(op), lowered_operand(l, op, 0)));
    case ARITH_SELECT:
        return lower_select(l, op);
    case ARITH_ADDUI_EXTENDED:
    case ARITH_MULSI_EXTENDED:
    case ARITH_MULUI_EXTENDED:
        lower_extended(l, op);
        return STATUS_OK;
    default:
        if (op->operands.count == 1)
            return lower_cast(l, op);
        return define_result(l, op,
                             emit_arith(l, op->code, result_element(op),
                                        lowered_operand(l, op, BINARY_LHS),
                                        lowered_operand(l, op, BINARY_RHS), fastmath_of(op)));
    }
}
