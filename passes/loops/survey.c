#include "passes/loops/survey.h"

#include "dialects/arith/arith.h"
#include "dialects/core/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/schedule/overlap.h"

enum { MAX_MEMREFS = 12 };

bool is_access(const Op *op) { return op_is(op, MEMREF_LOAD) || op_is(op, MEMREF_STORE); }

Value *accessed_memref(const Op *access) {
    return operand(access, op_is(access, MEMREF_LOAD) ? LOAD_MEMREF : STORE_MEMREF);
}

Values accessed_indices(const Op *access) {
    return operands(access, op_is(access, MEMREF_LOAD) ? LOAD_INDICES : STORE_INDICES);
}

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
    traffic->is_written |= op_is(access, MEMREF_STORE);
    return survey->traffic.count <= MAX_MEMREFS;
}

static bool is_plain_loop(const Op *op) {
    return op_is(op, SCF_FOR) && !op_attr(op, "unsignedCmp") && !op_attr(op, SCHEDULED_LOOP);
}

bool counts_by_one(const Op *loop) {
    int64_t step;
    return is_plain_loop(loop) && !loop->results.count &&
           is_index(type_of(operand(loop, FOR_STEP))) &&
           constant_i64(operand(loop, FOR_STEP), &step) && step == 1;
}

bool carries_in_order(const Op *loop) {
    Values yielded = yielded_by(loop, 0);
    for (size_t i = 0; i < yielded.count; i++) {
        const Op *op = yielded.items[i]->op;
        if (op && is_float(type_of(yielded.items[i])) && !allows_fastmath(op, FASTMATH_REASSOC) &&
            !op_is(op, ARITH_MAXIMUMF) && !op_is(op, ARITH_MINIMUMF))
            return true;
    }
    return false;
}

static bool note_effects(Survey *survey, Op *op) {
    if (is_access(op))
        return note_access(survey, op);
    if (op->region_count)
        return is_plain_loop(op) || op_is(op, SCF_IF);
    return op_is(op, RT_CHECK) || op_is(op, SCF_YIELD) || !(effects_of(op) & ~EFFECT_TRAP);
}

/* Whether `value` is `index`, plus or minus what is defined outside `scope`. */
static bool follows(const Value *value, const Value *index, const Op *scope) {
    while (value != index) {
        const Op *op = value->op;
        if (!op_is(op, ARITH_ADDI) && !op_is(op, ARITH_SUBI))
            return false;
        bool is_second = op_is(op, ARITH_ADDI) && is_defined_within(op->operands.items[1], scope);
        if (is_defined_within(op->operands.items[!is_second], scope))
            return false;
        value = op->operands.items[is_second];
    }
    return true;
}

static bool is_parted_along(const Op *loop, const Traffic *traffic, size_t dim) {
    const Value *position = accessed_indices(traffic->accesses.items[0]).items[dim];
    for (size_t i = 1; i < traffic->accesses.count; i++)
        if (accessed_indices(traffic->accesses.items[i]).items[dim] != position)
            return false;
    return follows(position, argument(body_of(loop, 0), 0), loop);
}

static bool is_parted(const Op *loop, const Traffic *traffic) {
    for (size_t dim = 0; dim < rank_of(type_of(traffic->memref)); dim++)
        if (is_parted_along(loop, traffic, dim))
            return true;
    return false;
}

static bool is_revisited(const Op *loop, const Traffic *traffic) {
    const Op *first = traffic->accesses.items[0], *inner = parent_of(first);
    if (!op_is(inner, SCF_FOR) || ancestor_with(inner, OP_LOOP) != loop)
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
    bool moves = false;
    for (size_t dim = 0; dim < indices.count; dim++) {
        if (follows(indices.items[dim], argument(first->block, 0), loop))
            moves = true;
        else if (is_defined_within(indices.items[dim], loop))
            return false;
    }
    return moves;
}

Variation variation_of(const Survey *survey, const Value *value) {
    const Variation *known = map_get(&survey->variations, value);
    return known ? *known : SAME;
}

Variation variation_of_op(const Survey *survey, const Op *op) {
    if (op->results.count)
        return variation_of(survey, result_of(op));
    for (size_t i = 0; i < op->operands.count; i++)
        if (variation_of(survey, op->operands.items[i]) != SAME)
            return VARIED;
    return op_is(op, MEMREF_STORE) ? VARIED : SAME;
}

static void set_variation(Survey *survey, Values values, Variation variation) {
    static const Variation all[] = {SAME, SHIFTED, VARIED};
    for (size_t i = 0; i < values.count; i++) {
        map_put(&survey->variations, values.items[i], &all[variation]);
        const Type *type = type_of(values.items[i]);
        size_t bytes = variation == VARIED && !is_index(type) ? storage_size(type) : 0;
        if (bytes > survey->widest_bytes)
            survey->widest_bytes = bytes;
    }
}

static bool are_same(const Survey *survey, Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (variation_of(survey, values.items[i]) != SAME)
            return false;
    return true;
}

bool is_shared_control(const Survey *survey, const Op *op) {
    return op->region_count &&
           are_same(survey, values_slice(op->operands, 0, op_is(op, SCF_FOR) ? FOR_INITS : 1));
}

static bool is_shift(const Survey *survey, const Op *op) {
    if (!op_is(op, ARITH_ADDI) && !op_is(op, ARITH_SUBI))
        return false;
    Variation lhs = variation_of(survey, op->operands.items[0]);
    Variation rhs = variation_of(survey, op->operands.items[1]);
    return (lhs == SHIFTED && rhs == SAME) ||
           (lhs == SAME && rhs == SHIFTED && op_is(op, ARITH_ADDI));
}

static bool runs_along_memory(const Survey *survey, const Op *access) {
    const Type *type = type_of(accessed_memref(access));
    Values indices = accessed_indices(access);
    Strides strides;
    size_t last = indices.count - 1;
    return indices.count && variation_of(survey, indices.items[last]) == SHIFTED &&
           are_same(survey, values_slice(indices, 0, last)) && strides_of(type, &strides) &&
           strides.items[last] == 1 && !is_bool(type->element);
}

static void classify_access(Survey *survey, const Op *access) {
    const Traffic *traffic = traffic_of(survey, accessed_memref(access));
    if (!traffic->is_written && are_same(survey, access->operands))
        return;
    set_variation(survey, access->results, VARIED);
    survey->fits_lanes &= !traffic->is_revisited && runs_along_memory(survey, access);
    size_t bytes = storage_size(type_of(traffic->memref)->element);
    if (bytes > survey->widest_bytes)
        survey->widest_bytes = bytes;
    if (bytes < survey->narrowest_bytes)
        survey->narrowest_bytes = bytes;
}

/* False at an inner loop that the iterations cannot share. */
static bool classify(Survey *survey, const Op *op) {
    if (is_access(op)) {
        classify_access(survey, op);
    } else if (op->region_count) {
        set_variation(survey, op->results, VARIED);
        if (op_is(op, SCF_FOR))
            set_variation(survey, values_from(arguments_of(body_of(op, 0)), 1), VARIED);
        survey->fits_lanes &= are_numbers(op->results);
        for (const Op *outer = op; op_is(op, SCF_FOR) && outer != survey->loop;
             outer = parent_of(outer))
            if (!is_shared_control(survey, outer))
                return false;
    } else if (is_shift(survey, op)) {
        set_variation(survey, op->results, SHIFTED);
    } else if (!op_is(op, SCF_YIELD) && !are_same(survey, op->operands)) {
        set_variation(survey, op->results, VARIED);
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
    set_variation(out, arguments_of(body_of(loop, 0)), SHIFTED);
    WALK (op, loop)
        if (!classify(out, op))
            return false;
    return writes;
}

/* The bytes from a memref's first element to past its last. */
typedef struct Extent {
    Value *start, *end;
} Extent;

static Value *both(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_ANDI, lhs, rhs);
}

/* Adds to `holds` that the strides are not negative, and for a memref that is written, that each
 * steps over all the dimensions after it. */
static Extent build_extent(Builder *b, const Traffic *traffic, Value **holds) {
    const Type *type = type_of(traffic->memref);
    Slice layout = memref_metadata(b, traffic->memref).layout;
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1), *length = one;
    for (size_t dim = rank_of(type); dim-- > 0;) {
        Value *stride = mixed_value(b, layout.strides.items[dim]);
        Value *last = arith_subi(b, mixed_value(b, layout.sizes.items[dim]), one);
        if (type->layout)
            *holds = both(b, *holds,
                          arith_cmpi(b, CMPI_SGE, stride, traffic->is_written ? length : zero));
        length = arith_addi(b, length, arith_muli(b, last, stride));
    }
    Value *bytes = arith_index(b, (int64_t)storage_size(type->element));
    Value *data = BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX,
                              .operands = VALUES(traffic->memref));
    Value *start =
        arith_addi(b, data, arith_muli(b, mixed_value(b, layout.offsets.items[0]), bytes));
    return (Extent){start, arith_addi(b, start, arith_muli(b, length, bytes))};
}

Value *build_lie_apart(Builder *b, const Survey *survey) {
    Value *holds = arith_bool(b, true);
    Extent extents[MAX_MEMREFS] = {0};
    const Traffic *all = survey->traffic.items;
    for (size_t i = 0; i < survey->traffic.count; i++)
        if (all[i].is_written)
            extents[i] = build_extent(b, &all[i], &holds);
    for (size_t i = 0; i < survey->traffic.count; i++) {
        for (size_t j = 0; all[i].is_written && j < survey->traffic.count; j++) {
            if ((all[j].is_written && j <= i) || !may_overlap(all[i].memref, all[j].memref))
                continue;
            if (!extents[j].start)
                extents[j] = build_extent(b, &all[j], &holds);
            Value *below = arith_cmpi(b, CMPI_ULE, extents[i].end, extents[j].start);
            Value *above = arith_cmpi(b, CMPI_ULE, extents[j].end, extents[i].start);
            holds = both(b, holds, arith_binary(b, ARITH_ORI, below, above));
        }
    }
    return holds;
}
