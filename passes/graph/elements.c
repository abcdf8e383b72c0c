/* Adds to a stage what computes a producer's elements at one index. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "passes/graph/graph.h"
#include "passes/linalg/sums.h"

static Expr *add_expr(Demand demand, Expr expr) {
    Arena *scratch = context_of(demand.stage->op)->scratch;
    expr.demand = demand;
    Expr *added = COPY_ARRAY(scratch, Expr, &expr, 1);
    PUSH(scratch, &demand.stage->exprs, added);
    return added;
}

static Exprs list_of(Context *context, Expr *const *items, size_t count) {
    return (Exprs){COPY_ARRAY(context->scratch, Expr *, items, count), count, count};
}

AffineMap in_stage(const Stage *stage, AffineMap map, AffineMap point) {
    const AffineExpr **results =
        NEW_ARRAY(context_of(stage->op)->scratch, const AffineExpr *, map.count);
    for (size_t i = 0; i < map.count; i++)
        results[i] =
            affine_simplify(affine_replace(map.results[i], point.results, NULL), stage->extents);
    return (AffineMap){0, 0, map.count, results};
}

AffineMap point_writing(AffineMap written, const Expr *load, size_t loop_count,
                        const AffineExpr *others) {
    const AffineExpr **point =
        NEW_ARRAY(type_of(load->array->value)->context->scratch, const AffineExpr *, loop_count);
    for (size_t loop = 0; loop < loop_count; loop++)
        point[loop] = others;
    for (size_t dim = 0; dim < written.count; dim++)
        if (written.results[dim]->kind == AFFINE_DIM)
            point[written.results[dim]->value] = load->index.results[dim];
    return (AffineMap){0, 0, loop_count, point};
}

void move_exprs(Exprs exprs, Stage *stage, AffineMap point) {
    for (size_t i = 0; i < exprs.count; i++) {
        Expr *expr = exprs.items[i];
        expr->demand.stage = stage;
        expr->demand.guard = in_stage(stage, expr->demand.guard, point);
        expr->index = in_stage(stage, expr->index, point);
    }
}

/* Loads. */

static bool is_same_load(const void *item, const void *key) {
    const Expr *a = item, *b = key;
    return a->array == b->array && a->demand.stage == b->demand.stage &&
           a->demand.moment == b->demand.moment && affine_maps_equal(a->index, b->index) &&
           affine_maps_equal(a->demand.guard, b->demand.guard);
}

/* The scalar that each element of a constant, or of a fill outside the graph, equals; or NULL. */
static Value *uniform_element(Builder *b, const Value *tensor) {
    const Attr *splat = scalar_or_splat(constant_of(tensor));
    if (attr_is(splat, ATTR_FLOAT) ||
        (attr_is(splat, ATTR_INTEGER) && splat->type->signedness == SIGNLESS))
        return arith_constant(b, splat);
    Structured nest;
    if (!as_structured(tensor->op, &nest) || nest.body->first != nest.body->last)
        return NULL;
    Value *scalar = nest.body->last->operands.items[tensor->index];
    return block_of(scalar) != nest.body && covers_output(&nest, tensor->index) ? scalar : NULL;
}

Expr *add_load(Graph *graph, Demand demand, Array *array, AffineMap index) {
    Expr key = {EXPR_LOAD, demand, .array = array, .index = index};
    const void *words[] = {array, demand.stage};
    uint64_t hash = hash_bytes(hash_bytes(0, (const void *)words, sizeof words),
                               (const void *)index.results, index.count * sizeof *index.results);
    Expr *load = set_find(&graph->loads, hash, is_same_load, &key);
    if (!load || load->replacement) {
        set_add(&graph->loads, hash, load = add_expr(demand, key));
        PUSH(graph->context->scratch, &array->loads, load);
        demand.stage->load_count++;
    }
    return load;
}

static Expr *add_element(Graph *graph, Demand demand, Value *tensor, AffineMap index) {
    Builder b = builder_before(demand.stage->op);
    Value *scalar = uniform_element(&b, tensor);
    return scalar ? add_expr(demand, (Expr){EXPR_OUTER, .value = scalar})
                  : add_load(graph, demand, array_of(graph, tensor), index);
}

Expr *add_arithmetic(Demand demand, OpCode code, Expr *lhs, Expr *rhs) {
    Exprs operands = list_of(context_of(demand.stage->op), (Expr *[]){lhs, rhs}, rhs ? 2 : 1);
    return add_expr(demand, (Expr){EXPR_OP, .operands = operands, .code = code});
}

Expr *add_choice(Demand demand, AffineMap guard, Expr *first, Expr *second) {
    Exprs operands = list_of(context_of(demand.stage->op), (Expr *[]){first, second}, 2);
    return add_expr(demand, (Expr){EXPR_CHOICE, .operands = operands, .index = guard});
}

/* Views. */

/* Drops the conditions that always hold. False if one never does. */
static bool simplify_guard(const Stage *stage, AffineMap *guard) {
    const AffineExpr **kept = (const AffineExpr **)guard->results;
    size_t count = 0;
    for (size_t i = 0; i < guard->count; i++) {
        AffineRange range = affine_range(guard->results[i], stage->extents);
        if (range.most < 0)
            return false;
        if (range.least < 0)
            kept[count++] = guard->results[i];
    }
    guard->count = count;
    return true;
}

static AffineMap both_guards(Context *context, AffineMap a, AffineMap b) {
    const AffineExpr **all = NEW_ARRAY(context->scratch, const AffineExpr *, a.count + b.count);
    for (size_t i = 0; i < a.count + b.count; i++)
        all[i] = i < a.count ? a.results[i] : b.results[i - a.count];
    return (AffineMap){0, 0, a.count + b.count, all};
}

static Expr *add_view(Graph *graph, Demand demand, const Rearrangement *view, AffineMap point) {
    Expr *element =
        view->outside ? add_expr(demand, (Expr){EXPR_OUTER, .value = view->outside}) : NULL;
    for (size_t i = view->origins.count; i-- > 0;) {
        const Origin *origin = &view->origins.items[i];
        AffineMap guard = in_stage(demand.stage, origin->guard, point);
        if (!simplify_guard(demand.stage, &guard)) {
            if (element || i)
                continue;
            guard = in_stage(demand.stage, origin->guard, point); /* nothing is ever read here */
        }
        Demand within = demand;
        within.guard = both_guards(graph->context, demand.guard, guard);
        Expr *load = add_element(graph, within, origin->source,
                                 in_stage(demand.stage, origin->index, point));
        element = element && guard.count ? add_choice(demand, guard, load, element) : load;
        demand.stage->costs[demand.moment] += guard.count != 0;
    }
    return element;
}

/* Bodies. */

typedef struct Body {
    Graph *graph;
    Demand demand;
    const Structured *nest;
    AffineMap point;
    Map exprs; /* by value */
} Body;

static Expr *expr_for(Body *body, Value *value) {
    Expr *expr = map_get(&body->exprs, value);
    if (expr)
        return expr;
    if (block_of(value) == body->nest->body) {
        AffineMap index = in_stage(body->demand.stage, body->nest->maps[value->index], body->point);
        expr =
            add_element(body->graph, body->demand, nest_operand(body->nest, value->index), index);
    } else {
        expr = add_expr(body->demand, (Expr){EXPR_OUTER, .value = value});
        if (producer_of(body->graph, value->op))
            need_array(body->graph, array_of(body->graph, value), body->demand.stage->op);
    }
    map_put(&body->exprs, value, expr);
    return expr;
}

static const AffineExpr *index_for(void *user, Value *value) {
    Body *body = user;
    if (block_of(value) != body->nest->body)
        return outer_index(body->graph, value);
    const Expr *expr = map_get(&body->exprs, value);
    return expr && expr->kind == EXPR_INDEX ? expr->index.results[0] : NULL;
}

static Expr *add_index(Body *body, const Op *op) {
    const AffineExpr *index =
        op_is(op, LINALG_INDEX) ? body->point.results[op_int(op, "dim", 0)]
                                : raise_index_op(op, body->demand.stage->extents, index_for, body);
    if (!index)
        return NULL;
    AffineMap map = {0, 0, 1, COPY_ARRAY(body->exprs.arena, const AffineExpr *, &index, 1)};
    return add_expr(body->demand, (Expr){EXPR_INDEX, .index = map});
}

/* A read whose index is affine, and surely in bounds, is an edge like any other. */
static Expr *add_read(Body *body, const Op *op) {
    Value *tensor = is_element_read(op) ? indexed_access(op).base : NULL;
    if (!tensor || !is_tensor(type_of(tensor)) || block_of(tensor) == body->nest->body)
        return NULL;
    size_t rank = rank_of(type_of(tensor));
    const AffineExpr **index = NEW_ARRAY(body->exprs.arena, const AffineExpr *, rank);
    for (size_t dim = 0; dim < rank; dim++) {
        if (!(index[dim] = index_for(body, indexed_access(op).indices.items[dim])))
            return NULL;
        AffineRange range = affine_range(index[dim], body->demand.stage->extents);
        if (range.least < 0 || range.most >= size_of_dim(type_of(tensor), dim))
            return NULL;
    }
    return add_element(body->graph, body->demand, tensor, (AffineMap){0, 0, rank, index});
}

static void add_op(Body *body, const Op *op) {
    Expr *known = add_index(body, op);
    if (known || (known = add_read(body, op))) {
        map_put(&body->exprs, result_of(op), known);
        return;
    }
    Values needed = inputs_of(op);
    Exprs operands = {0};
    for (size_t i = 0; i < needed.count; i++)
        PUSH(body->exprs.arena, &operands, expr_for(body, needed.items[i]));
    body->demand.stage->may_trap |= can_trap(op) || !has_trait(op, OP_ELEMENTWISE | OP_CONSTANT);
    for (size_t i = 0; i < op->results.count; i++)
        map_put(&body->exprs, op->results.items[i],
                add_expr(body->demand, (Expr){EXPR_OP, .operands = operands, .code = op->code,
                                              .value = op->results.items[i]}));
}

/* The op that makes `like`, with one operand. */
static Expr *add_cast(Demand demand, Value *like, Expr *operand) {
    Exprs operands = list_of(context_of(like->op), &operand, 1);
    return add_expr(demand,
                    (Expr){EXPR_OP, .operands = operands, .code = like->op->code, .value = like});
}

/* A narrow sum is kept in the wide type, and rounded once. */
static Expr *add_total(Body *body, size_t output, const Sum *sum) {
    const Structured *nest = body->nest;
    Demand start = {body->demand.stage, AT_START, body->demand.guard};
    Value *last = nest->body->last->operands.items[output];
    Expr *first = add_element(body->graph, start, nest->outputs.items[output],
                              in_stage(start.stage, output_map(nest, output), body->point));
    Expr *parts[] = {expr_for(body, sum->partial),
                     sum->is_widened ? add_cast(start, sum->partial, first) : first,
                     expr_for(body, sum->is_widened ? result_of(sum->add) : last)};
    Expr *total = add_expr(body->demand,
                           (Expr){EXPR_TOTAL, .operands = list_of(body->graph->context, parts, 3)});
    return sum->is_widened ? add_cast(body->demand, last, total) : total;
}

static Exprs add_body(Graph *graph, Demand demand, const Structured *nest, AffineMap point) {
    Body body = {graph, demand, nest, point, {.arena = graph->context->scratch}};
    Sum *sums = NEW_ARRAY(graph->context->scratch, Sum, nest->outputs.count);
    for (size_t i = 0; nest->reductions && i < nest->outputs.count; i++) {
        if (graph->options->strict_fp || !as_sum(nest, i, &sums[i]))
            sums[i] = (Sum){.partial = argument(nest->body, nest->inputs.count + i)};
        map_put(&body.exprs, sums[i].partial, add_expr(demand, (Expr){.kind = EXPR_PARTIAL}));
    }
    for (const Op *op = nest->body->first; op != nest->body->last; op = op->next)
        if (!map_get(&body.exprs, result_of(op)))
            add_op(&body, op);
    Exprs elements = {0};
    for (size_t i = 0; i < nest->outputs.count; i++)
        PUSH(graph->context->scratch, &elements,
             nest->reductions ? add_total(&body, i, &sums[i])
                              : expr_for(&body, nest->body->last->operands.items[i]));
    return elements;
}

Exprs add_elements(Graph *graph, Demand demand, const Producer *producer, AffineMap point) {
    Stage *stage = demand.stage;
    PUSH(graph->context->scratch, &stage->producers, producer);
    stage->size += producer->size + 1;
    stage->costs[demand.moment] += producer->cost;
    stage->deadline = earlier_of(stage->deadline, producer->deadline);
    if (!producer->view)
        return add_body(graph, demand, &producer->nest, point);
    return list_of(graph->context, (Expr *[]){add_view(graph, demand, producer->view, point)}, 1);
}
