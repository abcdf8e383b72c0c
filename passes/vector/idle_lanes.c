#include "passes/vector/idle_lanes.h"

#include "dialects/arith/arith.h"
#include "dialects/math/math.h"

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
