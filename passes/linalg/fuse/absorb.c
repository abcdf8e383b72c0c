/* Computes one generic within another, by composing their maps. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "passes/linalg/fuse/fuse.h"

bool is_plain_map(AffineMap map) {
    uint32_t seen = 0;
    for (size_t i = 0; i < map.count; i++) {
        const AffineExpr *expr = map.results[i];
        if (expr->kind == AFFINE_CONSTANT && expr->value == 0)
            continue;
        if (expr->kind != AFFINE_DIM || has_dim(seen, (size_t)expr->value))
            return false;
        seen |= UINT32_C(1) << expr->value;
    }
    return true;
}

bool has_plain_maps(const Structured *nest) {
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        if (!is_plain_map(nest->maps[i]) || !is_tensor(type_of(nest_operand(nest, i))))
            return false;
    return true;
}

bool visits_once(AffineMap map) {
    return is_plain_map(map) && loops_spanned_by(map) == all_loops(map.dim_count);
}

bool as_pointwise(const Run *run, const Value *value, Structured *out) {
    return node_of(run, value->op) && value->op->results.count == 1 &&
           as_structured(value->op, out) && covers_output(out, 0);
}

static bool widens(const Op *op) {
    switch (op->code) {
    case ARITH_EXTF:
    case ARITH_EXTSI:
    case ARITH_EXTUI:
    case ARITH_SITOFP:
    case ARITH_UITOFP:
        return type_of(result_of(op))->width > type_of(op->operands.items[0])->width;
    default:
        return false;
    }
}

bool is_view(const Structured *nest) {
    enum { MOST_CASTS = 3 };
    size_t count = 0;
    for (const Op *op = nest->body->first; op != nest->body->last; op = op->next)
        if (++count > MOST_CASTS || !(widens(op) || has_trait(op, OP_CONSTANT)))
            return false;
    return has_plain_maps(nest);
}

void drop_input(Structured *nest, size_t position) {
    Builder b = builder_before(nest->op);
    Value *input = nest->inputs.items[position];
    AffineMap map = nest->maps[position];
    nest_remove_operand(b.context, nest, position);
    uint32_t spanned = 0;
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        spanned |= loops_spanned_by(nest->maps[i]);
    for (size_t dim = 0; dim < map.count; dim++) {
        const AffineExpr *loop = map.results[dim];
        if (loop->kind != AFFINE_DIM || has_dim(spanned, (size_t)loop->value))
            continue;
        MixedList extent = {1, {size_at_origin(&b, input, dim)}};
        nest_add_input(b.context, nest, tensor_empty_of(&b, &extent, int_type(b.context, 8)),
                       affine_pick_map(b.context, nest->loop_count, INTS(loop->value)));
    }
}

/* From the consumer's loops to the producer's. */
static AffineMap producer_point(Context *context, AffineMap read, AffineMap written) {
    const AffineExpr **point = NEW_ARRAY(context->scratch, const AffineExpr *, written.dim_count);
    for (size_t dim = 0; dim < written.count; dim++)
        if (written.results[dim]->kind == AFFINE_DIM)
            point[written.results[dim]->value] = read.results[dim];
    return (AffineMap){read.dim_count, 0, written.dim_count, point};
}

static Value *build_index(Builder *b, AffineMap point, size_t loop) {
    Value *indices[MAX_LOOPS] = {0};
    const AffineExpr *expr = point.results[loop];
    for (size_t dim = 0; dim < point.dim_count; dim++)
        if (affine_uses(expr, AFFINE_DIM, dim))
            indices[dim] = linalg_index(b, dim);
    return expand_affine_expr(b, expr, (Values){indices, point.dim_count}, NO_VALUES);
}

void absorb(Structured *consumer, size_t position, const Structured *producer) {
    Context *context = context_of(producer->op);
    AffineMap point = producer_point(context, consumer->maps[position], output_map(producer, 0));
    Map mapping = {.arena = context->scratch};
    for (size_t i = 0; i < nest_operand_count(producer); i++)
        if (is_used(argument(producer->body, i)))
            map_put(&mapping, argument(producer->body, i),
                    nest_add_input(context, consumer, nest_operand(producer, i),
                                   affine_compose(context, producer->maps[i], point)));

    Builder b = builder_at_start(context, consumer->body, producer->op->location);
    const Op *yield = producer->body->last;
    for (const Op *op = producer->body->first; op != yield; op = op->next) {
        if (op->code == LINALG_INDEX)
            map_put(&mapping, result_of(op), build_index(&b, point, (size_t)op_int(op, "dim", 0)));
        else
            build_clone(&b, op, &mapping);
    }
    replace_uses(argument(consumer->body, position), mapped(&mapping, yield->operands.items[0]));
    drop_input(consumer, position);
}
