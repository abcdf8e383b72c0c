/* The ops of TOSA that work element by element, on tensors and on shapes. */
#include "dialects/kiln/kiln.h"
#include "passes/legalize/buffers.h"
#include "passes/legalize/tosa/lowering.h"

/* Broadcasting. */

static bool are_one_size(Mixed x, Mixed y) {
    const Op *p = x.value ? defined_by(x.value, TENSOR_DIM) : NULL;
    const Op *q = y.value ? defined_by(y.value, TENSOR_DIM) : NULL;
    return mixed_equal(x, y) || (p && q && operand(p, 0) == operand(q, 0) &&
                                 mixed_equal(mixed_of(operand(p, 1)), mixed_of(operand(q, 1))));
}

static Mixed broadcast_size(Builder *b, Mixed x, Mixed y) {
    if (mixed_is(y, 1) || are_one_size(x, y))
        return x;
    if (mixed_is(x, 1))
        return y;
    if (!x.value || !y.value)
        return x.value ? y : x;
    return mixed_of(arith_select(b, is_at(b, x.value, 1), y.value, x.value));
}

/* A size that only the run tells apart from 1 is walked with a step of 0 or 1. */
static Value *broadcast_to(Builder *b, Value *array, const MixedList *own, const MixedList *sizes) {
    size_t missing = sizes->count - own->count;
    Value *steps[MAX_RANK], *indices[MAX_RANK];
    int64_t dims[MAX_RANK];
    bool is_certain = true;
    for (size_t d = 0; d < own->count; d++) {
        Mixed size = own->items[d], wanted = sizes->items[missing + d];
        dims[d] = (int64_t)(missing + d);
        steps[d] = arith_index(b, !mixed_is(size, 1));
        if (!size.value || are_one_size(size, wanted))
            continue;
        Value *is_one = is_at(b, size.value, 1), *whole = mixed_value(b, wanted);
        build_check(b, either(b, is_one, is_same(b, size.value, whole)), TRAP_SHAPE_MISMATCH,
                    "a size of {} cannot be broadcast to {}", VALUES(size.value, whole));
        steps[d] = replaced(b, steps[d], is_one, 0);
        is_certain = false;
    }
    if (is_certain)
        return broadcast_array(b, array, (Ints){dims, own->count}, sizes);
    Op *nest = tabulate_begin(b, NO_VALUES, sizes, type_of(array)->element, 1);
    for (size_t d = 0; d < own->count; d++)
        indices[d] = times(b, linalg_index(b, missing + d), steps[d]);
    return linalg_pointwise_end(b, nest, tensor_extract(b, array, (Values){indices, own->count}));
}

Values broadcast_together(Builder *b, Values arrays) {
    Arena *scratch = b->context->scratch;
    MixedList *own = NEW_ARRAY(scratch, MixedList, arrays.count);
    Value **results = COPY_ARRAY(scratch, Value *, arrays.items, arrays.count);
    size_t rank = 0;
    for (size_t i = 0; i < arrays.count; i++) {
        own[i] = is_tensor(type_of(results[i])) ? mixed_sizes(b, results[i]) : (MixedList){0};
        rank = own[i].count > rank ? own[i].count : rank;
    }
    MixedList sizes = mixed_repeat(rank, 1);
    for (size_t i = 0; i < arrays.count; i++)
        for (size_t d = 0, at = rank - own[i].count; at < rank; d++, at++)
            sizes.items[at] = broadcast_size(b, sizes.items[at], own[i].items[d]);
    for (size_t i = 0; i < arrays.count; i++)
        if (own[i].count)
            results[i] = broadcast_to(b, results[i], &own[i], &sizes);
    return (Values){results, arrays.count};
}

/* Fixed-point arithmetic. It takes vectors too, as tosa.apply_scale does. */

static Value *integer_like(Builder *b, Value *x, Int128 value) {
    return arith_int(b, type_of(x), value);
}

Value *resized(Builder *b, Value *x, uint32_t width, bool is_unsigned) {
    OpCode extend = is_unsigned ? ARITH_EXTUI : ARITH_EXTSI;
    return arith_cast(b, element_of(type_of(x))->width > width ? ARITH_TRUNCI : extend, x,
                      with_element(type_of(x), int_type(b->context, width)));
}

Value *saturated(Builder *b, Value *x, const Type *type, bool is_unsigned) {
    if (type->width >= type_of(x)->width)
        return resized(b, x, type->width, false);
    Int128 span = (Int128)1 << type->width, least = is_unsigned ? 0 : -span / 2;
    x = lesser(b, greater(b, x, integer_like(b, x, least)), integer_like(b, x, least + span - 1));
    return resized(b, x, type->width, false);
}

/* Half of what a shift right by `count` drops. */
static Value *half_unit(Builder *b, Value *count) {
    Value *one = integer_like(b, count, 1);
    return arith_binary(b, ARITH_SHRUI, arith_binary(b, ARITH_SHLI, one, count), one);
}

Value *apply_scale(Builder *b, Value *x, Value *multiplier, Value *shift, bool rounds_twice) {
    shift = resized(b, arith_binary(b, ARITH_MINUI, shift, integer_like(b, shift, 63)), 64, true);
    x = resized(b, x, 64, false);
    Value *zero = integer_like(b, x, 0), *round = half_unit(b, shift);
    if (rounds_twice) {
        Value *is_long = arith_cmpi(b, CMPI_SGT, shift, integer_like(b, x, 31));
        Value *nudge = arith_select(b, is_long, integer_like(b, x, 1 << 30), zero);
        round = arith_select(b, arith_cmpi(b, CMPI_SLT, x, zero), arith_subi(b, round, nudge),
                             arith_addi(b, round, nudge));
    }
    Value *product = arith_muli(b, x, resized(b, multiplier, 64, false));
    return arith_binary(b, ARITH_SHRSI, arith_addi(b, product, round), shift);
}

static bool rounds_twice(const Op *op) {
    return op_int(op, "rounding_mode", 0) == TOSA_DOUBLE_ROUND && op_int(op, "scale32", 1);
}

static Values scale_element(const void *op, Builder *b, Values in) {
    Value *wide = apply_scale(b, in.items[0], in.items[1], in.items[2], rounds_twice(op));
    return one_value(b, resized(b, wide, result_element(op)->width, false));
}

static Value *lower_apply_scale(Legalizer *l, const Op *op, Values in) {
    return map_elements(l->b, in, result_element(op), (ScalarBody){scale_element, op});
}

/* A rescale. Where its shifts are constants that suit, it is done in 32-bit lanes. */
typedef struct Rescale {
    const Op *op;
    bool from_unsigned, to_unsigned;
    bool is_narrow; /* then each shift is given less LEAST_NARROW_SHIFT */
    int64_t raised; /* bits by which a small input is shifted left, to make its shift suit */
    bool rounds_twice;
    bool drops_negatives; /* each negative input saturates, however it is rounded */
} Rescale;

/* From here on, the rounding term's high bit lies in the high half of the product. */
enum { LEAST_NARROW_SHIFT = 33 };

/* Twice the scaled value, rounded down. The first of two roundings adds 2^30 to the product's
 * magnitude, which shows in its high half as a carry or a borrow. */
static Value *scale_narrowly(Builder *b, const Rescale *r, Value *x, Value *multiplier,
                             Value *shift) {
    x = arith_binary(b, ARITH_SHLI, x, integer_like(b, x, r->raised));
    Value *wide = times(b, resized(b, x, 64, false), resized(b, multiplier, 64, false));
    Value *high = resized(b, arith_binary(b, ARITH_SHRUI, wide, like(b, wide, 32)), 32, false);
    if (r->rounds_twice) {
        Value *low = times(b, x, multiplier), *quarter = like(b, x, 1 << 30);
        Value *carries = arith_cmpi(b, CMPI_UGE, low, like(b, x, -(1 << 30)));
        Value *up = arith_select(b, carries, shifted(b, high, 1), high);
        Value *down =
            arith_select(b, arith_cmpi(b, CMPI_ULT, low, quarter), shifted(b, high, -1), high);
        high = r->drops_negatives ? up : arith_select(b, is_below(b, x, 0), down, up);
    }
    return arith_binary(b, ARITH_SHRSI, high, shift);
}

/* The specification requires the scaled value to fit in 32 bits. */
static Values rescale_element(const void *data, Builder *b, Values in) {
    const Rescale *r = data;
    const Type *to = result_element(r->op);
    uint32_t width = type_of(in.items[TOSA_INPUT])->width + r->from_unsigned > 32 ? 64 : 32;
    Value *x = minus(b, resized(b, in.items[TOSA_INPUT], width, r->from_unsigned),
                     resized(b, in.items[TOSA_INPUT_ZP], width, r->from_unsigned));
    Value *multiplier = in.items[TOSA_MULTIPLIER], *shift = in.items[TOSA_SHIFT];
    width = to->width + r->to_unsigned > 32 ? 64 : 32;
    Value *zero = resized(b, in.items[TOSA_OUTPUT_ZP], width, r->to_unsigned);
    if (r->is_narrow)
        x = arith_binary(
            b, ARITH_SHRSI,
            plus(b, scale_narrowly(b, r, x, multiplier, shift), shifted(b, scaled(b, zero, 2), 1)),
            like(b, x, 1));
    else
        x = plus(b, resized(b, apply_scale(b, x, multiplier, shift, r->rounds_twice), width, false),
                 zero);
    return one_value(b, saturated(b, x, to, r->to_unsigned));
}

typedef struct Extremes {
    int64_t least, most;
} Extremes;

/* Those of a tosa.const; for any other operand, those of all i32s. */
static Extremes extremes_of(const Op *op, size_t index) {
    const Op *constant = defined_by(op->operands.items[index], TOSA_CONST);
    const Attr *values = constant ? op_attr(constant, "values") : NULL;
    if (!attr_is(values, ATTR_DENSE))
        return (Extremes){INT32_MIN, INT32_MAX};
    Ints all =
        is_splat(values) ? INTS((int64_t)attr_int(dense_element(values, 0))) : attr_ints(values);
    Extremes found = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < all.count; i++)
        found = (Extremes){min_i64(found.least, all.items[i]), max_i64(found.most, all.items[i])};
    return found;
}

static Rescale plan_rescale(const Op *op) {
    const Type *from = operand_element(op, TOSA_INPUT), *to = result_element(op);
    Extremes shift = extremes_of(op, TOSA_SHIFT), zero = extremes_of(op, TOSA_OUTPUT_ZP);
    Rescale r = {op, op_int(op, "input_unsigned", 0) || is_unsigned(from),
                 op_int(op, "output_unsigned", 0) || is_unsigned(to),
                 .rounds_twice = rounds_twice(op) && shift.most > 31};
    int64_t raised = max_i64(LEAST_NARROW_SHIFT - shift.least, 0);
    int64_t bits = max_i64(from->width, operand_element(op, TOSA_INPUT_ZP)->width);
    r.is_narrow =
        op_int(op, "scale32", 0) && shift.most + raised <= 63 &&
        from->width + r.from_unsigned <= 32 && to->width + r.to_unsigned <= 32 &&
        (operand_element(op, TOSA_OUTPUT_ZP)->width <= 16 || (!zero.least && !zero.most)) &&
        (!raised || (!r.rounds_twice && bits + 1 + raised <= 32));
    r.raised = raised;
    r.drops_negatives = extremes_of(op, TOSA_MULTIPLIER).least >= 0 && to->width < 32 &&
                        zero.least == zero.most &&
                        zero.most == (r.to_unsigned ? 0 : -(INT64_C(1) << (to->width - 1)));
    return r;
}

static Value *narrow_shifts(Builder *b, const Rescale *r) {
    const Attr *written = op_attr(operand(r->op, TOSA_SHIFT)->op, "values");
    const Type *i32 = int_type(b->context, 32);
    AttrList shifts = {0};
    for (int64_t i = 0; i < (is_splat(written) ? 1 : element_count(written->type)); i++)
        PUSH(b->context->scratch, &shifts,
             int_attr(i32, attr_int(dense_element(written, (size_t)i)) + r->raised -
                               LEAST_NARROW_SHIFT));
    return constant_array(b, dense_attr_of(with_element(written->type, i32), ATTRS_OF(shifts)));
}

static Value *lower_rescale(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Rescale r = plan_rescale(op);
    Value **all = COPY_ARRAY(b->context->scratch, Value *, in.items, in.count);
    all[TOSA_SHIFT] = r.is_narrow ? narrow_shifts(b, &r) : all[TOSA_SHIFT];
    for (size_t i = TOSA_MULTIPLIER; i < in.count; i++) {
        if (i > TOSA_SHIFT || !op_int(op, "per_channel", 0)) {
            const Type *type = type_of(all[i]);
            all[i] =
                rank_of(type) == 1 ? tensor_cast(b, all[i], with_shape(type, INTS(1))) : all[i];
            all[i] = only_element(b, all[i]);
            continue;
        }
        MixedList sizes = mixed_sizes(b, all[TOSA_INPUT]);
        all[i] = broadcast_array(b, all[i], INTS((int64_t)sizes.count - 1), &sizes);
    }
    return map_elements(b, (Values){all, in.count}, result_element(op),
                        (ScalarBody){rescale_element, &r});
}

/* Of 16 bits, the high 9 pick an entry, and the low 7 lie between it and the next. */
static Values look_up(const void *data, Builder *b, Values in) {
    Value *table = *(Value *const *)data, *x = in.items[0];
    uint32_t width = type_of(x)->width;
    x = resized(b, differ(b, x, integer_like(b, x, 1 << (width - 1))), 32, true);
    if (width == 8)
        return one_value(b, tensor_extract(b, table, VALUES(to_index(b, x, true))));
    Value *at = to_index(b, arith_binary(b, ARITH_SHRUI, x, like(b, x, 7)), true);
    Value *base = resized(b, tensor_extract(b, table, VALUES(at)), 32, false);
    Value *next = resized(b, tensor_extract(b, table, VALUES(shifted(b, at, 1))), 32, false);
    Value *rise = times(b, minus(b, next, base), both(b, x, like(b, x, 127)));
    return one_value(b, plus(b, scaled(b, base, 128), rise));
}

static Value *lower_table(Legalizer *l, const Op *op, Values in) {
    int64_t length = operand_element(op, 0)->width == 8 ? 256 : 513;
    Value *table = tensor_cast(l->b, in.items[1], with_shape(type_of(in.items[1]), INTS(length)));
    return map_elements(l->b, VALUES(in.items[0]), result_element(op),
                        (ScalarBody){look_up, &table});
}

/* Elements. */

static Value *multiply(const Element *e) {
    int64_t shift;
    if (is_float(type_of(e->x)))
        return times(e->b, e->x, e->y);
    if (!constant_i64(e->z, &shift) || shift)
        return apply_scale(e->b, e->x, e->y, e->z, false);
    return times(e->b, convert_to(e->b, e->x, e->result), convert_to(e->b, e->y, e->result));
}

static Value *negate(const Element *e) {
    Builder *b = e->b;
    if (is_float(e->result))
        return negated(b, e->x);
    uint32_t width = e->result->width < 32 ? 32 : 64;
    bool has_no_sign = is_unsigned(e->result);
    Value *zeros =
        plus(b, resized(b, e->y, width, has_no_sign), resized(b, e->z, width, has_no_sign));
    return saturated(b, minus(b, zeros, resized(b, e->x, width, has_no_sign)), e->result,
                     has_no_sign);
}

static Value *shift_and_round(const Element *e) {
    Builder *b = e->b;
    Value *count = arith_binary(b, ARITH_MINUI, e->y, like(b, e->y, e->type->width - 1));
    Value *whole = arith_binary(b, ARITH_SHRSI, e->x, count);
    if (!op_int(e->op, "round", 0))
        return whole;
    Value *rounds_down = is_at(b, both(b, e->x, half_unit(b, count)), 0);
    return arith_select(b, rounds_down, whole, shifted(b, whole, 1));
}

Value *tosa_extremum(Builder *b, const Op *op, bool is_greater, Value *x, Value *y) {
    static const OpCode codes[][2] = {{ARITH_MINSI, ARITH_MAXSI},
                                      {ARITH_MINUI, ARITH_MAXUI},
                                      {ARITH_MINIMUMF, ARITH_MAXIMUMF},
                                      {ARITH_MINNUMF, ARITH_MAXNUMF}};
    const Type *type = operand_element(op, 0);
    int kind = is_float(type) ? 2 + (op_int(op, "nan_mode", 0) == TOSA_IGNORE) : is_unsigned(type);
    return arith_binary(b, codes[kind][is_greater], x, y);
}

static Value *extremum(const Element *e) {
    return tosa_extremum(e->b, e->op, op_is(e->op, TOSA_MAXIMUM), e->x, e->y);
}

static Value *clamp(const Element *e) {
    Value *low = arith_constant(e->b, bits_attr(type_of(e->x), op_attr(e->op, "min_val")->bits));
    Value *high = arith_constant(e->b, bits_attr(type_of(e->x), op_attr(e->op, "max_val")->bits));
    return tosa_extremum(e->b, e->op, false, tosa_extremum(e->b, e->op, true, e->x, low), high);
}

static Value *compare(const Element *e) {
    static const IntPredicate on_integers[][2] = {
        {CMPI_EQ, CMPI_EQ}, {CMPI_SGT, CMPI_UGT}, {CMPI_SGE, CMPI_UGE}};
    static const FloatPredicate on_floats[] = {CMPF_OEQ, CMPF_OGT, CMPF_OGE};
    size_t which = op_is(e->op, TOSA_EQUAL) ? 0 : op_is(e->op, TOSA_GREATER) ? 1 : 2;
    return is_float(e->type)
               ? arith_cmpf(e->b, on_floats[which], e->x, e->y)
               : arith_cmpi(e->b, on_integers[which][is_unsigned(e->type)], e->x, e->y);
}

static Value *cast(const Element *e) {
    bool rounds = is_float(e->type) && is_integer(e->result) && !is_bool(e->result);
    return convert_number(e->b, rounds ? apply_unary(e->b, MATH_ROUNDEVEN, e->x) : e->x, e->type,
                          e->result);
}

static Value *invert(const Element *e) { return is_float(e->type) ? reciprocal(e->b, e->x) : NULL; }

static Value *power_of_two(const Element *e) {
    Value *count = arith_binary(e->b, ARITH_MINUI, e->x, like(e->b, e->x, 63));
    return arith_binary(e->b, ARITH_SHLI, like(e->b, e->x, 1), count);
}

static Value *logarithm(const Element *e) {
    bool is_ceiling = op_is(e->op, TOSA_LOG2_CEIL_SHAPE);
    Value *x = convert_to(e->b, shifted(e->b, e->x, -is_ceiling), int_type(e->b->context, 64));
    return minus(e->b, like(e->b, x, 63 + is_ceiling), apply_unary(e->b, MATH_CTLZ, x));
}

/* The operands after those that it computes with are single numbers. */
static Value *lower_map(Legalizer *l, const Op *op, Values in) {
    size_t count = op_is(op, TOSA_MUL) ? 2 : op_is(op, TOSA_NEGATE) ? 1 : in.count;
    ValueList all = {0};
    push_values(l->b->context->scratch, &all, broadcast_together(l->b, values_slice(in, 0, count)));
    for (size_t i = count; i < in.count; i++)
        PUSH(l->b->context->scratch, &all, only_element(l->b, in.items[i]));
    return lower_elementwise(l, op->code, op, VALUES_OF(all));
}

#define MAP(CODE, ...) {TOSA_##CODE, .one = lower_map, __VA_ARGS__}
#define INTEGER(code) .on_signed = (code), .on_unsigned = (code)

const Legalization tosa_arithmetic_lowerings[] = {
    {TOSA_APPLY_SCALE, .one = lower_apply_scale},
    {TOSA_RESCALE, .one = lower_rescale},
    {TOSA_TABLE, .one = lower_table},
    MAP(ABS, .twin = STABLEHLO_ABS),
    MAP(ADD, .twin = STABLEHLO_ADD),
    MAP(ARITHMETIC_RIGHT_SHIFT, .element = shift_and_round),
    MAP(BITWISE_AND, INTEGER(ARITH_ANDI)),
    MAP(BITWISE_NOT, .twin = STABLEHLO_NOT),
    MAP(BITWISE_OR, INTEGER(ARITH_ORI)),
    MAP(BITWISE_XOR, INTEGER(ARITH_XORI)),
    MAP(CAST, .element = cast, .needs_f32 = true),
    MAP(CEIL, .twin = STABLEHLO_CEIL),
    MAP(CLAMP, .element = clamp),
    MAP(CLZ, INTEGER(MATH_CTLZ)),
    MAP(COS, .twin = STABLEHLO_COSINE),
    MAP(EQUAL, .element = compare),
    MAP(ERF, .twin = CHLO_ERF),
    MAP(EXP, .twin = STABLEHLO_EXPONENTIAL),
    MAP(FLOOR, .twin = STABLEHLO_FLOOR),
    MAP(GREATER, .element = compare),
    MAP(GREATER_EQUAL, .element = compare),
    MAP(INTDIV, .on_signed = ARITH_DIVSI, .on_unsigned = ARITH_DIVUI),
    MAP(LOG, .twin = STABLEHLO_LOG),
    MAP(LOGICAL_AND, INTEGER(ARITH_ANDI)),
    MAP(LOGICAL_LEFT_SHIFT, .twin = STABLEHLO_SHIFT_LEFT),
    MAP(LOGICAL_NOT, .twin = STABLEHLO_NOT),
    MAP(LOGICAL_OR, INTEGER(ARITH_ORI)),
    MAP(LOGICAL_RIGHT_SHIFT, .twin = STABLEHLO_SHIFT_RIGHT_LOGICAL),
    MAP(LOGICAL_XOR, INTEGER(ARITH_XORI)),
    MAP(MAXIMUM, .element = extremum),
    MAP(MINIMUM, .element = extremum),
    MAP(MUL, .element = multiply),
    MAP(NEGATE, .element = negate),
    MAP(POW, .twin = STABLEHLO_POWER),
    MAP(RECIPROCAL, .element = invert),
    MAP(RSQRT, .twin = STABLEHLO_RSQRT),
    MAP(SELECT, .twin = STABLEHLO_SELECT),
    MAP(SIGMOID, .twin = STABLEHLO_LOGISTIC),
    MAP(SIN, .twin = STABLEHLO_SINE),
    MAP(SUB, .twin = STABLEHLO_SUBTRACT),
    MAP(TANH, .twin = STABLEHLO_TANH),
    {TOSA_ADD_SHAPE, .on_signed = ARITH_ADDI},
    {TOSA_DIV_CEIL_SHAPE, .on_signed = ARITH_CEILDIVSI},
    {TOSA_DIV_FLOOR_SHAPE, .on_signed = ARITH_FLOORDIVSI},
    {TOSA_EXP2_SHAPE, .element = power_of_two},
    {TOSA_LOG2_CEIL_SHAPE, .element = logarithm},
    {TOSA_LOG2_FLOOR_SHAPE, .element = logarithm},
    {TOSA_MAX_SHAPE, .on_signed = ARITH_MAXSI},
    {TOSA_MIN_SHAPE, .on_signed = ARITH_MINSI},
    {TOSA_MOD_SHAPE, .on_signed = ARITH_REMSI},
    {TOSA_MUL_SHAPE, .on_signed = ARITH_MULI},
    {TOSA_SUB_SHAPE, .on_signed = ARITH_SUBI},
    {0},
};
