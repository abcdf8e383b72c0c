#include "passes/vector/widening.h"

#include "dialects/arith/arith.h"
#include "dialects/math/math.h"
#include "dialects/vector/vector.h"

#include <math.h>

/* How far back to look for a NaN. Missing one only costs a select. */
enum { DEEPEST_NAN = 6 };

Value *fill_idle_lanes(Builder *b, Value *mask, Value *value, Value *filler) {
    return BUILD_VALUE(b, ARITH_SELECT, .operands = VALUES(mask, value, filler),
                       .result_types = TYPES(type_of(value)),
                       .attributes = NAMED({FILLS_IDLE_LANES, unit_attr(b->context)}));
}

bool may_raise(OpCode code, const Type *operand) {
    switch (code) {
    case ARITH_BITCAST:
    case ARITH_NEGF:
    case ARITH_SELECT:
    case MATH_ABSF:
    case MATH_COPYSIGN:
        return false;
    case ARITH_SITOFP: /* it may overflow a narrow float */
    case ARITH_UITOFP:
        return true;
    default:
        return is_float(element_of(operand));
    }
}

const Type *type_in_lanes(const Type *scalar, int64_t lanes) {
    return lanes == 1 ? scalar : vector_type(INTS(lanes), scalar);
}

Value *in_lanes(Builder *b, Value *value, int64_t lanes) {
    const Type *type = type_of(value);
    return lanes == 1 || is_vector(type) ? value
                                         : vector_broadcast(b, value, type_in_lanes(type, lanes));
}

/* Whether a NaN in any operand gives a NaN, and raises nothing. */
static bool passes_nan(OpCode code) {
    return code == ARITH_ADDF || code == ARITH_SUBF || code == ARITH_MULF || code == ARITH_DIVF ||
           code == MATH_FMA || code == MATH_SQRT;
}

/* Whether it is a select or a masked load that gives NaN where `mask` is off. */
static bool fills_with_nan(const Op *op, const Value *mask) {
    bool is_load = op_is(op, VECTOR_MASKEDLOAD);
    if (!(is_load || (op && op_attr(op, FILLS_IDLE_LANES))) ||
        operand(op, is_load ? VLOAD_MASK : SELECT_CONDITION) != mask)
        return false;
    Value *filler = op->operands.items[op->operands.count - 1];
    const Attr *number = scalar_or_splat(constant_of(filler));
    return number && number == float_attr(element_of(type_of(filler)), NAN);
}

static bool has_nan_where_off(Values values, const Value *mask, int depth) {
    for (size_t i = 0; depth < DEEPEST_NAN && i < values.count; i++) {
        const Op *op = values.items[i]->op;
        if (op && passes_nan(op->code) ? has_nan_where_off(op->operands, mask, depth + 1)
                                       : fills_with_nan(op, mask))
            return true;
    }
    return false;
}

static void fill(Builder *b, Value *mask, Value **operand, double number) {
    const Type *type = type_of(*operand);
    Value *filler =
        is_float(element_of(type)) ? arith_float(b, type, number) : arith_int(b, type, 1);
    *operand = fill_idle_lanes(b, mask, *operand, filler);
}

/* One NaN serves a whole chain of plain arithmetic, so most of that costs nothing. */
static void disarm(Builder *b, OpCode code, Value **operands, size_t count, Value *mask) {
    Value **last = &operands[count - 1];
    if (passes_nan(code)) {
        if (!has_nan_where_off((Values){operands, count}, mask, 0))
            fill(b, mask, constant_of(*last) ? operands : last, NAN);
    } else if (may_raise(code, type_of(operands[0]))) {
        for (size_t i = 0; i < count; i++)
            if (!constant_of(operands[i]))
                fill(b, mask, &operands[i], code == MATH_ATANH ? 0 : 1);
    } else if (op_info(b->context, code)->def->traits & OP_MAY_TRAP) {
        if (DIALECT_OF(code) != DIALECT_ARITH || !is_safe_divisor(code, *last))
            fill(b, mask, last, 1);
    }
}

Values widen_op(Builder *b, OpCode code, OpState state, int64_t lanes, Value *mask) {
    Arena *scratch = b->context->scratch;
    Value **operands = NEW_ARRAY(scratch, Value *, state.operands.count);
    const Type **types = NEW_ARRAY(scratch, const Type *, state.result_types.count);
    for (size_t i = 0; i < state.operands.count; i++)
        operands[i] = in_lanes(b, state.operands.items[i], lanes);
    for (size_t i = 0; i < state.result_types.count; i++)
        types[i] = type_in_lanes(state.result_types.items[i], lanes);
    if (mask && mask_state(mask) != MASK_ALL_TRUE && state.operands.count)
        disarm(b, code, operands, state.operands.count, in_lanes(b, mask, lanes));
    state.operands.items = operands;
    state.result_types.items = types;
    if (state.result_types.count != 1)
        return build_op(b, code, state)->results;
    Value *result = build_value(b, code, state);
    return (Values){COPY_ARRAY(scratch, Value *, &result, 1), 1};
}

Value *widen_load(Builder *b, const Value *loaded, Value *memref, Values indices, int64_t lanes,
                  Value *mask) {
    const Type *type = type_in_lanes(type_of(loaded), lanes);
    Value *idle = NULL;
    FOR_EACH_USE (use, loaded)
        if (mask && passes_nan(use->user->code))
            idle = arith_float(b, type, NAN);
    return vector_maskedload(b, type, memref, indices, mask, idle);
}
