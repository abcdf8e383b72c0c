/* Folds of complex's ops, which round wherever the compiled ops do. */
#include "dialects/complex/folds.h"

#include "dialects/arith/evaluate.h"
#include "dialects/complex/functions.h"

static Fold fold_to_parts(const Op *op, const Attr *real, const Attr *imaginary) {
    return fold_to_constant(array_attr(context_of(op), ATTRS(real, imaginary)));
}

static bool constant_parts(const Value *value, double *parts) {
    const Attr *constant = constant_of(value);
    if (attr_is(constant, ATTR_INTEGER))
        parts[0] = (double)attr_int(constant);
    for (size_t i = 0; attr_is(constant, ATTR_ARRAY) && i < 2; i++)
        parts[i] = attr_float(constant->items.items[i]);
    return attr_is(constant, ATTR_INTEGER) || attr_is(constant, ATTR_ARRAY);
}

static double product(const Type *part, double a, double b) {
    return float_from_bits(part->float_kind, float_to_bits(part->float_kind, a * b));
}

Fold fold_complex(const Op *op) {
    double z[4] = {0};
    for (size_t i = 0; i < op->operands.count; i++)
        if (!constant_parts(op->operands.items[i], z + 2 * i))
            return no_fold();
    const Type *part = type_of(operand(op, 0))->element;
    double a = z[0], b = z[1], c = z[2], d = z[3];
    switch (op->code) {
    case COMPLEX_EQ:
    case COMPLEX_NEQ:
        return fold_to_bits(op, (a == c && b == d) == (op->code == COMPLEX_EQ));
    case COMPLEX_ADD:
        return fold_to_parts(op, float_attr(part, a + c), float_attr(part, b + d));
    case COMPLEX_SUB:
        return fold_to_parts(op, float_attr(part, a - c), float_attr(part, b - d));
    case COMPLEX_MUL:
        return fold_to_parts(op, float_attr(part, product(part, a, c) - product(part, b, d)),
                             float_attr(part, product(part, a, d) + product(part, b, c)));
    case COMPLEX_NEG:
    case COMPLEX_CONJ:
        return fold_to_parts(op, float_attr(part, op->code == COMPLEX_NEG ? -a : a),
                             float_attr(part, -b));
    default:
        complex_function(complex_function_of(op->code), part->width, z);
        if (!is_complex(type_of(result_of(op))))
            return fold_to_constant(float_attr(part, z[0]));
        return fold_to_parts(op, float_attr(part, z[0]), float_attr(part, z[1]));
    }
}

Fold fold_create(const Op *op) {
    Value *real = operand(op, 0), *imaginary = operand(op, 1);
    const Op *re = defined_by(real, COMPLEX_RE), *im = defined_by(imaginary, COMPLEX_IM);
    if (re && im && operand(re, 0) == operand(im, 0))
        return fold_to_value(operand(re, 0));
    if (constant_of(real) && constant_of(imaginary))
        return fold_to_parts(op, constant_of(real), constant_of(imaginary));
    return no_fold();
}

Fold fold_part(const Op *op) {
    size_t which = op->code == COMPLEX_IM;
    const Op *create = defined_by(operand(op, 0), COMPLEX_CREATE);
    const Attr *constant = constant_of(operand(op, 0));
    if (create)
        return fold_to_value(operand(create, which));
    return attr_is(constant, ATTR_ARRAY) ? fold_to_constant(constant->items.items[which])
                                         : no_fold();
}

Fold fold_sign_flip(const Op *op) {
    const Op *inner = defined_by(operand(op, 0), op->code);
    return inner ? fold_to_value(operand(inner, 0)) : fold_complex(op);
}

Fold fold_complex_bitcast(const Op *op) {
    Value *source = operand(op, 0);
    const Op *inner = defined_by(source, COMPLEX_BITCAST);
    if (inner && type_of(source) != type_of(result_of(op)))
        source = operand(inner, 0);
    return type_of(source) == type_of(result_of(op)) ? fold_to_value(source) : no_fold();
}
