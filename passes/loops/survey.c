#include "passes/loops/survey.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/footprints.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/ranges.h"
#include "passes/loops/tuning.h"

bool is_access(const Op *op) { return is_memref_load(op) || is_memref_store(op); }

Value *accessed_memref(const Op *access) { return indexed_access(access).base; }

Values accessed_indices(const Op *access) { return indexed_access(access).indices; }

const Traffic *traffic_of(const Survey *survey, const Value *memref) {
    for (size_t i = 0; i < survey->traffic.count; i++)
        if (survey->traffic.items[i].memref == memref)
            return &survey->traffic.items[i];
    return NULL;
}

static bool is_number(const Type *type) {
    return is_float(type) || (is_int_or_index(type) && type->width <= 64 &&
                              (type->width == 1 || type->width == 8 * storage_size(type)));
}

static bool are_numbers(Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (!is_number(type_of(values.items[i])))
            return false;
    return true;
}

static bool note_access(Survey *survey, Op *access) {
    Arena *arena = survey->strides.arena;
    Value *memref = accessed_memref(access);
    Strides strides;
    if (is_defined_within(memref, survey->loop) || !is_number(type_of(memref)->element) ||
        !strides_of(type_of(memref), &strides))
        return false;
    if (!traffic_of(survey, memref))
        PUSH(arena, &survey->traffic, (Traffic){.memref = memref});
    Traffic *traffic = (Traffic *)traffic_of(survey, memref);
    PUSH(arena, &traffic->accesses, access);
    traffic->is_written |= is_memref_store(access);
    return survey->traffic.count <= MAX_TESTED_MEMREFS;
}

static bool is_plain_loop(const Op *op) {
    return is_sequential_loop(op) && !loop_bounds(op).is_unsigned && !op_attr(op, SCHEDULED_LOOP);
}

bool counts_by_one(const Op *loop) {
    int64_t step;
    return is_plain_loop(loop) && is_index(type_of(loop_bounds(loop).step)) &&
           constant_i64(loop_bounds(loop).step, &step) && step == 1;
}

static bool note_effects(Survey *survey, Op *op) {
    if (is_access(op))
        return note_access(survey, op);
    survey->holds_loops |= is_sequential_loop(op);
    if (op->region_count)
        return is_plain_loop(op) || condition_of(op);
    return op_is(op, RT_CHECK) || !(effects_of(op) & ~EFFECT_TRAP);
}

static bool is_fixed_load(const Op *op, const Op *loop) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_defined_within(op->operands.items[i], loop))
            return false;
    return is_memref_load(op);
}

/* Whether each iteration keeps to a position of its own in `dim`, but for reading a pivot. */
static bool is_parted(const Survey *survey, Traffic *traffic, size_t dim) {
    Inductions inductions = inductions_of(counted_for(survey->loop));
    bool may_pivot = !survey->holds_loops && !survey->loop->results.count;
    traffic->pivot = traffic->moving = NULL;
    for (size_t i = 0; i < traffic->accesses.count; i++) {
        const Op *access = traffic->accesses.items[i];
        may_pivot &= is_memref_load(access);
        Value *index = accessed_indices(access).items[dim];
        Value **seen =
            may_pivot && is_fixed_load(access, survey->loop) ? &traffic->pivot : &traffic->moving;
        if (*seen && *seen != index)
            return false;
        *seen = index;
    }
    return follows_index(&inductions, traffic->moving);
}

static bool is_revisited(const Op *loop, const Traffic *traffic) {
    Op *first = traffic->accesses.items[0], *inner = parent_of(first);
    if (!is_sequential_loop(inner) || ancestor_with(inner, OP_LOOP) != loop)
        return false;
    FOR_EACH_OP (op, first->block)
        if (op->region_count)
            return false;
    Values indices = accessed_indices(first);
    for (size_t i = 1; i < traffic->accesses.count; i++) {
        const Op *access = traffic->accesses.items[i];
        if (access->block != first->block || !values_equal(accessed_indices(access), indices))
            return false;
    }
    Inductions inductions = inductions_of(counted_for(inner));
    inductions.scope = loop;
    bool moves = false;
    for (size_t dim = 0; dim < indices.count; dim++) {
        if (follows_index(&inductions, indices.items[dim]))
            moves = true;
        else if (is_defined_within(indices.items[dim], loop))
            return false;
    }
    return moves;
}

static bool can_share(const Survey *survey, Traffic *traffic) {
    if (!traffic->is_written || traffic->counter)
        return !traffic->counter || traffic->accesses.count == 1;
    for (size_t dim = 0; dim < rank_of(type_of(traffic->memref)); dim++)
        if (is_parted(survey, traffic, dim))
            return true;
    traffic->pivot = NULL;
    return traffic->is_revisited = is_revisited(survey->loop, traffic);
}

int64_t lane_stride(const Survey *survey, const Value *value) {
    const int64_t *known = map_get(&survey->strides, value);
    return known ? *known : 0;
}

Variation variation_of(const Survey *survey, const Value *value) {
    int64_t stride = lane_stride(survey, value);
    return stride == 0 ? UNIFORM : stride == DYNAMIC ? VARYING : LINEAR;
}

Variation variation_of_op(const Survey *survey, const Op *op) {
    if (op->results.count)
        return variation_of(survey, result_of(op));
    for (size_t i = 0; i < op->operands.count; i++)
        if (variation_of(survey, op->operands.items[i]) != UNIFORM)
            return VARYING;
    return is_memref_store(op) ? VARYING : UNIFORM;
}

static void note_width(Survey *survey, const Type *type) {
    if (storage_size(type) > survey->widest_bytes)
        survey->widest_bytes = storage_size(type);
}

static void set_stride(Survey *survey, Values values, int64_t stride) {
    for (size_t i = 0; i < values.count; i++) {
        map_put(&survey->strides, values.items[i],
                COPY_ARRAY(survey->strides.arena, int64_t, &stride, 1));
        if (!is_index(type_of(values.items[i])))
            note_width(survey, type_of(values.items[i]));
    }
}

static bool are_uniform(const Survey *survey, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (variation_of(survey, values.items[i]) != UNIFORM)
            return false;
    return true;
}

bool is_shared_control(const Survey *survey, const Op *op) {
    if (!is_sequential_loop(op))
        return condition_of(op) && are_uniform(survey, VALUES(condition_of(op)));
    LoopBounds bounds = loop_bounds(op);
    return are_uniform(survey, VALUES(bounds.lower, bounds.upper, bounds.step));
}

static bool is_uniform(void *survey, Value *value) {
    return variation_of(survey, value) == UNIFORM;
}

/* Its first lane must follow from its operands' first lanes, so none of them may be a vector. */
static int64_t find_stride(const Survey *survey, Inductions *inductions, const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (variation_of(survey, op->operands.items[i]) == VARYING)
            return DYNAMIC;
    if (op_is(op, ARITH_INDEX_CAST) && !is_index(type_of(result_of(op))))
        return lane_stride(survey, op->operands.items[0]);
    bool gives_index = op->results.count == 1 && is_index(type_of(result_of(op)));
    const AffineExpr *stride = gives_index ? stride_of(inductions, result_of(op), 0) : NULL;
    return stride && stride->kind == AFFINE_CONSTANT && stride->value ? stride->value : DYNAMIC;
}

int64_t element_stride(const Survey *survey, const Op *access) {
    Values indices = accessed_indices(access);
    Strides layout;
    strides_of(type_of(accessed_memref(access)), &layout);
    int64_t sum = 0;
    for (size_t d = 0; d < indices.count; d++)
        if (lane_stride(survey, indices.items[d]))
            sum =
                static_add(sum, static_mul(lane_stride(survey, indices.items[d]), layout.items[d]));
    return sum;
}

static bool has_few_bits(Value *index) {
    Interval bounds = bounds_of(index);
    return bounds.least >= 0 && bounds.most <= MAX_TABLE_INDEX;
}

Spacing spacing_of(const Survey *survey, const Op *access) {
    const Traffic *traffic = traffic_of(survey, accessed_memref(access));
    const Type *type = type_of(traffic->memref);
    Values indices = accessed_indices(access);
    size_t last = indices.count - 1;
    Strides layout;
    strides_of(type, &layout);
    if (!indices.count || layout.items[last] != 1 || is_bool(type->element) ||
        traffic->is_revisited)
        return NO_SPACING;
    int64_t stride = element_stride(survey, access);
    bool keeps_to_row = are_uniform(survey, values_slice(indices, 0, last));
    if (traffic->counter)
        return keeps_to_row && storage_size(type->element) >= 4 ? APPENDED : NO_SPACING;
    if (stride == 1 || traffic->is_written)
        return stride == 1 ? ADJACENT : NO_SPACING;
    bool has_all_lanes = parent_of(access) == survey->loop;
    if (stride != DYNAMIC)
        return has_all_lanes && stride > 1 && stride <= MAX_LANE_STRIDE ? STRIDED : NO_SPACING;
    Quotient quotient;
    if (has_all_lanes && keeps_to_row && as_quotient(indices.items[last], &quotient) &&
        quotient.divisor >= LEAST_REPEATS && lane_stride(survey, quotient.dividend) == 1)
        return REPEATED;
    bool is_lookup = keeps_to_row && has_few_bits(indices.items[last]);
    return is_lookup && storage_size(type->element) >= 4 ? GATHERED : NO_SPACING;
}

static void classify_access(Survey *survey, const Op *access) {
    const Traffic *traffic = traffic_of(survey, accessed_memref(access));
    if ((!traffic->is_written || traffic->pivot) && are_uniform(survey, access->operands))
        return;
    set_stride(survey, access->results, DYNAMIC);
    Spacing spacing = spacing_of(survey, access);
    survey->spacings |= 1u << spacing;
    survey->fits_lanes &= spacing != NO_SPACING;
    survey->vector_gain -= spacing == GATHERED ? GATHER_OPS : 0;
    survey->walks_memory |= spacing < GATHERED && parent_of(access) == survey->loop;
    const Type *element = type_of(traffic->memref)->element;
    note_width(survey, element);
    if (storage_size(element) < survey->narrowest_bytes)
        survey->narrowest_bytes = storage_size(element);
}

/* The first value of the counter whose place it checks; or NULL. */
static Value *checked_counter(const Survey *survey, const Op *check) {
    for (size_t slot = 0; slot < survey->loop->results.count; slot++)
        if (map_get(&survey->carried[slot].checks, check))
            return initial_values(survey->loop).items[slot];
    return NULL;
}

bool is_foreseeable(const Survey *survey, const Op *check) {
    const Op *test = op_is(check, RT_CHECK) ? operand(check, CHECK_HOLDS)->op : NULL;
    if (survey->holds_loops || !op_is(test, ARITH_CMPI) || cmpi_predicate(test) != CMPI_ULT ||
        !is_index(type_of(operand(test, BINARY_LHS))) ||
        is_defined_within(operand(test, BINARY_RHS), survey->loop))
        return false;
    return checked_counter(survey, check) || has_few_bits(operand(test, BINARY_LHS));
}

Value *build_will_pass(Builder *b, const Survey *survey, const Op *check, Value *trips) {
    const Op *test = operand(check, CHECK_HOLDS)->op;
    Value *size = operand(test, BINARY_RHS), *first = checked_counter(survey, check);
    if (!first)
        return arith_cmpi(b, CMPI_UGT, size,
                          arith_index(b, (int64_t)bounds_of(operand(test, BINARY_LHS)).most));
    size = arith_binary(b, ARITH_MINUI, size,
                        arith_index(b, INT64_MAX >> (64 - type_of(first)->width)));
    Value *used = arith_binary(b, ARITH_MINUI, cast_to_index(b, first), size);
    return arith_cmpi(b, CMPI_ULE, trips, arith_subi(b, size, used));
}

/* False at an inner loop that the iterations cannot share. */
static bool classify(Survey *survey, Inductions *inductions, const Op *op) {
    if (is_access(op)) {
        classify_access(survey, op);
    } else if (op->region_count) {
        set_stride(survey, op->results, DYNAMIC);
        if (is_sequential_loop(op))
            set_stride(survey, carried_by(op), DYNAMIC);
        survey->fits_lanes &= are_numbers(op->results);
        for (const Op *outer = op; is_sequential_loop(op) && outer != survey->loop;
             outer = parent_of(outer))
            if (!is_shared_control(survey, outer))
                return false;
    } else if (!has_trait(op, OP_TERMINATOR) && !are_uniform(survey, op->operands)) {
        set_stride(survey, op->results, DYNAMIC); /* so that it is not taken for invariant */
        set_stride(survey, op->results, find_stride(survey, inductions, op));
        survey->vector_gain += op->results.count == 1 && !is_index(type_of(result_of(op))) &&
                               !is_index(type_of(op->operands.items[0]));
        bool can_widen = has_trait(op, OP_ELEMENTWISE) ? !can_trap(op) : is_foreseeable(survey, op);
        survey->fits_lanes &= can_widen && are_numbers(op->operands) && are_numbers(op->results);
    }
    return true;
}

static bool note_carried(Survey *survey, size_t slot) {
    Value *value = carried_by(survey->loop).items[slot];
    Carried *carried = &survey->carried[slot];
    if (survey->holds_loops || !is_number(type_of(value)) ||
        !read_carried(survey->loop, slot, carried))
        return false;
    set_stride(survey, VALUES(value), DYNAMIC);
    if (carried->role != COUNTER)
        note_width(survey, type_of(value));
    for (size_t i = 0; i < carried->stores.count; i++)
        ((Traffic *)traffic_of(survey, accessed_memref(carried->stores.items[i])))->counter = value;
    return true;
}

bool survey_loop(Op *loop, Survey *out) {
    Arena *arena = context_of(loop)->scratch;
    *out = (Survey){.loop = loop,
                    .strides.arena = arena,
                    .carried = NEW_ARRAY(arena, Carried, loop->results.count),
                    .fits_lanes = true,
                    .widest_bytes = 1,
                    .narrowest_bytes = SIZE_MAX};
    if (!counts_by_one(loop))
        return false;
    WALK (op, loop)
        if (!note_effects(out, op))
            return false;
    for (size_t slot = 0; slot < loop->results.count; slot++)
        if (!note_carried(out, slot))
            return false;
    for (size_t i = 0; i < out->traffic.count; i++)
        if (!can_share(out, &out->traffic.items[i]))
            return false;
    set_stride(out, indices_of(loop), 1);
    Inductions inductions = inductions_of(counted_for(loop));
    inductions.is_invariant = is_uniform;
    inductions.user = out;
    WALK (op, loop)
        if (!classify(out, &inductions, op))
            return false;
    return out->spacings;
}

Value *build_lie_apart(Builder *b, const Survey *survey) {
    Value *holds = arith_bool(b, true);
    const Traffic *all = survey->traffic.items, *end = all + survey->traffic.count;
    for (const Traffic *written = all; written < end; written++) {
        if (!written->is_written)
            continue;
        Footprint x = footprint_of(b, written->memref);
        if (type_of(written->memref)->layout)
            holds = arith_binary(b, ARITH_ANDI, holds, build_never_repeats(b, &x));
        for (const Traffic *other = all; other < end; other++) {
            if ((other->is_written && other <= written) ||
                !may_overlap(written->memref, other->memref))
                continue;
            Footprint y = footprint_of(b, other->memref);
            holds = arith_binary(b, ARITH_ANDI, holds, build_disjoint(b, &x, &y));
        }
    }
    return holds;
}
