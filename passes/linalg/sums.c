/* Gives each float sum of a linalg.generic the one form that as_sum knows: the value so far plus a
 * term, in f32 at least. So `select(c, s + x, s)` becomes `s + select(c, x, -0.0)`.
 * Runs before fusion, so that both levels widen the same products. */
#include "passes/linalg/sums.h"

#include "dialects/arith/arith.h"
#include "dialects/complex/complex.h"
#include "dialects/math/math.h"
#include "dialects/scf/scf.h"
#include "passes/passes.h"

#include <math.h>

static OpCode add_for(const Type *type) { return is_complex(type) ? COMPLEX_ADD : ARITH_ADDF; }

/* A value that is not complex is its own one part. */
static size_t part_count(const Type *type) { return is_complex(type) ? 2 : 1; }

static const Type *part_type(const Type *type) { return is_complex(type) ? type->element : type; }

static Value *part_of(Builder *b, Value *value, size_t part) {
    if (!is_complex(type_of(value)))
        return value;
    return BUILD_VALUE(b, part ? COMPLEX_IM : COMPLEX_RE, .operands = VALUES(value),
                       .result_types = TYPES(type_of(value)->element));
}

static Value *from_parts(Builder *b, const Type *type, Value *const parts[2]) {
    if (!is_complex(type))
        return parts[0];
    return BUILD_VALUE(b, COMPLEX_CREATE, .operands = {parts, 2}, .result_types = TYPES(type));
}

static Value *filled_with(Builder *b, const Type *type, double value) {
    Value *part = arith_float(b, part_type(type), value);
    return from_parts(b, type, (Value *[]){part, part});
}

static Value *converted(Builder *b, OpCode cast, Value *value, const Type *type) {
    if (type_of(value) == type)
        return value;
    Value *parts[2] = {0};
    for (size_t i = 0; i < part_count(type); i++)
        parts[i] = arith_cast(b, cast, part_of(b, value, i), part_type(type));
    return from_parts(b, type, parts);
}

const Type *with_parts_of(const Type *type, FloatKind kind) {
    const Type *part = float_type(type->context, kind);
    return is_complex(type) ? complex_type(part) : part;
}

Value *sum_identity(Builder *b, const Type *type) { return filled_with(b, type, -0.0); }

Value *no_excess(Builder *b, const Type *type) { return filled_with(b, type, 0.0); }

static Value *subtract(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, is_complex(type_of(lhs)) ? COMPLEX_SUB : ARITH_SUBF, lhs, rhs);
}

Value *sum_add(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, add_for(type_of(lhs)), lhs, rhs);
}

/* An infinite sum has no excess. Taking off what was computed for it would give NaN. */
static Value *excess_if_finite(Builder *b, Value *sum, Value *excess) {
    const Type *type = type_of(excess);
    Value *parts[2] = {0};
    for (size_t i = 0; i < part_count(type); i++) {
        Value *size = BUILD_VALUE(b, MATH_ABSF, .operands = VALUES(part_of(b, sum, i)));
        Value *is_finite = arith_cmpf(b, CMPF_ONE, size, arith_float(b, type_of(size), INFINITY));
        parts[i] = arith_select(b, is_finite, part_of(b, excess, i), no_excess(b, part_type(type)));
    }
    return from_parts(b, type, parts);
}

Compensated add_compensated(Builder *b, Compensated so_far, Value *term) {
    Value *wanted = subtract(b, term, so_far.excess), *sum = sum_add(b, so_far.sum, wanted);
    Value *excess = subtract(b, subtract(b, sum, so_far.sum), wanted);
    return (Compensated){sum, excess_if_finite(b, sum, excess)};
}

Compensated add_and_track(Builder *b, Compensated so_far, Value *term) {
    Value *sum = sum_add(b, so_far.sum, term),
          *excess = subtract(b, subtract(b, sum, so_far.sum), term);
    excess = widen_float(b, excess, type_of(so_far.excess));
    return (Compensated){sum, sum_add(b, so_far.excess, excess)};
}

Value *without_excess(Builder *b, Compensated tracked) {
    Value *sum = widen_float(b, tracked.sum, type_of(tracked.excess));
    return subtract(b, sum, excess_if_finite(b, sum, tracked.excess));
}

Value *widen_float(Builder *b, Value *value, const Type *type) {
    return converted(b, ARITH_EXTF, value, type);
}

Value *round_float(Builder *b, Value *value, const Type *type) {
    return converted(b, ARITH_TRUNCF, value, type);
}

static bool rounds_to_nearest(const Op *op) {
    return op_is(op, ARITH_TRUNCF) && rounding_of(op) == ROUND_TO_NEAREST_EVEN;
}

bool as_sum(const Structured *nest, size_t output, Sum *out) {
    Value *partial = argument(nest->body, nest->inputs.count + output);
    Value *next = nest->body->last->operands.items[output];
    if (!nest->reductions || !has_one_use(partial) || !has_one_use(next) || !next->op)
        return false;
    const Op *user = partial->first_use->user;
    bool is_widened = op_is(user, ARITH_EXTF) && rounds_to_nearest(next->op);
    if (is_widened) {
        partial = result_of(user);
        next = next->op->operands.items[0];
    }
    Op *add = defined_by(next, add_for(type_of(next)));
    if (!add || !has_one_use(partial) || !has_one_use(next) || partial->first_use->user != add)
        return false;
    *out = (Sum){add, partial, add->operands.items[1 - use_index(partial->first_use)], is_widened};
    return true;
}

/* The values of a body that are an output's value so far plus something that does not depend on it.
 * The first is that value itself. */
typedef struct Carriers {
    ValueList values;
    Map has;
} Carriers;

static bool is_branch_end(const Op *op) {
    return op_is(op, SCF_YIELD) && op_is(parent_of(op), SCF_IF);
}

/* The operands, as a set of bits, that must be carriers if `use` is one and the result is to be. */
static unsigned carrying_operands(const Use *use) {
    switch (use->user->code) {
    case ARITH_ADDF:
    case COMPLEX_ADD:
        return 1U << use_index(use);
    case ARITH_SUBF:
    case COMPLEX_SUB:
    case ARITH_EXTF:
        return 1U << 0;
    case ARITH_TRUNCF:
        return rounds_to_nearest(use->user) ? 1U << 0 : 0;
    case MATH_FMA:
        return 1U << 2;
    case ARITH_SELECT:
        return 1U << SELECT_IF_TRUE | 1U << SELECT_IF_FALSE;
    default:
        return 0;
    }
}

static bool passes_sum_on(const Carriers *carriers, const Use *use) {
    const Op *op = use->user;
    if (is_branch_end(op))
        return map_get(&carriers->has, yielded_by(parent_of(op), IF_THEN).items[use_index(use)]) &&
               map_get(&carriers->has, yielded_by(parent_of(op), IF_ELSE).items[use_index(use)]);
    unsigned wanted = carrying_operands(use), found = 0;
    for (size_t i = 0; wanted && i < op->operands.count; i++)
        found |= map_get(&carriers->has, op->operands.items[i]) ? 1U << i : 0;
    return wanted && found == wanted;
}

/* False if the output is no sum, or if something else sees its value so far. */
static bool find_carriers(const Structured *nest, size_t output, Carriers *carriers) {
    const Op *yield = nest->body->last;
    Value *partial = argument(nest->body, nest->inputs.count + output);
    PUSH(carriers->has.arena, &carriers->values, partial);
    map_add(&carriers->has, partial);
    for (size_t i = 0; i < carriers->values.count; i++)
        FOR_EACH_USE (use, carriers->values.items[i]) {
            Value *next = is_branch_end(use->user)
                              ? parent_of(use->user)->results.items[use_index(use)]
                          : carrying_operands(use) ? result_of(use->user)
                                                   : NULL;
            if (next && map_add(&carriers->has, next))
                PUSH(carriers->has.arena, &carriers->values, next);
        }
    for (size_t i = 0; i < carriers->values.count; i++)
        FOR_EACH_USE (use, carriers->values.items[i]) {
            if (use->user == yield ? use_index(use) != output : !passes_sum_on(carriers, use))
                return false;
        }
    Value *next = yield->operands.items[output];
    return next != partial && map_get(&carriers->has, next);
}

static Value *wide_product(Builder *b, const Op *product, const Type *wide) {
    Value *lhs = widen_float(b, product->operands.items[0], wide);
    Value *rhs = widen_float(b, product->operands.items[1], wide);
    return arith_binary(b, ARITH_MULF, lhs, rhs);
}

/* A product is not rounded before it is added, as if the two were fused. */
static Value *wide_term(Builder *b, Value *term, const Type *wide) {
    const Op *product = type_of(term) == wide ? NULL : defined_by(term, ARITH_MULF);
    return product ? wide_product(b, product, wide) : widen_float(b, term, wide);
}

/* Makes the op that gives a carrier compute in `wide`. */
static void widen_carrier(Carriers *carriers, Value *carrier, const Type *wide) {
    Op *op = carrier->op;
    Builder b = builder_before(op);
    set_type(carrier, wide);
    if (op_is(op, ARITH_EXTF) || op_is(op, ARITH_TRUNCF)) {
        op_replace(op, VALUES(op->operands.items[0]));
    } else if (op_is(op, MATH_FMA)) {
        Value *product = wide_product(&b, op, wide);
        Op *add = BUILD(&b, ARITH_ADDF, .operands = VALUES(product, op->operands.items[2]),
                        .result_types = TYPES(wide));
        map_add(&carriers->has, result_of(add));
        op_replace(op, add->results);
    } else if (op_is(op, ARITH_ADDF) || op_is(op, ARITH_SUBF)) {
        size_t term = map_get(&carriers->has, op->operands.items[0]) ? 1 : 0;
        set_operand(op, term, wide_term(&b, op->operands.items[term], wide));
    }
}

/* With zero in place of the value so far, the body computes the term. */
static void normalize_sum(Pass *pass, const Structured *nest, size_t output) {
    Value *partial = argument(nest->body, nest->inputs.count + output);
    const Type *type = type_of(partial), *wide = type;
    bool is_narrow = is_float(type) && type->width < 32;
    Carriers carriers = {.has.arena = pass->scratch};
    Sum sum;
    if ((!is_float(type) && !is_complex(type)) ||
        (as_sum(nest, output, &sum) && (sum.is_widened || !is_narrow)) ||
        !find_carriers(nest, output, &carriers))
        return;
    for (size_t i = 0; i < carriers.values.count && is_float(type); i++) {
        const Type *own = type_of(carriers.values.items[i]);
        wide = own->width > wide->width ? own : wide;
    }
    wide = is_narrow && wide->width < 32 ? float_type(pass->context, FLOAT_F32) : wide;
    if (wide == type && !pass->options->opt_level)
        return;
    Builder b = builder_before(nest->body->first);
    Value *zero = sum_identity(&b, wide);
    replace_uses(partial, zero);
    map_add(&carriers.has, zero);
    for (size_t i = 1; i < carriers.values.count; i++)
        widen_carrier(&carriers, carriers.values.items[i], wide);
    Op *yield = nest->body->last;
    b = builder_before(yield);
    Value *next = sum_add(&b, widen_float(&b, partial, wide), yield->operands.items[output]);
    set_operand(yield, output, round_float(&b, next, type));
}

static Status normalize_sums(Pass *pass, Op *function) {
    OpList generics = collect_ops(function, LINALG_GENERIC);
    for (size_t i = 0; i < generics.count && !pass->options->strict_fp; i++) {
        Structured nest;
        as_structured(generics.items[i], &nest);
        for (size_t output = 0; nest.reductions && output < nest.outputs.count; output++)
            normalize_sum(pass, &nest, output);
    }
    return STATUS_OK;
}

const PassDef normalize_sums_pass = {
    .name = "normalize-sums",
    .summary = "Makes each float sum in linalg one addition, in f32 at least.",
    .on_function = normalize_sums,
};
