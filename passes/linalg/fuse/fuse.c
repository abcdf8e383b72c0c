/* Merges generics on tensors, so that fewer arrays are written and read again. No element's
 * arithmetic changes. Needs generalized IR whose shapes have been checked.
 *
 * Each run of ops is normalized from its start, fused from its end, and then ordered. Going
 * backwards, a producer is judged when its users are final and before it has grown itself, so each
 * body is copied a bounded number of times. */
#include "passes/linalg/fuse/fuse.h"

#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/core/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/math/math.h"
#include "passes/passes.h"

enum {
    /* Past these, a body costs more in registers and compile time than it saves. */
    MOST_INPUTS = 16,
    MOST_BODY_OPS = 256,
    /* Costs count simple vector instructions. */
    SLOW_OP_COST = 16,
    CHEAP_COST = 6,
    MOST_COPIES = 4,
};

static size_t cost_of(const Op *op) {
    switch (op->code) {
    case ARITH_CONSTANT:
    case LINALG_INDEX:
    case LINALG_YIELD:
        return 0;
    case MATH_ABSF:
    case MATH_ABSI:
    case MATH_FMA:
        return 1;
    case ARITH_DIVF:
    case ARITH_REMF:
        return SLOW_OP_COST;
    default:
        return op->info->dialect == &arith_dialect && !has_trait(op, OP_MAY_TRAP) ? 1
                                                                                  : SLOW_OP_COST;
    }
}

static bool is_linear(AffineMap map) {
    int64_t coefficients[MAX_LOOPS], constant;
    for (size_t i = 0; i < map.count; i++)
        if (!affine_linear_form(map.results[i], map.dim_count, coefficients, &constant))
            return false;
    return true;
}

static void measure(const Run *run, Op *generic, Node *node) {
    Structured nest, producer;
    as_structured(generic, &nest);
    *node = (Node){0};
    WALK (op, generic) {
        node->size++;
        node->cost += cost_of(op);
        node->is_irregular |= cost_of(op) && !has_trait(op, OP_ELEMENTWISE);
    }
    node->total_cost = node->cost;
    for (size_t i = 0; i < nest.inputs.count; i++) {
        Value *input = nest.inputs.items[i];
        node->is_irregular |= !is_linear(nest.maps[i]);
        if (loops_used_by(nest.maps[i]) != all_loops(nest.loop_count))
            continue;
        const Node *source = has_one_use(input) ? node_of(run, input->op) : NULL;
        bool will_join = source && as_pointwise(run, input, &producer);
        node->total_cost += will_join ? source->total_cost : 0;
        node->streams += will_join ? source->streams : 1;
        node->follows_reduction |= will_join ? source->follows_reduction : source != NULL;
    }
}

/* Whether the user is a generic that can compute the value as cheaply as its producer does. */
static bool can_absorb(const Run *run, const Use *use, const Structured *producer) {
    const Node *into = node_of(run, use->user), *from = node_of(run, producer->op);
    Structured consumer;
    if (!into || !as_structured(use->user, &consumer) || use_index(use) >= consumer.inputs.count)
        return false;
    if (into->size + from->size > MOST_BODY_OPS ||
        consumer.inputs.count + producer->inputs.count > MOST_INPUTS + 1)
        return false;
    bool slows_consumer = from->is_irregular && !into->is_irregular &&
                          (into->cost > CHEAP_COST || consumer.reductions);
    bool slows_producer = into->is_irregular && !from->is_irregular && from->cost > CHEAP_COST;
    AffineMap read = consumer.maps[use_index(use)];
    bool reads_all = consumer.loop_count == producer->loop_count;
    return visits_once(read) && (reads_all || has_plain_maps(producer)) && !slows_consumer &&
           !slows_producer;
}

/* Storing it reads its inputs once, writes it, and reads it for each user. What follows a
 * reduction is stored in place of the reduction's own result, for nothing. */
static bool is_worth_repeating(const Node *node, size_t users) {
    return users <= MOST_COPIES && node->total_cost <= CHEAP_COST && !node->follows_reduction &&
           node->streams * users <= node->streams + 1 + users;
}

static bool all_can_absorb(const Run *run, const Value *value, const Structured *producer) {
    size_t users = 0;
    FOR_EACH_USE (use, value) {
        if (++users > MOST_COPIES || !can_absorb(run, use, producer))
            return false;
    }
    return users == 1 || is_worth_repeating(node_of(run, producer->op), users);
}

static void fuse_into_users(const Run *run, const Structured *producer) {
    const Node *from = node_of(run, producer->op);
    for (const Use *use; (use = result_of(producer->op)->first_use);) {
        Node *into = node_of(run, use->user);
        into->size += from->size;
        into->cost += from->cost;
        into->is_irregular |= from->is_irregular;
        Structured consumer;
        as_structured(use->user, &consumer);
        absorb(&consumer, use_index(use), producer);
        linalg_update(&consumer);
    }
    op_erase(producer->op);
}

/* Returns the op that now ends what is left to visit. */
static Op *fuse_op(Run *run, Op *op) {
    Op *previous = op->previous;
    Structured producer;
    if (is_dead(op)) {
        op_erase(op);
    } else if (op->code == TENSOR_EXPAND_SHAPE) {
        Value *source = operand(op, RESHAPE_SOURCE);
        if (!has_one_use(source) || !as_pointwise(run, source, &producer) ||
            node_of(run, source->op)->follows_reduction ||
            !all_can_absorb(run, result_of(op), &producer))
            return previous;
        Node measures = *node_of(run, source->op);
        Op *split = raise_expansion(run, op, &producer);
        if (split)
            *node_of(run, split) = measures;
        return split ? split : previous;
    } else if (op->results.count && as_pointwise(run, result_of(op), &producer) &&
               all_can_absorb(run, result_of(op), &producer)) {
        fuse_into_users(run, &producer);
    }
    return previous;
}

static void erase_dead_ops(const Run *run) {
    for (Op *op = last_in_run(run), *previous; op != run->before; op = previous) {
        previous = op->previous;
        if (is_dead(op))
            op_erase(op);
    }
}

static void fuse_run(Run *run) {
    for (Op *op = first_in_run(run), *next; op != run->after; op = next) {
        next = op->next;
        if (op->code != LINALG_GENERIC || !op->results.count || (effects_of(op) & ~EFFECT_TRAP))
            continue;
        add_node(run, op);
        normalize(run, op);
        sink_reshapes(run, op);
    }
    if (!run->nodes.count)
        return;
    erase_dead_ops(run);
    for (Op *op = first_in_run(run); op != run->after; op = op->next)
        if (node_of(run, op))
            measure(run, op, node_of(run, op));
    for (Op *op = last_in_run(run); op != run->before;)
        op = fuse_op(run, op);
    order_run(run);
}

/* A tensor may be the contents of a memref, and a call may be a timer. */
static bool ends_run(const Op *op) {
    return op->code != CF_ASSERT && op->code != RT_CHECK &&
           (effects_of(op) & (EFFECT_WRITE | EFFECT_OTHER));
}

static void fuse_block(Context *context, Block *block) {
    Op *before = NULL;
    do {
        Run run = {context, block, before, .nodes.arena = context->scratch};
        run.after = first_in_run(&run);
        while (run.after && !ends_run(run.after))
            run.after = run.after->next;
        fuse_run(&run);
        before = run.after;
    } while (before);
}

static void fuse_within(Context *context, const Op *parent) {
    for (size_t i = 0; i < parent->region_count; i++) {
        FOR_EACH_BLOCK (block, &parent->regions[i]) {
            bool has_generic = false;
            FOR_EACH_OP (op, block) {
                fuse_within(context, op);
                has_generic |= op->code == LINALG_GENERIC && op->results.count;
            }
            if (has_generic)
                fuse_block(context, block);
        }
    }
}

static Status fuse(Pass *pass, Op *function) {
    fuse_within(pass->context, function);
    return STATUS_OK;
}

const PassDef fuse_pass = {
    .name = "fuse",
    .summary = "Computes elementwise results within the linalg ops that read them.",
    .on_function = fuse,
};
