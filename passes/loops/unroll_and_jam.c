#include "passes/loops/unroll_and_jam.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/math/math.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/ranges.h"
#include "passes/vector/widening.h"

typedef struct Copier {
    Builder *b;
    const Survey *survey;
    Width width;
    Map values[MAX_COPIES]; /* a vector for what is VARYING; for what is LINEAR, the first lane */
    Value *masks[MAX_COPIES];
    size_t depth;   /* in masked blocks, of which each copy has its own */
    Map held;       /* for a revisited memref, what its element is by now */
    Values carried; /* as the iterations begin */
} Copier;

/* What an integer is `trips` iterations on. `trips` is an index, or a vector of them. */
static Value *advance(Builder *b, Value *lanes, Value *step, Value *trips) {
    const Type *type = type_of(lanes);
    trips = in_lanes(b, trips, element_count(type));
    if (type_of(trips) != type)
        trips = arith_cast(b, ARITH_INDEX_CAST, trips, type);
    return arith_addi(b, lanes, arith_muli(b, trips, vector_broadcast(b, step, type)));
}

/* Where it can, one broadcast of a LINEAR value serves all the copies. */
static Value *lanes_of(Copier *c, size_t copy, Value *value) {
    Builder *b = c->b;
    int64_t lanes = c->width.lanes;
    if (lanes == 1 || variation_of(c->survey, value) != LINEAR)
        return in_lanes(b, mapped(&c->values[copy], value), lanes);
    Value *stride = arith_int(b, type_of(value), lane_stride(c->survey, value));
    if (copy && !c->depth)
        return advance(b, lanes_of(c, 0, value), stride, arith_index(b, (int64_t)copy * lanes));
    return advance(b, in_lanes(b, mapped(&c->values[copy], value), lanes), stride,
                   vector_step(b, lanes));
}

static void push_lanes(Copier *c, size_t copy, Values values, ValueList *list) {
    for (size_t i = 0; i < values.count; i++)
        PUSH(c->b->context->scratch, list, lanes_of(c, copy, values.items[i]));
}

/* One copy's values after another's. */
static Values in_all_copies(Copier *c, Values values) {
    ValueList all = {0};
    for (size_t copy = 0; copy < c->width.copies; copy++)
        push_lanes(c, copy, values, &all);
    return VALUES_OF(all);
}

static void map_all_copies(Copier *c, Values values, Values all) {
    for (size_t copy = 0; copy < c->width.copies; copy++)
        map_values(&c->values[copy], values, values_slice(all, copy * values.count, values.count));
}

static Types widened_types(Copier *c, Values values, size_t copies) {
    size_t count = copies * values.count;
    const Type **types = NEW_ARRAY(c->b->context->scratch, const Type *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = type_in_lanes(type_of(values.items[i % values.count]), c->width.lanes);
    return (Types){types, count};
}

/* Loads the run from the first lane to the last, and picks the lanes out. The run takes in the
 * other fields that the loop reads, so that it is loaded once for them all. */
static Value *load_strided(Copier *c, const Op *op, Value **at) {
    Builder *b = c->b;
    Values own = accessed_indices(op);
    int64_t lanes = c->width.lanes, stride = element_stride(c->survey, op), low = 0, high = 0;
    size_t last = own.count - 1;
    OpList others = traffic_of(c->survey, accessed_memref(op))->accesses;
    for (size_t i = 0; i < others.count; i++) {
        Values other = accessed_indices(others.items[i]);
        int64_t offset;
        if (others.items[i]->block == op->block &&
            values_equal(values_slice(own, 0, last), values_slice(other, 0, last)) &&
            constant_difference(other.items[last], own.items[last], &offset) &&
            max_i64(high, offset) - min_i64(low, offset) < stride) {
            low = min_i64(low, offset);
            high = max_i64(high, offset);
        }
    }
    at[last] = arith_addi(b, at[last], arith_index(b, low));
    Value *length = arith_index(b, (lanes - 1) * stride + high - low + 1);
    Value *run = vector_maskedload(b, type_in_lanes(type_of(result_of(op)), lanes * stride),
                                   accessed_memref(op), (Values){at, own.count},
                                   vector_create_mask(b, lanes * stride, length), NULL);
    int64_t *picks = NEW_ARRAY(b->context->scratch, int64_t, (size_t)lanes);
    for (int64_t lane = 0; lane < lanes; lane++)
        picks[lane] = lane * stride - low;
    return vector_shuffle(b, run, run, (Ints){picks, (size_t)lanes});
}

/* Loads one by one the few elements that the lanes share. `at` is the first lane's indices. */
static Value *load_repeated(Copier *c, size_t copy, const Op *op, Value **at) {
    Builder *b = c->b;
    size_t rank = accessed_indices(op).count;
    int64_t lanes = c->width.lanes;
    const Value *index = accessed_indices(op).items[rank - 1];
    Quotient quotient;
    as_quotient(index, &quotient);
    Value *start = mapped(&c->values[copy], quotient.dividend), *result = NULL;
    Value *first = build_quotient(b, index, start);
    Value *last = build_quotient(b, index, arith_addi(b, start, arith_index(b, lanes - 1)));
    Value *skipped = arith_subi(b, start, arith_muli(b, first, arith_index(b, quotient.divisor)));
    for (int64_t k = 0; (k - 1) * quotient.divisor < lanes - 1; k++) {
        Value *next = arith_addi(b, first, arith_index(b, k));
        at[rank - 1] = k ? arith_binary(b, ARITH_MINSI, next, last) : first;
        Value *element =
            in_lanes(b, memref_load(b, accessed_memref(op), (Values){at, rank}), lanes);
        Value *earlier = arith_subi(b, arith_index(b, k * quotient.divisor), skipped);
        result =
            k ? arith_select(b, vector_create_mask(b, lanes, earlier), result, element) : element;
    }
    return result;
}

/* What is added to every lane goes into the base, so that the offsets may stay narrow. */
static Value *load_gathered(Copier *c, size_t copy, const Op *op, Value **at) {
    size_t rank = accessed_indices(op).count;
    Value *offsets = accessed_indices(op).items[rank - 1];
    const Op *sum = defined_by(offsets, ARITH_ADDI);
    bool is_shifted = sum && variation_of(c->survey, operand(sum, BINARY_RHS)) == UNIFORM;
    at[rank - 1] =
        is_shifted ? mapped(&c->values[copy], operand(sum, BINARY_RHS)) : arith_index(c->b, 0);
    offsets = lanes_of(c, copy, is_shifted ? operand(sum, BINARY_LHS) : offsets);
    return vector_gather(c->b, accessed_memref(op), (Values){at, rank}, offsets, c->masks[copy],
                         NULL);
}

/* Stores side by side the lanes of `mask`, from the counter on. */
static void append(Copier *c, const Op *store, Value *mask) {
    Value *at[MAX_RANK], *memref = accessed_memref(store);
    Values indices = accessed_indices(store);
    for (size_t d = 0; d < indices.count; d++)
        at[d] = mapped(&c->values[0], indices.items[d]);
    size_t slot = traffic_of(c->survey, memref)->counter->index - 1;
    at[indices.count - 1] = cast_to_index(c->b, c->carried.items[slot]);
    BUILD(c->b, VECTOR_COMPRESSSTORE,
          .groups = GROUPS(VALUES(memref), (Values){at, indices.count}, VALUES(mask),
                           VALUES(lanes_of(c, 0, indexed_access(store).stored))));
}

static void widen_access(Copier *c, size_t copy, const Op *op) {
    Values written = accessed_indices(op);
    Value *at[MAX_RANK], *memref = accessed_memref(op), *mask = c->masks[copy], *loaded = NULL;
    for (size_t d = 0; d < written.count; d++)
        at[d] = mapped(&c->values[copy], written.items[d]);
    Values indices = {at, written.count};
    Spacing spacing = spacing_of(c->survey, op);
    if (spacing == STRIDED) {
        loaded = load_strided(c, op, at);
    } else if (spacing == REPEATED) {
        loaded = load_repeated(c, copy, op, at);
    } else if (spacing == GATHERED) {
        loaded = load_gathered(c, copy, op, at);
    } else if (op->results.count) {
        loaded = widen_load(c->b, result_of(op), memref, indices, c->width.lanes, mask);
    } else if (spacing == ADJACENT) {
        vector_maskedstore(c->b, lanes_of(c, copy, indexed_access(op).stored), memref, indices,
                           mask);
    } else if (mask) { /* without one, it waits until the counter's gains are known */
        append(c, op, mask);
    }
    if (loaded)
        map_put(&c->values[copy], result_of(op), loaded);
}

static void widen_elementwise(Copier *c, size_t copy, const Op *op) {
    ValueList inputs = {0};
    push_lanes(c, copy, op->operands, &inputs);
    OpState state = {.operands = VALUES_OF(inputs),
                     .result_types = types_of(op->results),
                     .attributes = op->attributes};
    map_values(&c->values[copy], op->results,
               widen_op(c->b, op->code, state, c->width.lanes, c->masks[copy]));
}

/* The element goes from copy to copy in a register. */
static void revisit(Copier *c, size_t copy, const Op *op) {
    Map *values = &c->values[copy];
    const Value *memref = accessed_memref(op), *held = map_get(&c->held, memref);
    if (is_memref_store(op)) {
        map_put(&c->held, memref, mapped(values, indexed_access(op).stored));
        if (copy + 1 == c->width.copies)
            build_clone(c->b, op, values);
    } else if (held) {
        map_put(values, result_of(op), held);
    } else {
        map_put(&c->held, memref, result_of(build_clone(c->b, op, values)));
    }
}

static void copy_op(Copier *c, size_t copy, const Op *op);

static bool acts_for_all_lanes(const Survey *survey, const Block *block) {
    FOR_EACH_OP (op, block)
        if (op->next && !op->region_count && variation_of_op(survey, op) == UNIFORM &&
            effects_of(op))
            return true;
    return false;
}

/* Runs the block in the lanes where `taken` holds. What is done once for all lanes must not be done
 * if there are none. */
static Values mask_block(Copier *c, size_t copy, const Block *block, Value *taken) {
    Builder *b = c->b;
    Value *enclosing = c->masks[copy];
    c->masks[copy] = enclosing ? arith_binary(b, ARITH_ANDI, enclosing, taken) : taken;
    Types types = widened_types(c, block->last->operands, 1);
    Op *guard = NULL;
    if (acts_for_all_lanes(c->survey, block))
        guard = scf_if_begin(b, vector_reduction(b, COMBINE_OR, c->masks[copy], NULL, 0), types);
    c->depth++;
    for (const Op *op = block->first; op != block->last; op = op->next)
        copy_op(c, copy, op);
    c->depth--;
    ValueList yielded = {0}, unused = {0};
    push_lanes(c, copy, block->last->operands, &yielded);
    c->masks[copy] = enclosing;
    if (!guard)
        return VALUES_OF(yielded);
    scf_else(b, guard, VALUES_OF(yielded));
    for (size_t i = 0; i < types.count; i++)
        PUSH(b->context->scratch, &unused,
             is_float(types.items[i]->element) ? arith_float(b, types.items[i], 0)
                                               : arith_int(b, types.items[i], 0));
    return scf_if_end(b, guard, VALUES_OF(unused));
}

static void widen_branch(Copier *c, size_t copy, const Op *op) {
    Value *taken = lanes_of(c, copy, operand(op, 0));
    Values if_true = mask_block(c, copy, body_of(op, IF_THEN), taken);
    if (!body_of(op, IF_ELSE))
        return;
    Value *other = arith_binary(c->b, ARITH_XORI, taken, arith_int(c->b, type_of(taken), 1));
    Values if_false = mask_block(c, copy, body_of(op, IF_ELSE), other);
    for (size_t i = 0; i < op->results.count; i++)
        map_put(&c->values[copy], op->results.items[i],
                arith_select(c->b, taken, if_true.items[i], if_false.items[i]));
}

static void copy_op(Copier *c, size_t copy, const Op *op) {
    Variation variation = variation_of_op(c->survey, op);
    c->b->location = op->location;
    if (op->region_count && c->width.lanes > 1) {
        widen_branch(c, copy, op);
    } else if (variation == UNIFORM && copy > 0 && !c->depth) {
        for (size_t i = 0; i < op->results.count; i++)
            map_put(&c->values[copy], op->results.items[i],
                    mapped(&c->values[0], op->results.items[i]));
    } else if (variation == VARYING && c->width.lanes > 1) {
        (is_access(op) ? widen_access : widen_elementwise)(c, copy, op);
    } else if (is_access(op) && traffic_of(c->survey, accessed_memref(op))->is_revisited) {
        revisit(c, copy, op);
    } else {
        build_clone(c->b, op, &c->values[copy]);
    }
}

static Values copy_block(Copier *c, const Block *block);

static Values share_loop(Copier *c, const Op *op) {
    const Map *first = &c->values[0];
    const Block *body = body_of(op, 0);
    Loop loop = scf_for_begin(
        c->b, mapped(first, operand(op, FOR_LOWER)), mapped(first, operand(op, FOR_UPPER)),
        mapped(first, operand(op, FOR_STEP)), in_all_copies(c, operands(op, FOR_INITS)));
    if (c->width.lanes == 1 && carries_in_order(op))
        set_attr(loop.op, SCALAR_CARRIES, unit_attr(c->b->context));
    for (size_t copy = 0; copy < c->width.copies; copy++)
        map_put(&c->values[copy], argument(body, 0), loop.index);
    map_all_copies(c, values_from(arguments_of(body), 1), loop.carried);
    return scf_for_end(c->b, loop, copy_block(c, body));
}

static Values share_branch(Copier *c, const Op *op) {
    Op *branch = scf_if_begin(c->b, mapped(&c->values[0], operand(op, 0)),
                              widened_types(c, op->results, c->width.copies));
    Values yielded = copy_block(c, body_of(op, IF_THEN));
    if (body_of(op, IF_ELSE)) {
        scf_else(c->b, branch, yielded);
        yielded = copy_block(c, body_of(op, IF_ELSE));
    }
    return scf_if_end(c->b, branch, yielded);
}

/* Between one shared op and the next, the copies follow each other in the order of their
 * iterations. Returns what they all yield. */
static Values copy_block(Copier *c, const Block *block) {
    for (const Op *start = block->first;;) {
        const Op *end = start;
        while (end != block->last && !is_shared_control(c->survey, end))
            end = end->next;
        for (size_t copy = 0; copy < c->width.copies; copy++)
            for (const Op *op = start; op != end; op = op->next)
                copy_op(c, copy, op);
        if (end == block->last)
            return in_all_copies(c, end->operands);
        c->b->location = end->location;
        map_all_copies(c, end->results, (op_is(end, SCF_FOR) ? share_loop : share_branch)(c, end));
        start = end->next;
    }
}

Values spread_carried(Builder *b, const Survey *survey, Width width) {
    ValueList all = {0};
    Values initial = initial_values(survey->loop);
    for (size_t i = 0; i < width.copies * initial.count; i++) {
        const Carried *carried = &survey->carried[i % initial.count];
        Value *value = initial.items[i % initial.count];
        /* An extremum starts at its first value, since fastmath may forbid its identity. */
        if (carried->role == REDUCTION &&
            (carried->kind == COMBINE_ADD || carried->kind == COMBINE_MUL ||
             carried->kind == COMBINE_XOR))
            value = arith_constant(b, combining_identity(carried->kind, type_of(value)));
        if (carried->role != COUNTER)
            value = in_lanes(b, value, width.lanes);
        if (carried->role == INDUCTION) {
            value = advance(b, value, carried->step, vector_step(b, width.lanes));
            value = advance(b, value, carried->step,
                            arith_index(b, (int64_t)(i / initial.count) * width.lanes));
        }
        PUSH(b->context->scratch, &all, value);
    }
    return VALUES_OF(all);
}

Values collect_carried(Builder *b, const Survey *survey, Values carried) {
    ValueList all = {0};
    Values initial = initial_values(survey->loop);
    for (size_t slot = 0; slot < initial.count; slot++) {
        CombiningKind kind = survey->carried[slot].kind;
        const Type *type = type_of(initial.items[slot]);
        Value *last = carried.items[slot];
        if (survey->carried[slot].role == INDUCTION) {
            last = vector_extract(b, last, INTS(0));
        } else if (survey->carried[slot].role == REDUCTION) {
            for (size_t i = slot + initial.count; i < carried.count; i += initial.count)
                last = arith_binary(b, combining_op(kind, type), last, carried.items[i]);
            last = vector_reduction(b, kind, last, initial.items[slot],
                                    is_float(type) ? FASTMATH_REASSOC : 0);
        }
        PUSH(b->context->scratch, &all, last);
    }
    return VALUES_OF(all);
}

/* A store that each iteration makes is overwritten by the next unless the counter gains. So those
 * that last are the ones that gain, and the last lane's. */
static Value *advance_counter(Copier *c, size_t slot, Value *gains) {
    Builder *b = c->b;
    Value *gained = arith_cmpi(b, CMPI_NE, gains, arith_int(b, type_of(gains), 0));
    Value *is_last = vector_insert(b, arith_bool(b, true), arith_int(b, type_of(gained), 0),
                                   INTS(c->width.lanes - 1));
    OpList stores = c->survey->carried[slot].stores;
    for (size_t i = 0; i < stores.count; i++)
        if (parent_of(stores.items[i]) == c->survey->loop)
            append(c, stores.items[i], arith_binary(b, ARITH_ORI, gained, is_last));
    const Type *word = int_type(b->context, (uint32_t)c->width.lanes);
    Value *bits = BUILD_VALUE(b, VECTOR_BITCAST, .operands = VALUES(gained),
                              .result_types = TYPES(vector_type(INTS(1), word)));
    Value *gain = BUILD_VALUE(b, MATH_CTPOP, .operands = VALUES(vector_extract(b, bits, INTS(0))));
    Value *before = c->carried.items[slot];
    gain = arith_cast(b, ARITH_INDEX_CASTUI, gain, index_type(b->context));
    if (!is_index(type_of(before)))
        gain = arith_cast(b, ARITH_INDEX_CAST, gain, type_of(before));
    return arith_addi(b, before, gain);
}

/* Within the body a counter starts at 0 in each lane, so what is yielded is that lane's gain. */
Values build_jammed(Builder *b, const Survey *survey, Width width, Value *first, Value *count,
                    Values carried) {
    const Block *body = body_of(survey->loop, 0);
    Values own = carried_by(survey->loop);
    Map empty = {.arena = b->context->scratch};
    Copier c = {.b = b, .survey = survey, .width = width, .held = empty, .carried = carried};
    for (size_t copy = 0; copy < width.copies; copy++) {
        Value *offset = arith_index(b, (int64_t)copy * width.lanes);
        c.values[copy] = empty;
        map_put(&c.values[copy], argument(body, 0), arith_addi(b, first, offset));
        if (count)
            c.masks[copy] = vector_create_mask(b, width.lanes, arith_subi(b, count, offset));
    }
    map_all_copies(&c, own, carried);
    for (size_t i = 0; i < own.count; i++)
        if (survey->carried[i].role == COUNTER)
            map_put(&c.values[0], own.items[i],
                    in_lanes(b, arith_int(b, type_of(own.items[i]), 0), width.lanes));
    Value **next = (Value **)copy_block(&c, body).items;
    b->location = survey->loop->location;
    Value *trips = count ? count : arith_index(b, (int64_t)width.copies * width.lanes);
    for (size_t i = 0; i < carried.count; i++) {
        const Carried *slot = &survey->carried[i % own.count];
        if (slot->role == COUNTER)
            next[i] = advance_counter(&c, i, next[i]);
        else if (slot->role == INDUCTION)
            next[i] = advance(b, carried.items[i], slot->step, trips);
        else if (count)
            next[i] = arith_select(b, c.masks[i / own.count], next[i], carried.items[i]);
    }
    return (Values){next, carried.count};
}
