#include "passes/schedule/lift.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/memref/memref.h"
#include "passes/linalg/sums.h"
#include "passes/schedule/lifter.h"
#include "passes/schedule/overlap.h"
#include "passes/schedule/scatters.h"
#include "passes/vector/widening.h"

enum { LARGEST_BODY = 4000 };

/* Where in a body an op is. */
typedef struct Position {
    size_t mask;     /* the node that says whether it runs, or NO_NODE */
    unsigned phases; /* in which a check there must be made */
} Position;

static size_t define(Lifter *lifter, const Value *value, Node node) {
    node.type = type_of(value);
    size_t number = add_node(lifter->kernel, node);
    set_node(lifter, value, number);
    return number;
}

static size_t add_logic(Lifter *lifter, OpCode code, size_t lhs, size_t rhs) {
    return lhs == NO_NODE ? rhs
                          : add_op(lifter->kernel, code, bool_type(lifter->b.context), lhs, rhs);
}

static size_t add_negation(Lifter *lifter, size_t condition) {
    size_t all = add_outer(lifter->kernel, arith_bool(&lifter->b, true));
    return add_logic(lifter, ARITH_XORI, condition, all);
}

static Node load_node(Address *address, size_t mask) {
    Node node = {NODE_LOAD, .access = &address->access, .is_guarded = mask != NO_NODE};
    if (address->further != NO_NODE)
        node.operands[node.operand_count++] = address->further;
    if (node.is_guarded)
        node.operands[node.operand_count++] = mask;
    return node;
}

static bool lift_load(Lifter *lifter, const Op *load, Position at) {
    Value *buffer = indexed_access(load).base;
    Address address;
    lifter->is_planned |= op_attr(load, IN_BOUNDS) != NULL;
    for (size_t i = 0; !op_attr(load, IN_BOUNDS) && i < lifter->nest.outputs.count; i++)
        if (may_overlap(buffer, lifter->nest.outputs.items[i]))
            return false;
    if (!lift_element(lifter, buffer, indexed_access(load).indices, &address))
        return false;
    define(lifter, result_of(load), load_node(&address, at.mask));
    return true;
}

/* An op that might trap or raise an exception must be told where it is not meant to run. */
static bool guard(const Op *op, Node *node, size_t mask) {
    const Type *type = op->operands.count ? type_of(op->operands.items[0]) : NULL;
    if (mask == NO_NODE || !type || !(can_trap(op) || may_raise(op->code, type)))
        return true;
    if (!has_trait(op, OP_ELEMENTWISE) || !(is_float(type) || is_int_or_index(type)) ||
        node->operand_count == MAX_NODE_OPERANDS)
        return false;
    node->operands[node->operand_count++] = mask;
    return node->is_guarded = true;
}

static bool lift_plain_op(Lifter *lifter, const Op *op, Position at) {
    bool is_check = op_is(op, RT_CHECK);
    if (op->operands.count > MAX_NODE_OPERANDS ||
        (!is_check && (effects_of(op) & ~(unsigned)EFFECT_TRAP || op->results.count != 1 ||
                       op->region_count || op->segments)))
        return false;
    Node node = {NODE_OP,
                 .operand_count = op->operands.count,
                 .code = op->code,
                 .attributes = op->attributes,
                 .location = op->location,
                 .checked_in = at.phases};
    for (size_t i = 0; i < op->operands.count; i++)
        node.operands[i] = node_of(lifter, op->operands.items[i]);
    if (!is_check) {
        bool is_safe = guard(op, &node, at.mask);
        define(lifter, result_of(op), node);
        return is_safe;
    }
    if (at.mask != NO_NODE)
        node.operands[0] =
            add_logic(lifter, ARITH_ORI, node.operands[0], add_negation(lifter, at.mask));
    add_node(lifter->kernel, node);
    return true;
}

static bool lift_block(Lifter *lifter, const Block *block, Position at);

static bool lift_branch(Lifter *lifter, const Op *branch, Position at) {
    size_t condition = node_of(lifter, operand(branch, 0));
    Position then = {add_logic(lifter, ARITH_ANDI, at.mask, condition), at.phases};
    Position otherwise = {add_logic(lifter, ARITH_ANDI, at.mask, add_negation(lifter, condition)),
                          at.phases};
    if (!lift_block(lifter, body_of(branch, IF_THEN), then) ||
        (body_of(branch, IF_ELSE) && !lift_block(lifter, body_of(branch, IF_ELSE), otherwise)))
        return false;
    for (size_t i = 0; i < branch->results.count; i++) {
        Value *other = yielded_by(branch, IF_ELSE).items[i];
        size_t first = node_of(lifter, yielded_by(branch, IF_THEN).items[i]);
        set_node(lifter, branch->results.items[i],
                 other->op && has_trait(other->op, OP_UNDEFINED)
                     ? first
                     : add_ternary(lifter->kernel, ARITH_SELECT, condition, first,
                                   node_of(lifter, other)));
    }
    return true;
}

/* Reductions in the body. */

static Op *only_loop_in(const Block *block) {
    Op *found = NULL;
    FOR_EACH_OP (op, block) {
        if (is_sequential_loop(op) && found)
            return NULL;
        found = is_sequential_loop(op) ? op : found;
    }
    return found;
}

static bool counts_from_zero(const Lifter *lifter, const Op *loop) {
    Value *upper = loop_bounds(loop).upper;
    return is_index(type_of(upper)) && !op_attr(loop, "unsignedCmp") &&
           mixed_is(mixed_of(loop_bounds(loop).lower), 0) &&
           mixed_is(mixed_of(loop_bounds(loop).step), 1) &&
           (is_static(mixed_of(upper)) || !is_defined_within(upper, lifter->nest.op));
}

/* Whether `inner` takes what `outer` carries, and gives what it yields. */
static bool continues(Op *outer, const Op *inner) {
    Values carried = loop_of(outer).carried;
    for (size_t i = 0; i < carried.count; i++)
        if (!has_one_use(carried.items[i]) || i >= inner->results.count ||
            !has_one_use(inner->results.items[i]))
            return false;
    return values_equal(carried, initial_values(inner)) &&
           values_equal(inner->results, yielded_by(outer, 0));
}

static bool add_inner_loops(Lifter *lifter) {
    Kernel *kernel = lifter->kernel;
    for (Op *outer = NULL, *loop = only_loop_in(lifter->nest.body); loop;
         outer = loop, loop = only_loop_in(body_of(loop, 0))) {
        if (!counts_from_zero(lifter, loop) || kernel->loop_count + 1 >= MAX_KERNEL_LOOPS ||
            (outer ? !continues(outer, loop) : kernel->reductions != 0))
            return false;
        Mixed extent = mixed_of(loop_bounds(loop).upper);
        bool is_planned = op_attr(loop, REDUCTION_LOOP);
        kernel->may_reorder &= is_planned;
        add_loop(lifter, is_planned ? extent : mixed_max(&lifter->b, extent, mixed_int(0)), true);
    }
    return true;
}

/* The outermost loop starts the totals, and the innermost steps them. */
static bool lift_loop(Lifter *lifter, Op *loop, Position at) {
    size_t depth = lifter->nest.loop_count;
    for (const Op *outer = parent_of(loop); outer != lifter->nest.op; outer = parent_of(outer))
        depth++;
    if (at.mask != NO_NODE || only_loop_in(loop->block) != loop || depth >= lifter->point_count)
        return false;
    bool is_outermost = depth == lifter->nest.loop_count;
    Values carried = carried_by(loop), initial = initial_values(loop);
    map_put(&lifter->exprs, loop_of(loop).index,
            affine_simplify(lifter->point[depth], lifter->extents));
    for (size_t i = 0; i < carried.count; i++) {
        if (is_outermost)
            define(lifter, carried.items[i], (Node){.kind = NODE_PARTIAL});
        else
            set_node(lifter, carried.items[i], node_of(lifter, initial.items[i]));
    }
    if (!lift_block(lifter, body_of(loop, 0), (Position){NO_NODE, PHASE_STEP}))
        return false;
    for (size_t i = 0; i < carried.count; i++) {
        size_t next = node_of(lifter, yielded_by(loop, 0).items[i]);
        size_t partial = node_of(lifter, carried.items[i]),
               first = node_of(lifter, initial.items[i]);
        if (is_outermost)
            define(lifter, loop->results.items[i],
                   (Node){NODE_TOTAL, NULL, 3, {partial, first, next}, .access = &(Access){0}});
        else
            set_node(lifter, loop->results.items[i], next);
    }
    return true;
}

static bool lift_block(Lifter *lifter, const Block *block, Position at) {
    for (Op *op = block->first; op != block->last; op = op->next) {
        bool is_lifted = is_memref_load(op) ? lift_load(lifter, op, at)
                         : condition_of(op) ? lift_branch(lifter, op, at)
                         : is_sequential_loop(op)
                             ? lift_loop(lifter, op, at)
                             : lift_index_op(lifter, op) || lift_sign_test(lifter, op) ||
                                   lift_plain_op(lifter, op, at);
        if (!is_lifted || lifter->kernel->nodes.count > LARGEST_BODY)
            return false;
        if (is_sequential_loop(op) && block == lifter->nest.body)
            at.phases = PHASE_FINISH;
    }
    return true;
}

/* Operands. */

/* A loop is parallel if it moves through the outputs, whatever the op calls it. */
static bool add_op_loops(Lifter *lifter) {
    const Structured *nest = &lifter->nest;
    Kernel *kernel = lifter->kernel;
    LoopSet unit = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        add_op_loop(lifter, loop);
        unit |= lifter->extents[loop] == 1 ? only_loop(loop) : 0;
    }
    if (!nest->outputs.count || !are_outputs_alike(nest) ||
        !find_ordered_loops(nest, !kernel->may_reorder, &kernel->ordered))
        return false;
    kernel->reductions = all_loops(nest->loop_count) & ~loops_used_by(output_map(nest, 0)) & ~unit;
    kernel->may_reorder &= !(kernel->reductions & ~nest->reductions);
    return true;
}

static bool lift_arguments(Lifter *lifter, Address *addresses, bool accumulates) {
    const Structured *nest = &lifter->nest;
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        Value *given = nest_operand(nest, i), *element = argument(nest->body, i);
        bool is_output = i >= nest->inputs.count;
        if (!is_array(type_of(given)))
            define(lifter, element, (Node){NODE_OUTER, .value = given});
        else if (!lift_operand(lifter, i, &addresses[i]) ||
                 (is_output && addresses[i].further != NO_NODE))
            return false;
        else
            define(lifter, element,
                   is_output && accumulates ? (Node){.kind = NODE_PARTIAL}
                                            : load_node(&addresses[i], NO_NODE));
    }
    return true;
}

/* Gives the node of what an output that is accumulated into holds in the end. A narrow sum is kept
 * in the wide type, and rounded as it is stored. */
static size_t lift_accumulation(Lifter *lifter, size_t output, Access *access, bool is_strict) {
    Kernel *kernel = lifter->kernel;
    const Block *body = lifter->nest.body;
    Value *old = argument(body, lifter->nest.inputs.count + output);
    Sum sum;
    bool is_widened = !is_strict && as_sum(&lifter->nest, output, &sum) && sum.is_widened;
    const Type *type = type_of(is_widened ? sum.partial : old);
    size_t partial = node_of(lifter, is_widened ? sum.partial : old);
    size_t next =
        node_of(lifter, is_widened ? result_of(sum.add) : body->last->operands.items[output]);
    kernel->nodes.items[partial] = (Node){NODE_PARTIAL, .type = type};
    size_t initial = add_node(kernel, (Node){NODE_LOAD, type_of(old), .access = access});
    initial = is_widened ? add_op(kernel, ARITH_EXTF, type, initial, NO_NODE) : initial;
    size_t total =
        add_node(kernel, (Node){NODE_TOTAL, type, 3, {partial, initial, next}, .access = access});
    return is_widened ? add_op(kernel, ARITH_TRUNCF, type_of(old), total, NO_NODE) : total;
}

/* Lets a total of the body's own rest where a result of its type goes. */
static void offer_home(Kernel *kernel, const Node *store) {
    FOR_EACH_NODE (total, kernel) {
        if (total->kind == NODE_TOTAL && !total->access->base && total->type == store->type) {
            *total->access = *store->access;
            return;
        }
    }
}

static bool lift_body(Lifter *lifter, bool accumulates, bool is_strict) {
    const Structured *nest = &lifter->nest;
    Kernel *kernel = lifter->kernel;
    lifter->nodes = lifter->exprs = (Map){.arena = kernel->context->scratch};
    kernel->nodes.count = lifter->symbols.count = 0;
    Address *addresses = NEW_ARRAY(kernel->context->scratch, Address, nest_operand_count(nest));
    Position top = {NO_NODE, accumulates          ? PHASE_STEP
                             : kernel->reductions ? ANY_PHASE
                                                  : PHASE_FINISH};
    if (!lift_arguments(lifter, addresses, accumulates) || !lift_block(lifter, nest->body, top))
        return false;
    for (size_t i = 0; i < nest->outputs.count; i++) {
        Access *access = &addresses[nest->inputs.count + i].access;
        Value *element = nest->body->last->operands.items[i];
        size_t value = accumulates ? lift_accumulation(lifter, i, access, is_strict)
                                   : node_of(lifter, element);
        Node store = {NODE_STORE, type_of(element), 1, {value}, .access = access};
        offer_home(kernel, &store);
        add_node(kernel, store);
    }
    return true;
}

bool lift_kernel(const PassOptions *options, Symbols *symbols, Op *generic, bool is_fallback,
                 Kernel *out) {
    Context *context = context_of(generic);
    Lifter lifter = {builder_before(generic), .kernel = out, .layouts.arena = context->scratch};
    *out = (Kernel){context, symbols, generic, .may_reorder = !options->strict_fp,
                    .is_fallback = is_fallback};
    if (!as_structured(generic, &lifter.nest) || lifter.nest.loop_count >= MAX_KERNEL_LOOPS ||
        !add_op_loops(&lifter))
        return false;
    bool accumulates = out->reductions != 0;
    if (!add_inner_loops(&lifter))
        return false;
    while (lift_body(&lifter, accumulates, options->strict_fp)) {
        if (!lifter.split_size || out->ordered || out->loop_count + 1 >= MAX_KERNEL_LOOPS) {
            (out->ordered ? analyse_kernel : normalize_loops)(out);
            return lifter.is_planned || is_self_consistent(out);
        }
        split_loop(&lifter);
    }
    return false;
}
