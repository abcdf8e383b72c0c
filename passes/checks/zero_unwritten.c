/* Fills with zeros the new tensors and buffers that are surely read before they are written, and
 * warns at the read. Runs after inlining, and before any rewrite that takes them to hold anything.
 */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/complex/complex.h"
#include "dialects/core/ir/effects.h"
#include "dialects/linalg/linalg.h"
#include "passes/analysis/program.h"
#include "passes/passes.h"

enum { MAX_DEPTH = 8 /* of the views, loops and calls that a search follows */ };

/* NULL for a type that has none. */
static Value *zero_of(Builder *b, const Type *type) {
    if (is_complex(type)) {
        const Attr *zero = bits_attr(type->element, 0);
        return BUILD_VALUE(b, COMPLEX_CONSTANT, .result_types = TYPES(type),
                           .attributes =
                               NAMED({"value", array_attr(b->context, ATTRS(zero, zero))}));
    }
    if (is_float(element_of(type)) && !is_memref(type))
        return arith_float(b, type, 0);
    return is_int_or_index(element_of(type)) && !is_memref(type) ? arith_int(b, type, 0) : NULL;
}

static bool reads_elements(const Use *use) {
    return usage_of(use) & USE_READ && !is_dead(use->user);
}

/* The parameter that an operand becomes in a function of this module, or NULL. */
static Value *parameter_for(Program *program, const Use *use) {
    const Function *callee = function_called_by(program, use->user);
    return callee && !is_declaration(callee->op) ? argument(body_of(callee->op, 0), use_index(use))
                                                 : NULL;
}

/* Whether it is in the region of a while loop that runs first, and at least once. */
static bool is_in_condition(const Op *op) {
    return control_of(parent_of(op)) == CONTROL_WHILE &&
           op->block == body_of(parent_of(op), WHILE_BEFORE);
}

/* Whether `op` runs in the first turn of `loop`, if it runs in any. */
static bool runs_in_first_turn(const Op *op, const Op *loop) {
    for (const Op *outer; (outer = parent_of(op)) != loop; op = outer) {
        if (!is_in_condition(op) &&
            (!is_sequential_loop(outer) || is_defined_within(loop_bounds(outer).upper, loop) ||
             is_defined_within(loop_bounds(outer).lower, loop)))
            return false;
    }
    return true;
}

/* The calls that get what `op` returns. */
static OpList receivers_of(Program *program, const Op *op) {
    const Function *function = map_get(&program->function_of, parent_of(op));
    return has_trait(op, OP_RETURN) && function ? function->calls : (OpList){0};
}

/* How a search has come to a tensor. */
typedef struct SearchPath {
    const Op *loop; /* that carries it, whose later turns see other contents; or NULL */
    Op *call;       /* that passed it to its function; or NULL */
    const struct SearchPath *caller;
} SearchPath;

static const Op *tensor_reader(Program *program, const Use *use, SearchPath trail, int depth);

static const Op *any_reader(Program *program, const Value *tensor, SearchPath trail, int depth) {
    const Op *reader = NULL;
    for (const Use *use = tensor->first_use; use && depth && !reader; use = use->next)
        reader = tensor_reader(program, use, trail, depth - 1);
    return reader;
}

/* The op that reads a tensor's elements by this use, or by what it leads to; or NULL. */
static const Op *tensor_reader(Program *program, const Use *use, SearchPath trail, int depth) {
    Op *op = use->user;
    if (trail.loop && !runs_in_first_turn(op, trail.loop))
        return NULL;
    if (has_trait(op, OP_RETURN) && trail.call)
        return any_reader(program, trail.call->results.items[use_index(use)], *trail.caller, depth);
    if (reads_elements(use) || (has_trait(op, OP_RETURN) && is_public(parent_of(op))))
        return op;
    const Value *next = parameter_for(program, use);
    if (next)
        return any_reader(program, next, (SearchPath){.call = op, .caller = &trail}, depth);
    bool is_tested = has_trait(op, OP_TERMINATOR) && is_in_condition(op);
    if (is_sequential_loop(op) || shares_outputs(op) || control_of(op) == CONTROL_WHILE ||
        is_tested) {
        next = targets_of(use).items[0];
        trail.loop = is_tested ? parent_of(op) : op;
    } else if (op->results.count == 1 && is_tensor(type_of(result_of(op))) &&
               (viewed_by(result_of(op)) == used_value(use) || op->info->def->rearrange) &&
               (!trail.loop || has_static_shape(type_of(result_of(op))))) {
        next = result_of(op);
    }
    const Op *reader = next ? any_reader(program, next, trail, depth) : NULL;
    OpList calls = receivers_of(program, op);
    for (size_t i = 0; i < calls.count && !reader; i++)
        reader = any_reader(program, calls.items[i]->results.items[use_index(use)], trail, depth);
    return reader;
}

static void collect_uses(Program *program, Value *buffer, UseList *uses) {
    UseList all = uses_through_views(buffer);
    for (size_t i = 0; i < all.count; i++) {
        const Op *op = all.items[i]->user;
        bool only_frees = frees_operand(op) && !op->results.count;
        if (usage_of(all.items[i]) != USE_SHAPE && !only_frees)
            PUSH(program->scratch, uses, all.items[i]);
    }
}

/* Whether `first` is done reading before `other` can run. Both lie within `home`'s region. */
static bool comes_first(const Use *first, const Op *other, const Block *home) {
    const Op *op = first->user;
    const Type *type = type_of(used_value(first));
    for (; !ancestor_in(other, op->block); op = parent_of(op)) {
        if (op->block->parent == home->parent)
            return op->block == home;
        if (is_in_condition(op) && ancestor_in(other, body_of(parent_of(op), WHILE_AFTER)))
            return comes_first(first, op->block->last, home);
    }
    if (op->block->previous && op->block != home)
        return false;
    const Op *beside = ancestor_in(other, op->block), *loop = NULL;
    for (const Op *outer = op; outer->block->parent != home->parent;)
        if (has_trait(outer = parent_of(outer), OP_LOOP) || outer->block->previous)
            loop = outer;
    if (loop && !(runs_in_first_turn(first->user, loop) &&
                  (has_static_shape(type) || !is_defined_within(used_value(first), loop))))
        return false;
    return beside == first->user || (beside != op && is_before(op, beside));
}

/* The op that reads a buffer before any can have written to it; or NULL. */
static const Op *buffer_reader(Program *program, Value *buffer, int depth) {
    UseList uses = {0};
    collect_uses(program, buffer, &uses);
    const Use *first = NULL;
    for (size_t i = 0; i < uses.count; i++)
        if (!first || comes_first(uses.items[i], first->user, block_of(buffer)))
            first = uses.items[i];
    for (size_t i = 0; i < uses.count; i++) {
        const Use *use = uses.items[i];
        bool only_reads = reads_elements(use) && !may_write_memory(use);
        if (use != first && !only_reads && !comes_first(first, use->user, block_of(buffer)))
            return NULL;
    }
    if (!first || reads_elements(first))
        return first ? first->user : NULL;
    Value *parameter = depth ? parameter_for(program, first) : NULL;
    const Op *reader = parameter ? buffer_reader(program, parameter, depth - 1) : NULL;
    /* A parameter is not followed back out, since other callers may have written to theirs. */
    OpList calls = buffer->op && depth ? receivers_of(program, first->user) : (OpList){0};
    for (size_t i = 0; i < calls.count && !reader; i++)
        reader = buffer_reader(program, calls.items[i]->results.items[use_index(first)], depth - 1);
    return reader;
}

/* Returns the tensor that holds the zeros. */
static Value *fill_for(const Op *reader, Value *array) {
    Builder b = builder_after(array->op);
    Value *zero = zero_of(&b, type_of(array)->element);
    if (!zero || element_count(type_of(array)) == 0)
        return array;
    warning_at(b.context, reader->location,
               "this reads memory from line %" PRIu32 " that was never written, and gets zeros",
               place_of(b.context, b.location).line);
    return linalg_fill(&b, zero, array);
}

static Status zero_unwritten(UNUSED Pass *pass, Op *module) {
    Program program = program_of(module);
    OpList ops = collect_ops(module, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (is_allocation(op)) {
            const Op *reader = buffer_reader(&program, result_of(op), MAX_DEPTH);
            if (reader)
                fill_for(reader, result_of(op));
        } else if (op->results.count && is_unwritten(result_of(op))) {
            FOR_EACH_USE (use, result_of(op)) {
                const Op *reader = tensor_reader(&program, use, (SearchPath){0}, MAX_DEPTH);
                if (reader)
                    set_operand(use->user, use_index(use), fill_for(reader, result_of(op)));
            }
        }
    }
    return STATUS_OK;
}

const PassDef zero_unwritten_pass = {
    .name = "zero-unwritten",
    .summary = "Fills with zeros the memory that is surely read before it is written.",
    .on_module = zero_unwritten,
};
