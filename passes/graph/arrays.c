/* The graph's tensors, and their sizes as expressions of a few symbols. */
#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/tensor/tensor.h"
#include "passes/graph/graph.h"

Producer *producer_of(const Graph *graph, const Op *op) {
    return op ? map_get(&graph->producers, op) : NULL;
}

static const AffineExpr *new_symbol(Graph *graph, Parameter parameter) {
    PUSH(graph->context->scratch, &graph->parameters, parameter);
    return affine_symbol(graph->context, graph->parameters.count - 1);
}

static Array *known_array(Graph *graph, Value *tensor, int depth);

/* Sizes are followed only so far, since each may be made from the one before. */
enum { DEEPEST_SIZE = 6 };

static const AffineExpr *known_index(Graph *graph, Value *index, int depth) {
    const AffineExpr *expr = map_get(&graph->symbols, index);
    const Op *query = depth < DEEPEST_SIZE && is_size_query(index->op) ? index->op : NULL;
    int64_t number;
    if (expr)
        return expr;
    if (constant_i64(index, &number) && number != DYNAMIC)
        expr = affine_constant(graph->context, number);
    else if (query && is_tensor(type_of(operand(query, DIM_SOURCE))) &&
             constant_i64(operand(query, DIM_INDEX), &number) &&
             (uint64_t)number < rank_of(type_of(operand(query, DIM_SOURCE))))
        expr = known_array(graph, operand(query, DIM_SOURCE), depth + 1)->sizes[number];
    else
        expr = new_symbol(graph, (Parameter){.value = index});
    map_put(&graph->symbols, index, expr);
    return expr;
}

static bool is_updated_elsewhere(const Value *tensor) {
    FOR_EACH_USE (use, tensor) {
        const Op *user = use->user;
        if (user->results.count && !is_structured(user) &&
            updated_tensor(result_of(user)) == tensor)
            return true;
    }
    return false;
}

/* A tensor from outside the graph may have the size of an earlier one, and so the same symbol. */
static const AffineExpr *inherited_size(Graph *graph, Value *tensor, size_t dim, int depth) {
    bool is_update = updated_tensor(tensor) && !is_structured(tensor->op);
    Value *earlier = is_update ? updated_tensor(tensor) : start_of_same_size(tensor, dim);
    return earlier && depth < DEEPEST_SIZE ? known_array(graph, earlier, depth + 1)->sizes[dim]
                                           : new_symbol(graph, (Parameter){tensor, dim});
}

static Array *known_array(Graph *graph, Value *tensor, int depth) {
    Array *array = map_get(&graph->arrays, tensor);
    if (array)
        return array;
    array = NEW(graph->context->scratch, Array);
    array->value = array->built = tensor;
    array->is_updated = is_updated_elsewhere(tensor);
    const Op *empty = defined_as_empty(tensor);
    for (size_t dim = 0, dynamic = 0; dim < array_rank(array); dim++) {
        int64_t size = size_of_dim(type_of(tensor), dim);
        array->sizes[dim] = size != DYNAMIC ? affine_constant(graph->context, size)
                            : empty ? known_index(graph, empty->operands.items[dynamic++], depth)
                                    : inherited_size(graph, tensor, dim, depth);
    }
    map_put(&graph->arrays, tensor, array);
    return array;
}

Array *array_of(Graph *graph, Value *tensor) { return known_array(graph, tensor, 0); }

const AffineExpr *outer_index(Graph *graph, Value *index) { return known_index(graph, index, 0); }

void need_array(const Graph *graph, Array *array, const Op *user) {
    Op *place = ancestor_in(user, graph->block);
    array->first_user = earlier_of(array->first_user, place ? place : graph->block->last);
}

/* The newest loads are mostly the earliest, so among many the answer comes at once. */
bool is_needed_before(const Array *array, const Op *op, const void *except) {
    for (size_t i = array->loads.count; i-- > 0;) {
        const Stage *reader = array->loads.items[i]->demand.stage;
        if (is_live(array->loads.items[i]) && reader != except && reader->group != except &&
            !comes_before(op, reader->op))
            return true;
    }
    return array->first_user && !comes_before(op, array->first_user);
}
