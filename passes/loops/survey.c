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
    Arena *arena = survey->variations.arena;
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
    return is_plain_loop(loop) && !loop->results.count &&
           is_index(type_of(loop_bounds(loop).step)) &&
           constant_i64(loop_bounds(loop).step, &step) && step == 1;
}

bool may_regroup(const Op *op) {
    return !is_float(type_of(op->results.items[0])) || allows_fastmath(op, FASTMATH_REASSOC) ||
           op_is(op, ARITH_MAXIMUMF) || op_is(op, ARITH_MINIMUMF);
}

bool carries_in_order(const Op *loop) {
    Values yielded = yielded_by(loop, 0);
    for (size_t i = 0; i < yielded.count; i++)
        if (yielded.items[i]->op && !may_regroup(yielded.items[i]->op))
            return true;
    return false;
}

static bool note_effects(Survey *survey, Op *op) {
    if (is_access(op))
        return note_access(survey, op);
    if (op->region_count)
        return is_plain_loop(op) || condition_of(op);
    return op_is(op, RT_CHECK) || !(effects_of(op) & ~EFFECT_TRAP);
}

/* Whether each iteration keeps to a position of its own in some dimension. */
static bool is_parted(Op *loop, const Traffic *traffic) {
    Inductions inductions = inductions_of(counted_for(loop));
    Values first = accessed_indices(traffic->accesses.items[0]);
    for (size_t dim = 0; dim < first.count; dim++) {
        bool agree = follows_index(&inductions, first.items[dim]);
        for (size_t i = 1; i < traffic->accesses.count; i++)
            agree &= accessed_indices(traffic->accesses.items[i]).items[dim] == first.items[dim];
        if (agree)
            return true;
    }
    return false;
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

Variation variation_of(const Survey *survey, const Value *value) {
    const Variation *known = map_get(&survey->variations, value);
    return known ? *known : UNIFORM;
}

Variation variation_of_op(const Survey *survey, const Op *op) {
    if (op->results.count)
        return variation_of(survey, result_of(op));
    for (size_t i = 0; i < op->operands.count; i++)
        if (variation_of(survey, op->operands.items[i]) != UNIFORM)
            return VARYING;
    return is_memref_store(op) ? VARYING : UNIFORM;
}

static void set_variation(Survey *survey, Values values, Variation variation) {
    static const Variation all[] = {UNIFORM, CONSECUTIVE, VARYING};
    for (size_t i = 0; i < values.count; i++) {
        map_put(&survey->variations, values.items[i], &all[variation]);
        const Type *type = type_of(values.items[i]);
        size_t bytes = variation == VARYING && !is_index(type) ? storage_size(type) : 0;
        if (bytes > survey->widest_bytes)
            survey->widest_bytes = bytes;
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
static bool is_consecutive(const Survey *survey, Inductions *inductions, const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (variation_of(survey, op->operands.items[i]) == VARYING)
            return false;
    return op->results.count == 1 && is_index(type_of(result_of(op))) &&
           follows_index(inductions, result_of(op));
}

static bool runs_along_memory(const Survey *survey, const Op *access) {
    const Type *type = type_of(accessed_memref(access));
    Values indices = accessed_indices(access);
    Strides strides;
    size_t last = indices.count - 1;
    return indices.count && variation_of(survey, indices.items[last]) == CONSECUTIVE &&
           are_uniform(survey, values_slice(indices, 0, last)) && strides_of(type, &strides) &&
           strides.items[last] == 1 && !is_bool(type->element);
}

static void classify_access(Survey *survey, const Op *access) {
    const Traffic *traffic = traffic_of(survey, accessed_memref(access));
    if (!traffic->is_written && are_uniform(survey, access->operands))
        return;
    set_variation(survey, access->results, VARYING);
    survey->fits_lanes &= !traffic->is_revisited && runs_along_memory(survey, access);
    size_t bytes = storage_size(type_of(traffic->memref)->element);
    if (bytes > survey->widest_bytes)
        survey->widest_bytes = bytes;
    if (bytes < survey->narrowest_bytes)
        survey->narrowest_bytes = bytes;
}

/* False at an inner loop that the iterations cannot share. */
static bool classify(Survey *survey, Inductions *inductions, const Op *op) {
    if (is_access(op)) {
        classify_access(survey, op);
    } else if (op->region_count) {
        set_variation(survey, op->results, VARYING);
        if (is_sequential_loop(op))
            set_variation(survey, carried_by(op), VARYING);
        survey->fits_lanes &= are_numbers(op->results);
        for (const Op *outer = op; is_sequential_loop(op) && outer != survey->loop;
             outer = parent_of(outer))
            if (!is_shared_control(survey, outer))
                return false;
    } else if (!has_trait(op, OP_TERMINATOR) && !are_uniform(survey, op->operands)) {
        set_variation(survey, op->results, VARYING); /* so that it is not taken for invariant */
        if (is_consecutive(survey, inductions, op))
            set_variation(survey, op->results, CONSECUTIVE);
        survey->fits_lanes &= has_trait(op, OP_ELEMENTWISE) && !can_trap(op) &&
                              are_numbers(op->operands) && are_numbers(op->results);
    }
    return true;
}

bool survey_loop(Op *loop, Survey *out) {
    *out = (Survey){.loop = loop,
                    .variations.arena = context_of(loop)->scratch,
                    .fits_lanes = true,
                    .widest_bytes = 1,
                    .narrowest_bytes = SIZE_MAX};
    if (!counts_by_one(loop))
        return false;
    WALK (op, loop)
        if (!note_effects(out, op))
            return false;
    bool writes = false;
    for (size_t i = 0; i < out->traffic.count; i++) {
        Traffic *traffic = &out->traffic.items[i];
        writes |= traffic->is_written;
        traffic->is_revisited = traffic->is_written && !is_parted(loop, traffic);
        if (traffic->is_revisited && !is_revisited(loop, traffic))
            return false;
    }
    set_variation(out, arguments_of(body_of(loop, 0)), CONSECUTIVE);
    Inductions inductions = inductions_of(counted_for(loop));
    inductions.is_invariant = is_uniform;
    inductions.user = out;
    WALK (op, loop)
        if (!classify(out, &inductions, op))
            return false;
    return writes;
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
