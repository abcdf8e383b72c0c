/* Other dialects admit integers with a sign, and arith does not, so these cast to and from them. */
#include "dialects/arith/evaluate.h"
#include "dialects/builtin/builtin.h"

static bool has_sign(const Type *type) { return element_of(type)->signedness != SIGNLESS; }

static Value *without_sign(Builder *b, Value *value) {
    const Type *type = type_of(value);
    if (!has_sign(type))
        return value;
    return unrealized_cast(b, value,
                           with_element(type, int_type(b->context, element_of(type)->width)));
}

static Value *new_constant(Builder *b, const Attr *value) {
    return result_of(BUILD(b, ARITH_CONSTANT, .result_types = TYPES(value->type),
                           .attributes = NAMED({"value", value})));
}

static Value *shared_constant(Builder *b, const Attr *value, Map *constants) {
    const Op *function = b->block->parent ? owner_of(b->block) : NULL;
    while (function && !has_trait(function, OP_ISOLATED))
        function = parent_of(function);
    if (!function)
        return new_constant(b, value);
    Value *constant = map_get(constants, value);
    if (!constant || constant->op->block != body_of(function, 0)) {
        Builder start = builder_at_start(b->context, body_of(function, 0), b->location);
        constant = new_constant(&start, value);
        map_put(constants, value, constant);
    }
    return constant;
}

Value *arith_constant(Builder *b, const Attr *value) {
    if (value->kind == ATTR_INTEGER && has_sign(value->type))
        return unrealized_cast(
            b, arith_int(b, int_type(b->context, value->type->width), (Int128)value->bits),
            value->type);
    Map *constants = b->context->shared_constants;
    return constants ? shared_constant(b, value, constants) : new_constant(b, value);
}

Value *arith_index(Builder *b, int64_t value) {
    return arith_constant(b, index_attr(b->context, value));
}

Value *arith_bool(Builder *b, bool value) {
    return arith_constant(b, bool_attr(b->context, value));
}

Value *arith_int(Builder *b, const Type *type, Int128 value) {
    return arith_constant(b, splat_attr(type, int_attr(element_of(type), value)));
}

Value *arith_float(Builder *b, const Type *type, double value) {
    return arith_constant(b, splat_attr(type, float_attr(element_of(type), value)));
}

Value *arith_binary(Builder *b, OpCode code, Value *lhs, Value *rhs) {
    const Type *type = type_of(lhs);
    lhs = without_sign(b, lhs);
    Value *result = BUILD_VALUE(b, code, .operands = VALUES(lhs, without_sign(b, rhs)),
                                .result_types = TYPES(type_of(lhs)));
    return has_sign(type) ? unrealized_cast(b, result, type) : result;
}

Value *arith_cast(Builder *b, OpCode code, Value *value, const Type *to) {
    if (type_of(value) == to)
        return value;
    return BUILD_VALUE(b, code, .operands = VALUES(without_sign(b, value)),
                       .result_types = TYPES(to));
}

static Value *compare(Builder *b, OpCode code, int64_t predicate, Value *lhs, Value *rhs) {
    return BUILD_VALUE(b, code, .operands = VALUES(lhs, rhs),
                       .result_types = TYPES(with_element(type_of(lhs), bool_type(b->context))),
                       .attributes = NAMED({"predicate", i64_attr(b->context, predicate)}));
}

Value *arith_cmpi(Builder *b, IntPredicate predicate, Value *lhs, Value *rhs) {
    return compare(b, ARITH_CMPI, predicate, lhs, rhs);
}

Value *arith_cmpf(Builder *b, FloatPredicate predicate, Value *lhs, Value *rhs) {
    return compare(b, ARITH_CMPF, predicate, lhs, rhs);
}

Value *arith_select(Builder *b, Value *condition, Value *if_true, Value *if_false) {
    return BUILD_VALUE(b, ARITH_SELECT, .operands = VALUES(condition, if_true, if_false),
                       .result_types = TYPES(type_of(if_true)));
}

bool is_safe_divisor(OpCode code, const Value *divisor) {
    bool can_overflow = code == ARITH_DIVSI || code == ARITH_CEILDIVSI || code == ARITH_FLOORDIVSI;
    Uint128 bits;
    return constant_bits(divisor, &bits) && bits != 0 &&
           !(can_overflow && is_int_constant(divisor, -1));
}

bool can_trap(const Op *op) {
    bool is_division = DIALECT_OF(op->code) == DIALECT_ARITH;
    return has_trait(op, OP_MAY_TRAP) &&
           !(is_division && is_safe_divisor(op->code, operand(op, BINARY_RHS)));
}
