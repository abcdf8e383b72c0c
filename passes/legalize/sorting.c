/* A merge sort, a radix sort for long rows of keys, and a selection of the few least keys. */
#include "passes/legalize/sorting.h"

#include "passes/legalize/buffers.h"

enum {
    SHORTEST_RADIX_SORT = 64, /* a shorter row does not repay clearing and summing the counts */
    DIGIT_BITS = 8,
    MOST_SELECTED = 128,
    SKIPPED_AT_ONCE = 64,
};

static const Type *position_type(const Value *array) {
    int64_t length = size_of_dim(type_of(array), 1);
    return int_type(type_of(array)->context, length == DYNAMIC || length > INT32_MAX ? 64 : 32);
}

static Value *as_position(Builder *b, Value *index, const Value *positions) {
    return convert_to(b, index, type_of(positions)->element);
}

static Value *as_index(Builder *b, Value *position) { return to_index(b, position, true); }

/* The sorts move a row's positions back and forth between the two halves of a buffer. */
static Value *new_halves(Builder *b, Value *order, const Type *element) {
    return new_buffer(b, SIZES(mixed_int(2), mixed_size(b, order, 1)), element);
}

static Value *half_read_by(Builder *b, Value *pass) { return both(b, pass, like(b, pass, 1)); }

typedef struct Merge {
    Values buffers;
    ScalarBody precedes;
    Value *row, *halves;
} Merge;

static Value *goes_before(Builder *b, const Merge *m, Value *first, Value *second) {
    ValueList elements = {0};
    for (size_t i = 0; i < 2 * m->buffers.count; i++)
        PUSH(b->context->scratch, &elements,
             LOAD(b, m->buffers.items[i / 2], m->row, as_index(b, i % 2 ? second : first)));
    return m->precedes.build(m->precedes.data, b, VALUES_OF(elements)).items[0];
}

/* Merges two runs of `width` with no branch: one that is used up still offers an element. */
static void merge_runs(Builder *b, const Merge *m, Value *pass, Value *start, Value *width) {
    Value *length = memref_dim(b, m->halves, 1);
    Value *from = half_read_by(b, pass), *to = half_read_by(b, shifted(b, pass, 1));
    Value *middle = lesser(b, plus(b, start, width), length);
    Value *end = lesser(b, plus(b, middle, width), length), *last = shifted(b, end, -1);
    Loop out = count_begin(b, start, end, VALUES(start));
    Value *i = out.carried.items[0], *j = plus(b, middle, minus(b, out.index, i));
    Value *left = LOAD(b, m->halves, from, lesser(b, i, last));
    Value *right = LOAD(b, m->halves, from, lesser(b, j, last));
    Value *is_ahead = both(b, is_less(b, j, end), goes_before(b, m, right, left));
    Value *takes_right = either(b, is_ahead, is_same(b, i, middle));
    STORE(b, arith_select(b, takes_right, right, left), m->halves, to, out.index);
    count_end(b, out, plus(b, i, as_index(b, is_false(b, takes_right))));
}

Value *order_by_comparing(Builder *b, Values arrays, ScalarBody precedes) {
    ValueList buffers = {0};
    for (size_t i = 0; i < arrays.count; i++)
        PUSH(b->context->scratch, &buffers, buffer_to_read(b, arrays.items[i]));
    MixedList sizes = mixed_sizes(b, arrays.items[0]);
    const Type *type = position_type(arrays.items[0]);
    Value *order = new_buffer(b, &sizes, type), *zero = arith_index(b, 0);
    Value *length = memref_dim(b, order, 1), *last = greater(b, shifted(b, length, -1), zero);
    Value *unused_bits = apply_unary(b, MATH_CTLZ, convert_to(b, last, int_type(b->context, 64)));
    Value *passes = minus(b, arith_index(b, 64), as_index(b, unused_bits));
    FOR_PARALLEL (b, row, memref_dim(b, order, 0)) {
        Merge merge = {VALUES_OF(buffers), precedes, row, new_halves(b, order, type)};
        FOR_RANGE (b, i, zero, length)
            STORE(b, as_position(b, i, order), merge.halves, zero, i);
        FOR_RANGE (b, pass, zero, passes) {
            Value *width = arith_binary(b, ARITH_SHLI, arith_index(b, 1), pass);
            Loop pair = scf_for_begin(b, zero, length, scaled(b, width, 2), NO_VALUES);
            merge_runs(b, &merge, pass, pair.index, width);
            scf_for_end(b, pair, NO_VALUES);
        }
        FOR_RANGE (b, i, zero, length)
            STORE(b, LOAD(b, merge.halves, half_read_by(b, passes), i), order, row, i);
    }
    return finished_tensor(b, order);
}

/* Counted so that the least signed key has the least digits. */
static Value *digit_of(Builder *b, Value *key, Value *pass) {
    Value *sign = arith_int(b, type_of(key), (Int128)1 << (type_of(key)->width - 1));
    Value *digits = arith_binary(b, ARITH_SHRUI, as_index(b, differ(b, key, sign)),
                                 scaled(b, pass, DIGIT_BITS));
    return both(b, digits, arith_index(b, (1 << DIGIT_BITS) - 1));
}

/* A counting sort by one digit. */
static void distribute(Builder *b, Value *keys, Value *positions, Value *places, Value *pass) {
    Value *zero = arith_index(b, 0), *none = as_position(b, zero, places);
    Value *length = memref_dim(b, keys, 1), *digits = memref_dim(b, places, 0);
    Value *from = half_read_by(b, pass), *to = half_read_by(b, shifted(b, pass, 1));
    FOR_RANGE (b, digit, zero, digits)
        STORE(b, none, places, digit);
    FOR_RANGE (b, i, zero, length) {
        Value *digit = digit_of(b, LOAD(b, keys, from, i), pass);
        STORE(b, shifted(b, LOAD(b, places, digit), 1), places, digit);
    }
    Loop sum = count_begin(b, zero, digits, VALUES(none));
    Value *count = LOAD(b, places, sum.index);
    STORE(b, sum.carried.items[0], places, sum.index);
    count_end(b, sum, plus(b, sum.carried.items[0], count));
    FOR_RANGE (b, i, zero, length) {
        Value *key = LOAD(b, keys, from, i), *digit = digit_of(b, key, pass);
        Value *place = LOAD(b, places, digit);
        STORE(b, shifted(b, place, 1), places, digit);
        STORE(b, key, keys, to, as_index(b, place));
        STORE(b, LOAD(b, positions, from, i), positions, to, as_index(b, place));
    }
}

static Value *radix_sort(Builder *b, Value *array) {
    const Type *key_type = type_of(array)->element, *type = position_type(array);
    MixedList sizes = mixed_sizes(b, array);
    Value *input = buffer_to_read(b, array), *order = new_buffer(b, &sizes, type);
    Value *zero = arith_index(b, 0), *length = memref_dim(b, order, 1);
    Value *passes = arith_index(b, (key_type->width + DIGIT_BITS - 1) / DIGIT_BITS);
    FOR_PARALLEL (b, row, memref_dim(b, order, 0)) {
        Value *keys = new_halves(b, order, key_type), *positions = new_halves(b, order, type);
        Value *places = new_buffer(b, SIZES(mixed_int(1 << DIGIT_BITS)), type);
        FOR_RANGE (b, i, zero, length) {
            STORE(b, LOAD(b, input, row, i), keys, zero, i);
            STORE(b, as_position(b, i, order), positions, zero, i);
        }
        FOR_RANGE (b, pass, zero, passes)
            distribute(b, keys, positions, places, pass);
        FOR_RANGE (b, i, zero, length)
            STORE(b, LOAD(b, positions, half_read_by(b, passes), i), order, row, i);
    }
    return finished_tensor(b, order);
}

static Values compare_keys(UNUSED const void *data, Builder *b, Values keys) {
    return one_value(b, is_less(b, keys.items[0], keys.items[1]));
}

Value *order_by_key(Builder *b, Value *array, ScalarBody key, const Type *key_type) {
    Value *keys = map_elements(b, VALUES(array), key_type, key);
    int64_t length = size_of_dim(type_of(array), 1);
    if (key_type->width <= 64 && (length == DYNAMIC || length >= SHORTEST_RADIX_SORT))
        return radix_sort(b, keys);
    return order_by_comparing(b, VALUES(keys), (ScalarBody){compare_keys, NULL});
}

/* One row's least keys so far, in order. */
typedef struct Selection {
    Value *input, *row, *keys, *order;
    ScalarBody key;
} Selection;

static Value *key_at(Builder *b, const Selection *s, Value *i) {
    return s->key.build(s->key.data, b, VALUES(LOAD(b, s->input, s->row, i))).items[0];
}

/* Whether a key at position `i` or later might be kept. */
static Value *is_candidate(Builder *b, const Selection *s, Value *key, Value *i) {
    Value *count = memref_dim(b, s->keys, 0), *worst = LOAD(b, s->keys, shifted(b, count, -1));
    return either(b, is_less(b, i, count), is_less(b, key, worst));
}

static void insert_key(Builder *b, const Selection *s, Value *key, Value *i) {
    Value *zero = arith_index(b, 0);
    Value *last = lesser(b, i, shifted(b, memref_dim(b, s->keys, 0), -1));
    Loop search = count_begin(b, zero, last, VALUES(zero));
    Value *moves = as_index(b, is_less(b, key, LOAD(b, s->keys, search.index)));
    Value *moved = count_end(b, search, plus(b, search.carried.items[0], moves));
    FOR_RANGE (b, step, zero, moved) {
        Value *to = minus(b, last, step), *from = shifted(b, to, -1);
        STORE(b, LOAD(b, s->keys, from), s->keys, to);
        STORE(b, LOAD(b, s->order, s->row, from), s->order, s->row, to);
    }
    STORE(b, key, s->keys, minus(b, last, moved));
    STORE(b, as_position(b, i, s->order), s->order, s->row, minus(b, last, moved));
}

/* Most stretches of a row hold no candidate, which a vector loop finds out. */
Value *least_by_key(Builder *b, Value *array, ScalarBody key, const Type *key_type, Mixed count) {
    if (count.constant <= 0 || count.constant > MOST_SELECTED)
        return slice_dim(b, order_by_key(b, array, key, key_type), 1, mixed_int(0), count,
                         mixed_int(1));
    Value *input = buffer_to_read(b, array), *length = memref_dim(b, input, 1);
    Value *order = new_buffer(b, SIZES(mixed_size(b, array, 0), count), position_type(array));
    Value *zero = arith_index(b, 0), *step = arith_index(b, SKIPPED_AT_ONCE);
    Value *most = arith_int(b, key_type, (Int128)truncate_bits(~(Uint128)0, key_type->width - 1));
    FOR_PARALLEL (b, row, memref_dim(b, order, 0)) {
        Selection s = {input, row, new_buffer(b, SIZES(count), key_type), order, key};
        STORE(b, most, s.keys, arith_index(b, count.constant - 1));
        Loop stretch = scf_for_begin(b, zero, length, step, NO_VALUES);
        Value *end = lesser(b, plus(b, stretch.index, step), length);
        Loop scan = count_begin(b, stretch.index, end, VALUES(most));
        Value *least =
            count_end(b, scan, lesser(b, scan.carried.items[0], key_at(b, &s, scan.index)));
        ONLY_IF (b, is_candidate(b, &s, least, stretch.index))
            FOR_RANGE (b, i, stretch.index, end) {
                Value *next = key_at(b, &s, i);
                ONLY_IF (b, is_candidate(b, &s, next, i))
                    insert_key(b, &s, next, i);
            }
        scf_for_end(b, stretch, NO_VALUES);
    }
    return finished_tensor(b, order);
}

Value *take_along_rows(Builder *b, Value *array, Value *positions) {
    MixedList sizes = mixed_sizes(b, positions);
    Value *last = shifted(b, tensor_dim(b, array, 1), -1);
    Op *nest = tabulate_begin(b, VALUES(positions), &sizes, type_of(array)->element, 1);
    /* Clamping changes nothing, but spares a check. */
    Value *at = lesser(b, as_index(b, argument(b->block, 0)), last);
    return linalg_pointwise_end(b, nest, tensor_extract(b, array, VALUES(linalg_index(b, 0), at)));
}
