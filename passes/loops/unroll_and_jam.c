#include "passes/loops/unroll_and_jam.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/vector/widening.h"

typedef struct Copier {
    Builder *b;
    const Survey *survey;
    Width width;
    Map values[MAX_COPIES]; /* a vector for what is VARYING; for what is CONSECUTIVE, the first lane
                             */
    Value *masks[MAX_COPIES];
    size_t depth; /* in masked blocks, of which each copy has its own */
    Map held;     /* for a revisited memref, what its element is by now */
} Copier;

static Value *lanes_of(Copier *c, size_t copy, Value *value) {
    Value *result = in_lanes(c->b, mapped(&c->values[copy], value), c->width.lanes);
    if (c->width.lanes > 1 && variation_of(c->survey, value) == CONSECUTIVE)
        return arith_addi(c->b, result, vector_step(c->b, c->width.lanes));
    return result;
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

static void widen_access(Copier *c, size_t copy, const Op *op) {
    Values written = accessed_indices(op);
    Value *at[MAX_RANK], *memref = accessed_memref(op), *mask = c->masks[copy];
    for (size_t d = 0; d < written.count; d++)
        at[d] = mapped(&c->values[copy], written.items[d]);
    Values indices = {at, written.count};
    if (op->results.count)
        map_put(&c->values[copy], result_of(op),
                widen_load(c->b, result_of(op), memref, indices, c->width.lanes, mask));
    else
        vector_maskedstore(c->b, lanes_of(c, copy, indexed_access(op).stored), memref, indices,
                           mask);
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

void build_jammed(Builder *b, const Survey *survey, Width width, Value *first, Value *count) {
    const Block *body = body_of(survey->loop, 0);
    Map empty = {.arena = b->context->scratch};
    Copier c = {.b = b, .survey = survey, .width = width, .held = empty};
    for (size_t copy = 0; copy < width.copies; copy++) {
        Value *offset = arith_index(b, (int64_t)copy * width.lanes);
        c.values[copy] = empty;
        map_put(&c.values[copy], argument(body, 0), arith_addi(b, first, offset));
        if (count)
            c.masks[copy] = vector_create_mask(b, width.lanes, arith_subi(b, count, offset));
    }
    copy_block(&c, body);
    b->location = survey->loop->location;
}
