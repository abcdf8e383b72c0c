/* Random numbers, from the counter-based generators of Salmon and others, "Parallel Random Numbers:
 * As Easy as 1, 2, 3". Counters are numbered, and their bits are laid out, as XLA does it. */
#include <math.h>

#include "dialects/core/text/printer.h"
#include "passes/legalize/buffers.h"
#include "passes/legalize/special.h"
#include "passes/legalize/stablehlo/lowering.h"

/* In words of 64 bits. ThreeFry's counter has no high word. */
typedef struct Generator {
    Value *key, *low, *high;
} Generator;

static Value *word(Builder *b, uint32_t value) {
    return arith_int(b, int_type(b->context, 32), value);
}
static Value *widened(Builder *b, Value *x) {
    return arith_cast(b, ARITH_EXTUI, x, int_type(b->context, 64));
}
static Value *shift_by(Builder *b, OpCode code, Value *x, int count) {
    return arith_binary(b, code, x, like(b, x, count));
}
static void split_word(Builder *b, Value *x, Value **halves) {
    halves[0] = convert_to(b, x, int_type(b->context, 32));
    halves[1] = convert_to(b, shift_by(b, ARITH_SHRUI, x, 32), type_of(halves[0]));
}
static Value *joined(Builder *b, Value *const *halves) {
    return either(b, widened(b, halves[0]), shift_by(b, ARITH_SHLI, widened(b, halves[1]), 32));
}

static Generator advanced(Builder *b, Generator g, Value *count) {
    Value *low = plus(b, g.low, convert_to(b, count, type_of(g.low)));
    Value *carry = widened(b, arith_cmpi(b, CMPI_ULT, low, g.low));
    return (Generator){g.key, low, g.high ? plus(b, g.high, carry) : NULL};
}

/* Gives two words of 32 bits. */
static void three_fry(Builder *b, Generator g, Value **x) {
    static const int rotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
    Value *keys[3];
    split_word(b, g.key, keys);
    keys[2] = differ(b, differ(b, keys[0], keys[1]), word(b, 0x1BD11BDA));
    split_word(b, g.low, x);
    for (uint32_t group = 0; group <= 5; group++) {
        x[0] = plus(b, x[0], keys[group % 3]);
        x[1] = plus(b, x[1], plus(b, keys[(group + 1) % 3], word(b, group)));
        for (uint32_t round = 0; group < 5 && round < 4; round++) {
            int count = rotations[group % 2 * 4 + round];
            x[0] = plus(b, x[0], x[1]);
            x[1] = differ(b, x[0],
                          either(b, shift_by(b, ARITH_SHLI, x[1], count),
                                 shift_by(b, ARITH_SHRUI, x[1], 32 - count)));
        }
    }
}

/* Gives four. */
static void philox(Builder *b, Generator g, Value **x) {
    Value *keys[2], *first[2], *second[2];
    split_word(b, g.key, keys);
    split_word(b, g.low, x);
    split_word(b, g.high, x + 2);
    for (int round = 0; round < 10; round++) {
        split_word(b, scaled(b, widened(b, x[0]), 0xD2511F53), first);
        split_word(b, scaled(b, widened(b, x[2]), 0xCD9E8D57), second);
        x[0] = differ(b, differ(b, second[1], x[1]), keys[0]);
        x[1] = second[0];
        x[2] = differ(b, differ(b, first[1], x[3]), keys[1]);
        x[3] = first[0];
        keys[0] = plus(b, keys[0], word(b, 0x9E3779B9));
        keys[1] = plus(b, keys[1], word(b, 0xBB67AE85));
    }
}

/* Makes `outer` by `length` by `inner` elements, and advances the generator. The elements that one
 * counter gives are neighbours along the middle dimension. */
static Value *draw(Builder *b, Generator *g, const Type *type, int64_t outer, Mixed length,
                   int64_t inner) {
    size_t words_each = type->width > 32 ? 2 : 1, count = (g->high ? 4 : 2) / words_each;
    Mixed group = mixed_int((int64_t)count), one = mixed_int(1);
    Mixed groups = mixed_binary(b, ARITH_FLOORDIVSI,
                                mixed_add(b, length, mixed_int(group.constant - 1)), group);
    Value *stride = mixed_value(b, groups), *words[4], *elements[4];
    Op *nest = tabulate_begin(b, NO_VALUES, SIZES(mixed_int(outer), groups, one, mixed_int(inner)),
                              type, count);
    Value *line = plus(b, times(b, linalg_index(b, 0), stride), linalg_index(b, 1));
    Value *position = plus(b, times(b, line, arith_index(b, inner)), linalg_index(b, 3));
    (g->high ? philox : three_fry)(b, advanced(b, *g, position), words);
    for (size_t i = 0; i < count; i++) {
        Value *bits = words_each == 2 ? joined(b, words + 2 * i) : words[i];
        elements[i] = from_bits(b, convert_to(b, bits, int_type(b->context, type->width)), type);
    }
    Values parts = linalg_generic_end(b, nest, (Values){elements, count});
    *g = advanced(b, *g, times(b, stride, arith_index(b, outer * inner)));
    Value *all = merge_dims(b, concatenate_arrays(b, parts, 2), 1);
    return slice_dim(b, all, 1, mixed_int(0), length, one);
}

/* ThreeFry's pairs lie along the first dimension of even size, or else the first longest. */
static Value *draw_pairs(Builder *b, Generator *g, const Type *type, Ints shape) {
    size_t dim = 0;
    for (size_t d = 1; d < shape.count && shape.items[dim] % 2; d++)
        dim = shape.items[d] % 2 == 0 || shape.items[d] > shape.items[dim] ? d : dim;
    int64_t outer = 1, inner = 1;
    for (size_t d = 0; d < shape.count; d++)
        *(d < dim ? &outer : &inner) *= d == dim ? 1 : shape.items[d];
    return draw(b, g, type, outer, mixed_int(shape.items[dim]), inner);
}

static Mixed count_of(Builder *b, const MixedList *sizes) {
    Mixed count = mixed_int(1);
    for (size_t d = 0; d < sizes->count; d++)
        count = mixed_mul(b, count, sizes->items[d]);
    return count;
}

static Values generate_bits(Builder *b, const Op *op, Value *state, const MixedList *sizes) {
    const Type *output = type_of(op->results.items[1]), *type = signless(output->element);
    bool is_philox = op_int(op, "rng_algorithm", 0) != HLO_THREE_FRY;
    bool is_paired = !is_philox && type->width <= 32 && sizes->count > 1;
    int64_t length = rank_of(type_of(state)) == 1 ? size_of_dim(type_of(state), 0) : 0;
    const char *need = NULL;
    if ((length != 2 && length != 3) || type_of(state)->element != int_type(b->context, 64))
        need = "a state of 2 or 3 integers of 64 bits";
    else if ((!is_integer(type) && !is_float(type)) || type->width > 64)
        need = "integers or floats of at most 64 bits in its output";
    else if (is_paired && element_count(output) < 0)
        need = "an output of static shape, for ThreeFry above rank 1";
    if (need) {
        op_unsupported(op, "needs %s", need);
        return NO_VALUES;
    }
    Value *const *words = elements_of(b, state).items;
    Generator g = {words[0], words[1], is_philox ? words[length == 3 ? 2 : 0] : NULL};
    Value *bits = tensor_empty_of(b, sizes, type);
    if (element_count(output) != 0) {
        bits = is_paired ? draw_pairs(b, &g, type, output->shape)
                         : draw(b, &g, type, 1, count_of(b, sizes), 1);
        bits = reshape_array(b, bits, sizes);
    }
    Value *next[] = {g.key, g.low, is_philox ? g.high : words[length - 1]};
    state = from_elements(b, (Values){next, (size_t)length}, type_of(state)->shape);
    return values_join(b->context, VALUES(state), VALUES(bits));
}

static Values lower_bit_generator(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = static_list(type_of(op->results.items[1])->shape);
    return generate_bits(l->b, op, in.items[0], &sizes);
}

/* The custom call that jax.export writes where the output's shape is an operand. */
static Values lower_dynamic_bit_generator(Legalizer *l, const Op *op, Values in) {
    const Type *output = op->results.count == 2 ? type_of(op->results.items[1]) : NULL;
    if (op->operands.count != 2 || in.count != 2 || !output || !is_tensor(output) ||
        !is_ranked(output) || !is_tensor(type_of(op->operands.items[0])) ||
        type_of(op->operands.items[0]) != type_of(op->results.items[0]) ||
        !is_integer(operand_element(op, 1)) || rank_of(type_of(in.items[1])) != 1 ||
        size_of_dim(type_of(in.items[1]), 0) != (int64_t)rank_of(output)) {
        op_error(op, "needs a state and a shape, and gives a state and an array of that shape");
        return NO_VALUES;
    }
    MixedList sizes = sizes_in(l, op, in, 1);
    require_at_least(l, &sizes, 0, "a size");
    for (size_t d = 0; d < sizes.count; d++)
        if (size_of_dim(output, d) != DYNAMIC)
            sizes.items[d] = mixed_int(size_of_dim(output, d));
    return generate_bits(l->b, op, in.items[0], &sizes);
}

/* stablehlo.rng has no state of its own. Each time that one runs it takes a number from a global,
 * and that is its key. */
static Value *next_key(Legalizer *l, const Op *op) {
    Builder *b = l->b;
    Context *context = b->context;
    const Type *i64 = int_type(context, 64);
    Op *table = ancestor_with(op, OP_SYMBOL_TABLE), *global = map_get(&l->rng_counters, table);
    if (!global) {
        Builder top = builder_at_end(context, body_of(table, 0), op->location);
        Text name = unused_symbol_name(&l->symbols, table, text_of("rng_counter"));
        const Attr *zero = splat_attr(tensor_type((Ints){0}, i64), int_attr(i64, 0));
        global =
            BUILD(&top, MEMREF_GLOBAL,
                  .attributes = NAMED({"sym_name", string_attr(context, name)},
                                      {"sym_visibility", string_attr(context, text_of("private"))},
                                      {"type", type_attr(memref_type((Ints){0}, i64))},
                                      {"initial_value", zero}));
        add_symbol(&l->symbols, global);
        map_put(&l->rng_counters, table, global);
    }
    Value *one = arith_int(b, i64, 1);
    return BUILD_VALUE(b, MEMREF_ATOMIC_RMW, .operands = VALUES(one, memref_get_global(b, global)),
                       .result_types = TYPES(i64),
                       .attributes =
                           NAMED({"kind", enum_attr(context, &atomic_kind_enum, ATOMIC_ADDI)}));
}

/* A multiple of 2^-digits in [0, 1). */
static Value *fraction_of(Builder *b, Value *bits, int digits) {
    Value *whole = shift_by(b, ARITH_SHRUI, bits, 64 - digits);
    return scaled(b, convert_to(b, whole, float_type(b->context, FLOAT_F64)), ldexp(1, -digits));
}

/* Takes 64 random bits and the distribution's two parameters. */
static Values sample(const void *data, Builder *b, Values in) {
    const Op *op = data;
    const Type *type = result_element(op);
    Value *bits = in.items[0];
    const Type *wide = is_float(type) ? float_type(b->context, FLOAT_F64) : type_of(bits);
    Value *first = convert_number(b, in.items[1], type, wide);
    Value *second = convert_number(b, in.items[2], type, wide), *span = minus(b, second, first);
    if (!is_float(type)) {
        Value *step =
            BUILD(b, ARITH_MULUI_EXTENDED, .operands = VALUES(bits, span))->results.items[1];
        return one_value(b, arith_cast(b, ARITH_TRUNCI, plus(b, first, step), signless(type)));
    }
    if (op_int(op, "rng_distribution", 0) == HLO_NORMAL) {
        Value *centred = shifted(b, scaled(b, fraction_of(b, bits, 52), 2), 0x1p-52 - 1);
        Value *normal = scaled(b, inverse_erf(b, centred), sqrt(2));
        return one_value(b, convert_to(b, plus(b, first, times(b, second, normal)), type));
    }
    Value *x = convert_to(b, plus(b, first, times(b, span, fraction_of(b, bits, 53))), type);
    /* Rounding may reach the upper end, which the interval leaves out. */
    return one_value(b,
                     arith_select(b, is_less(b, convert_to(b, x, wide), second), x, in.items[1]));
}

static Value *lower_rng(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    const Type *type = result_element(op), *i64 = int_type(b->context, 64);
    if (is_complex(type) || type->width > 64 ||
        (!is_float(type) && op_int(op, "rng_distribution", 0) == HLO_NORMAL)) {
        op_unsupported(op, "is not supported for elements of type '%s'", type_text(type));
        return NULL;
    }
    MixedList sizes = result_sizes_in(l, op, in, HLO_RNG_SHAPE);
    Generator g = {next_key(l, op), arith_int(b, i64, 0), arith_int(b, i64, 0)};
    Value *bits = reshape_array(b, draw(b, &g, i64, 1, count_of(b, &sizes), 1), &sizes);
    return map_elements(b, VALUES(bits, in.items[HLO_RNG_A], in.items[HLO_RNG_B]), type,
                        (ScalarBody){sample, op});
}

const Legalization random_lowerings[] = {
    {STABLEHLO_RNG, .one = lower_rng},
    {STABLEHLO_RNG_BIT_GENERATOR, .many = lower_bit_generator},
    {STABLEHLO_CUSTOM_CALL, "stablehlo.dynamic_rng_bit_generator",
     .many = lower_dynamic_bit_generator},
    {0},
};
