#include "passes/graph/body.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "dialects/ub/ub.h"

/* Renumbers the leaves of an expression as the symbols of a map of its own. */
typedef struct Leaves {
    const Graph *graph;
    Builder *b;
    Value *const *loops;
    LIST(const AffineExpr *) seen;
    ValueList values;
} Leaves;

static Value *value_of_leaf(const Leaves *leaves, const AffineExpr *leaf) {
    if (leaf->kind == AFFINE_DIM)
        return leaves->loops[leaf->value];
    Parameter parameter = leaves->graph->parameters.items[leaf->value];
    return is_tensor(type_of(parameter.value))
               ? tensor_dim(leaves->b, parameter.value, parameter.dim)
               : parameter.value;
}

static const AffineExpr *renumber(Leaves *leaves, const AffineExpr *expr) {
    if (expr->lhs) {
        const AffineExpr *lhs = renumber(leaves, expr->lhs);
        return affine_binary(expr->kind, lhs, renumber(leaves, expr->rhs));
    }
    if (expr->kind == AFFINE_CONSTANT)
        return expr;
    size_t at = 0;
    while (at < leaves->seen.count && leaves->seen.items[at] != expr)
        at++;
    if (at == leaves->seen.count) {
        PUSH(expr->context->scratch, &leaves->seen, expr);
        PUSH(expr->context->scratch, &leaves->values, value_of_leaf(leaves, expr));
    }
    return affine_symbol(expr->context, at);
}

/* Where `keeps_divisions`, they stay in an affine.apply, which the scheduler can simplify. */
static Value *build_affine(Leaves leaves, const AffineExpr *expr, bool keeps_divisions) {
    expr = renumber(&leaves, expr);
    Values symbols = VALUES_OF(leaves.values);
    if (!keeps_divisions || !has_division(expr))
        return expand_affine_expr(leaves.b, expr, NO_VALUES, symbols);
    const Attr *map = map_attr(expr->context, (AffineMap){0, symbols.count, 1, &expr});
    return BUILD_VALUE(leaves.b, AFFINE_APPLY, .operands = symbols,
                       .attributes = NAMED({"map", map}));
}

Mixed build_size(const Graph *graph, Builder *b, const AffineExpr *size) {
    if (size->kind == AFFINE_CONSTANT)
        return mixed_int(size->value);
    return (Mixed){build_affine((Leaves){.graph = graph, .b = b}, size, false), DYNAMIC};
}

typedef struct BodyBuilder {
    Graph *graph;
    Builder *b;
    Builder outside; /* before the generic, for what is the same at each point */
    Stage *stage;
    const AffineExpr *const *sizes;
    int64_t extents[MAX_STAGE_LOOPS];
    const AffineExpr *point[MAX_STAGE_LOOPS]; /* the stage's loops, from the generic's */
    Value *loops[MAX_STAGE_LOOPS];
    Exprs in_loops; /* built within the reduction, and so not there after it */
} BodyBuilder;

static const AffineExpr *local_index(const BodyBuilder *body, const AffineExpr *index,
                                     const AffineExpr *origin) {
    index = affine_replace(index, body->point, NULL);
    return affine_simplify(origin ? affine_add(index, affine_scale(origin, -1)) : index,
                           body->extents);
}

static Value *build_index(BodyBuilder *body, const AffineExpr *index, bool keeps_divisions) {
    return build_affine((Leaves){.graph = body->graph, .b = body->b, .loops = body->loops}, index,
                        keeps_divisions);
}

static Value *build_guard(BodyBuilder *body, AffineMap guard) {
    Value *holds = NULL;
    for (size_t i = 0; i < guard.count; i++) {
        Value *margin = build_index(body, local_index(body, guard.results[i], NULL), true);
        Value *own = arith_cmpi(body->b, CMPI_SGE, margin, arith_index(body->b, 0));
        holds = all_of(body->b, holds, own);
    }
    return holds;
}

static Value *build_load(BodyBuilder *body, const Expr *load) {
    Builder *b = body->b;
    const Array *array = load->array;
    Value *indices[MAX_RANK], *holds = build_guard(body, load->demand.guard);
    for (size_t dim = 0; dim < load->index.count; dim++)
        indices[dim] = build_index(
            body, local_index(body, load->index.results[dim], array->origin[dim]), true);
    const Type *type = type_of(array->value)->element;
    Op *branch = holds ? scf_if_begin(b, holds, TYPES(type)) : NULL;
    Value *element =
        BUILD_VALUE(b, TENSOR_EXTRACT,
                    .groups = GROUPS(VALUES(array->built), ((Values){indices, load->index.count})),
                    .attributes = NAMED({IN_BOUNDS, unit_attr(b->context)}));
    if (!branch)
        return element;
    scf_else(b, branch, VALUES(element));
    return scf_if_end(b, branch, VALUES(BUILD_VALUE(b, UB_POISON, .result_types = TYPES(type))))
        .items[0];
}

static Value *build_expr(BodyBuilder *body, Expr *expr);

static Value *build_copy(BodyBuilder *body, const Expr *expr) {
    if (!expr->value) {
        Value *operands[2];
        for (size_t i = 0; i < expr->operands.count; i++)
            operands[i] = build_expr(body, expr->operands.items[i]);
        return BUILD_VALUE(body->b, expr->code, .operands = {operands, expr->operands.count});
    }
    const Op *op = expr->value->op;
    Map mapping = {.arena = body->b->context->scratch};
    Values needed = inputs_of(op);
    for (size_t i = 0; i < needed.count; i++)
        map_put(&mapping, needed.items[i], build_expr(body, expr->operands.items[i]));
    return build_clone(body->b, op, &mapping)->results.items[expr->value->index];
}

static void build_reduction(BodyBuilder *body) {
    Arena *scratch = body->b->context->scratch;
    const Stage *stage = body->stage;
    Exprs totals = {0};
    ValueList values = {0};
    for (size_t i = 0; i < stage->exprs.count; i++)
        if (stage->exprs.items[i]->kind == EXPR_TOTAL) {
            PUSH(scratch, &totals, stage->exprs.items[i]);
            PUSH(scratch, &values, build_expr(body, stage->exprs.items[i]->operands.items[1]));
        }
    Loop loops[MAX_STAGE_LOOPS];
    Values carried = VALUES_OF(values);
    for (size_t loop = stage->parallel_count; loop < stage->loop_count; loop++) {
        Builder *outside = &body->outside;
        Value *extent = mixed_value(outside, build_size(body->graph, outside, body->sizes[loop]));
        loops[loop] = scf_for_begin(body->b, arith_index(outside, 0), extent,
                                    arith_index(outside, 1), carried);
        set_attr(loops[loop].op, REDUCTION_LOOP, unit_attr(body->b->context));
        body->loops[loop] = loops[loop].index;
        carried = loops[loop].carried;
    }
    body->in_loops.count = 0;
    for (size_t i = 0; i < totals.count; i++)
        totals.items[i]->operands.items[0]->built = carried.items[i];
    for (size_t i = 0; i < totals.count; i++)
        values.items[i] = build_expr(body, totals.items[i]->operands.items[2]);
    carried = VALUES_OF(values);
    for (size_t loop = stage->loop_count; loop-- > stage->parallel_count;)
        carried = scf_for_end(body->b, loops[loop], carried);
    for (size_t i = 0; i < body->in_loops.count; i++)
        body->in_loops.items[i]->built = NULL;
    for (size_t i = 0; i < totals.count; i++)
        totals.items[i]->built = carried.items[i];
}

static Value *build_choice(BodyBuilder *body, const Expr *choice) {
    Value *first = build_expr(body, choice->operands.items[0]);
    Value *second = build_expr(body, choice->operands.items[1]);
    return arith_select(body->b, build_guard(body, choice->index), first, second);
}

static Value *build_expr(BodyBuilder *body, Expr *expr) {
    expr = resolved(expr);
    if (expr->built)
        return expr->built;
    const Array *whole =
        expr->kind == EXPR_OUTER ? map_get(&body->graph->arrays, expr->value) : NULL;
    if (expr->kind == EXPR_OUTER)
        return whole ? whole->built : expr->value;
    expr->built = expr->kind == EXPR_LOAD ? build_load(body, expr)
                  : expr->kind == EXPR_OP ? build_copy(body, expr)
                  : expr->kind == EXPR_CHOICE
                      ? build_choice(body, expr)
                      : build_index(body, local_index(body, expr->index.results[0], NULL), false);
    PUSH(body->b->context->scratch, &body->in_loops, expr);
    return expr->built;
}

/* The map of a load that takes each element of its tensor once, in step with the results; or false.
 * Such a tensor becomes an input of the generic, so that a result may take its place. */
static bool as_input(const BodyBuilder *body, const Expr *load, AffineMap *out) {
    const Array *array = load->array;
    size_t count = body->stage->parallel_count;
    const AffineExpr **results =
        NEW_ARRAY(body->b->context->scratch, const AffineExpr *, load->index.count);
    uint32_t seen = 0;
    if (load->demand.guard.count || load->demand.moment == AT_STEP)
        return false;
    for (size_t dim = 0; dim < load->index.count; dim++) {
        const AffineExpr *held = array->held[dim] ? array->held[dim] : array->sizes[dim];
        const AffineExpr *loop = load->index.results[dim];
        results[dim] = loop;
        if (loop->kind == AFFINE_CONSTANT && static_size(array->sizes[dim]) == 1)
            continue;
        if (loop->kind != AFFINE_DIM || has_dim(seen, (size_t)loop->value) ||
            held != body->sizes[loop->value] ||
            local_index(body, loop, array->origin[dim]) != affine_simplify(loop, body->extents))
            return false;
        seen |= UINT32_C(1) << loop->value;
    }
    *out = (AffineMap){count, 0, load->index.count, results};
    return seen == all_loops(count);
}

static Op *begin_generic(BodyBuilder *body, Values destinations) {
    Arena *scratch = body->b->context->scratch;
    const Stage *stage = body->stage;
    LIST(AffineMap) maps = {0};
    ValueList inputs = {0};
    Exprs loads = {0};
    AffineMap map;
    FOR_EACH_LOAD(load, stage->exprs) {
        if (!as_input(body, load, &map))
            continue;
        PUSH(scratch, &maps, map);
        PUSH(scratch, &inputs, load->array->built);
        PUSH(scratch, &loads, load);
    }
    FOR_EACH_STORE(store, stage) {
        PUSH(scratch, &maps,
             (AffineMap){stage->parallel_count, 0, store->index.count, store->index.results});
    }
    Op *generic = linalg_generic_begin(body->b, &(Structured){.inputs = VALUES_OF(inputs),
                                                              .outputs = destinations,
                                                              .maps = maps.items,
                                                              .loop_count = stage->parallel_count});
    for (size_t i = 0; i < loads.count; i++)
        loads.items[i]->built = argument(body->b->block, i);
    return generic;
}

Values build_stage(Graph *graph, Builder *b, Stage *stage, const AffineExpr *const *origin,
                   const AffineExpr *const *sizes, Values destinations) {
    BodyBuilder body = {.graph = graph, .b = b, .stage = stage, .sizes = sizes};
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        body.point[loop] = affine_dim(b->context, loop);
        if (origin[loop])
            body.point[loop] = affine_add(body.point[loop], origin[loop]);
        body.extents[loop] = static_size(sizes[loop]);
    }
    for (size_t i = 0; i < stage->exprs.count; i++)
        stage->exprs.items[i]->built = NULL;
    Op *generic = begin_generic(&body, destinations);
    body.outside = builder_before(generic);
    if (graph->options->kernel_report)
        set_attr(generic, KERNEL_PLAN,
                 string_attr(b->context, text_of(describe_stage(graph, stage))));
    for (size_t loop = 0; loop < stage->parallel_count; loop++)
        body.loops[loop] = linalg_index(b, loop);
    if (has_reductions(stage))
        build_reduction(&body);
    ValueList elements = {0};
    FOR_EACH_STORE(store, stage) {
        PUSH(b->context->scratch, &elements, build_expr(&body, store->element));
    }
    return linalg_generic_end(b, generic, VALUES_OF(elements));
}
