/* Finds the ops that the graph can take, from the start of a run, and measures them. */
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/core/ir/effects.h"
#include "passes/graph/cost.h"

/* Each load of a concatenation becomes one from every piece. */
enum { MOST_ORIGINS = 5, DEEPEST_KNOWN_SIZE = 8 };

static bool has_elements(const Value *value) {
    const Type *type = type_of(value);
    for (size_t dim = 0; dim < rank_of(type); dim++)
        if (!size_of_dim(type, dim))
            return false;
    return is_tensor(type) && is_ranked(type);
}

/* Whether all results are indexed alike by the loops that are not reductions. Leaves in
 * `reductions` only those that may run more than once. */
static bool is_regular(Structured *nest) {
    uint32_t loops = all_loops(nest->loop_count) & ~unit_loops(nest);
    uint32_t parallel = loops_used_by(output_map(nest, 0)) & loops;
    for (size_t i = 0; i < nest->outputs.count; i++)
        if (!projects_loops(output_map(nest, i), type_of(nest->outputs.items[i])) ||
            (loops_used_by(output_map(nest, i)) & loops) != parallel)
            return false;
    bool are_declared = !(loops & ~parallel & ~nest->reductions);
    nest->reductions = loops & ~parallel;
    return are_declared;
}

static bool take_structured(Producer *producer) {
    Op *op = producer->op;
    Structured *nest = &producer->nest;
    if (!as_structured(op, nest) || nest->loop_count > MAX_STAGE_LOOPS ||
        effects_of(op) & ~EFFECT_TRAP)
        return false;
    for (size_t i = 0; i < op->operands.count; i++)
        if (!has_elements(op->operands.items[i]) || nest->maps[i].symbol_count)
            return false;
    WALK (inner, op)
        if (++producer->size > MAX_STAGE_OPS ||
            (!inner->results.count && !has_trait(inner, OP_TERMINATOR)))
            return false;
    return static_shapes_agree(nest) && is_regular(nest);
}

static bool is_destination(const Value *tensor) {
    FOR_EACH_USE (use, tensor) {
        if (is_structured(use->user) &&
            use_index(use) >= operands(use->user, STRUCTURED_INPUTS).count)
            return true;
    }
    return false;
}

/* A slice or reshape of what is stored anyway costs nothing as it is, and bufferization must see
 * one that is updated in place. */
static bool take_view(Graph *graph, Producer *producer) {
    Rearrangement view;
    Op *op = producer->op;
    if (op->operands.count > MOST_ORIGINS + 2 * MAX_RANK || !as_rearrangement(op, &view) ||
        view.origins.count > MOST_ORIGINS || !has_elements(result_of(op)))
        return false;
    for (size_t i = 0; i < view.origins.count; i++)
        if (!has_elements(view.origins.items[i].source))
            return false;
    const Array *source = array_of(graph, view.origins.items[0].source);
    if (view.origins.count == 1 && !view.outside &&
        (!source->producer || source->is_updated ||
         (!only_regroups(op) && is_destination(result_of(op)))))
        return false;
    producer->view = COPY_ARRAY(graph->context->scratch, Rearrangement, &view, 1);
    return true;
}

static AffineMap with_symbols(Context *context, AffineMap map, const AffineExpr *const *symbols) {
    const AffineExpr **results = NEW_ARRAY(context->scratch, const AffineExpr *, map.count);
    for (size_t i = 0; i < map.count; i++)
        results[i] = affine_replace(map.results[i], NULL, symbols);
    return (AffineMap){map.dim_count, 0, map.count, results};
}

static void size_view(Graph *graph, Producer *producer) {
    Rearrangement *view = producer->view;
    const AffineExpr **symbols =
        NEW_ARRAY(graph->context->scratch, const AffineExpr *, view->symbols.count);
    for (size_t i = 0; i < view->symbols.count; i++) {
        Parameter each = view->symbols.items[i];
        symbols[i] = is_tensor(type_of(each.value)) ? array_of(graph, each.value)->sizes[each.dim]
                                                    : outer_index(graph, each.value);
    }
    for (Origin *it = view->origins.items; it < view->origins.items + view->origins.count; it++) {
        it->index = with_symbols(graph->context, it->index, symbols);
        it->guard = with_symbols(graph->context, it->guard, symbols);
    }
    Array *result = array_of(graph, result_of(producer->op));
    for (size_t dim = 0; dim < array_rank(result); dim++) {
        if (static_size(result->sizes[dim]) == DYNAMIC)
            result->sizes[dim] =
                affine_simplify(affine_replace(view->sizes[dim], NULL, symbols), NULL);
        producer->extents[dim] = result->sizes[dim];
    }
}

/* All sizes that a loop spans have been checked to be equal. Taking that of a producer gives a
 * chain of them one name for it. */
static int preference(const Array *array, size_t dim) {
    return static_size(array->sizes[dim]) != DYNAMIC ? 3 : array->producer ? 2 : 1;
}

static void size_structured(Graph *graph, Producer *producer) {
    Structured *nest = &producer->nest;
    int best[MAX_STAGE_LOOPS] = {0};
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        const Array *array = array_of(graph, nest_operand(nest, i));
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            const AffineExpr *loop = nest->maps[i].results[dim];
            if (loop->kind == AFFINE_DIM && preference(array, dim) > best[loop->value]) {
                best[loop->value] = preference(array, dim);
                producer->extents[loop->value] = array->sizes[dim];
            }
        }
    }
    /* A size may turn out to be 1 where no type says so. */
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        if (static_size(producer->extents[loop]) == 1)
            nest->reductions &= ~(UINT32_C(1) << loop);
    for (size_t i = 0; i < nest->outputs.count; i++) {
        Array *result = array_of(graph, producer->op->results.items[i]);
        for (size_t dim = 0; dim < array_rank(result); dim++)
            if (output_map(nest, i).results[dim]->kind == AFFINE_DIM)
                result->sizes[dim] = producer->extents[output_map(nest, i).results[dim]->value];
    }
}

/* Whether its sizes are short expressions that agree with its types. */
static bool has_plain_sizes(Graph *graph, const Producer *producer) {
    for (size_t i = 0; i < producer->op->results.count; i++) {
        const Array *result = array_of(graph, producer->op->results.items[i]);
        for (size_t dim = 0; dim < array_rank(result); dim++) {
            const AffineExpr *size = result->sizes[dim];
            int64_t stated = size_of_dim(type_of(result->value), dim);
            if (size->depth > DEEPEST_KNOWN_SIZE ||
                (size->kind == AFFINE_CONSTANT && size->value <= 0) ||
                (stated != DYNAMIC && stated != static_size(size)))
                return false;
        }
    }
    return true;
}

static bool widens(const Op *op) {
    return op->operands.count == 1 && op->results.count == 1 && has_trait(op, OP_ELEMENTWISE) &&
           type_of(result_of(op))->width > type_of(op->operands.items[0])->width;
}

/* An op that is the same along the last loop is done once for many vectors. */
static void measure_body(Producer *producer) {
    const Structured *nest = &producer->nest;
    Map varies = {.arena = context_of(producer->op)->scratch};
    uint32_t last = nest->loop_count ? UINT32_C(1) << (nest->loop_count - 1) : 0;
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        if (loops_used_by(nest->maps[i]) & (last | nest->reductions))
            map_put(&varies, argument(nest->body, i), nest);
    producer->is_view = producer->is_speculatable = !nest->reductions;
    WALK (op, producer->op) {
        if (has_trait(op, OP_CONSTANT | OP_TERMINATOR))
            continue;
        bool is_index = op_is(op, LINALG_INDEX);
        bool does_vary = is_index ? has_dim(last, (size_t)op_int(op, "dim", 0)) : nest->reductions;
        for (size_t i = 0; i < op->operands.count; i++)
            does_vary |= map_get(&varies, op->operands.items[i]) != NULL;
        map_put(&varies, result_of(op), does_vary ? nest : NULL);
        /* What may trap needs a check, and is computed lane by lane. */
        producer->cost += !does_vary ? 0 : can_trap(op) ? SLOW_OP_CYCLES : op_cost(op);
        producer->is_view &= widens(op);
        producer->is_speculatable &=
            is_index || (has_trait(op, OP_ELEMENTWISE) && !can_trap(op) && op_cost(op) <= 1);
    }
}

static void count_input(Producer *producer, const Array *input) {
    const Producer *source = has_one_use(input->value) ? input->producer : NULL;
    bool will_join = source && !source->nest.reductions;
    producer->total_cost += will_join ? source->total_cost : 0;
    producer->streams += will_join ? source->streams : 1;
    producer->follows_reduction |= will_join ? source->follows_reduction : source != NULL;
}

static void measure(Graph *graph, Producer *producer) {
    if (producer->view) {
        producer->is_view = producer->is_speculatable = true;
        for (size_t i = 0; i < producer->view->origins.count; i++)
            count_input(producer, array_of(graph, producer->view->origins.items[i].source));
        return;
    }
    const Structured *nest = &producer->nest;
    measure_body(producer);
    producer->total_cost = producer->cost;
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        if (is_used(argument(nest->body, i)) &&
            (loops_used_by(nest->maps[i]) | unit_loops(nest)) == all_loops(nest->loop_count))
            count_input(producer, array_of(graph, nest_operand(nest, i)));
}

static void take_op(Graph *graph, Op *op) {
    Producer producer = {.op = op};
    if (!op->results.count || !is_tensor(type_of(result_of(op))))
        return;
    if (take_view(graph, &producer))
        size_view(graph, &producer);
    else if (take_structured(&producer))
        size_structured(graph, &producer);
    else
        return;
    bool is_taken = has_plain_sizes(graph, &producer);
    Producer *taken = is_taken ? COPY_ARRAY(graph->context->scratch, Producer, &producer, 1) : NULL;
    for (size_t i = 0; i < op->results.count; i++) {
        array_of(graph, op->results.items[i])->producer = taken;
        if (!is_taken) /* so that it gets symbols of its own */
            map_put(&graph->arrays, op->results.items[i], NULL);
    }
    if (!is_taken)
        return;
    map_put(&graph->producers, op, taken);
    measure(graph, taken);
}

bool find_producers(Graph *graph) {
    if (graph->sunk)
        take_op(graph, graph->sunk);
    for (Op *op = first_in_run(graph); op != graph->after; op = op->next)
        take_op(graph, op);
    return graph->producers.count != 0;
}

Value *chosen_destination(const Graph *graph, const Value *result) {
    Value *place = updated_tensor(result);
    if (!place || producer_of(graph, (place = first_destination(place))->op))
        return NULL;
    const Value *whole = only_regroups(place->op) ? place->op->operands.items[0] : place;
    bool is_any =
        defined_as_empty(whole) || constant_of(whole) || (whole->op && is_structured(whole->op));
    return is_any ? NULL : place;
}
