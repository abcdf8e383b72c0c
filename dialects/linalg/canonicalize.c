/* Simplifies generics. Each pattern removes an operand, a cast or an op. */
#include "dialects/core/edit/rewriter.h"
#include "dialects/linalg/form.h"
#include "dialects/tensor/tensor.h"

/* The first input that is read at the same places as input `i`, which may be itself. */
static size_t first_alike(const Structured *nest, size_t i) {
    size_t first = 0;
    while (nest->inputs.items[first] != nest->inputs.items[i] ||
           !affine_maps_equal(nest->maps[first], nest->maps[i]))
        first++;
    return first;
}

/* Removes repeated and unused inputs as nest_remove_operand does, and says whether there were any.
 */
static bool nest_prune_inputs(Context *context, Structured *nest) {
    size_t count = nest->inputs.count;
    for (size_t i = count; i-- > 0;) {
        size_t first = first_alike(nest, i);
        if (first != i)
            replace_uses(argument(nest->body, i), argument(nest->body, first));
        if (!is_used(argument(nest->body, i)) && spans_loops_without(nest, i))
            nest_remove_operand(context, nest, i);
    }
    return nest->inputs.count < count;
}

static Match drop_needless_inputs(Rewriter *rw, Op *generic) {
    Structured nest;
    as_structured(generic, &nest);
    if (!nest_prune_inputs(context_of(generic), &nest))
        return no_match(rw, "each input is needed");
    linalg_update(&nest);
    return MATCH_REWROTE;
}

/* Whether the output's old value reaches nothing but its own new one. `*update` is the op between
 * the two, if there is one. */
static bool feeds_only_itself(const Structured *nest, size_t output, Op **update) {
    const Value *value = argument(nest->body, nest->inputs.count + output);
    const Use *own = &nest->body->last->uses[output];
    *update = NULL;
    if (has_one_use(value) && value->first_use != own) {
        Op *user = value->first_use->user;
        if (user->results.count != 1 || !has_trait(user, OP_NO_EFFECTS))
            return false;
        *update = user;
        value = result_of(user);
    }
    return !is_used(value) || (has_one_use(value) && value->first_use == own);
}

static Values without(Context *context, Values values, size_t i) {
    return values_join(context, values_slice(values, 0, i), values_from(values, i + 1));
}

static Match drop_unused_result(Rewriter *rw, Op *generic) {
    Context *context = context_of(generic);
    Structured nest;
    if (generic->results.count < 2 || !as_structured(generic, &nest))
        return no_match(rw, "it has no second result");
    for (size_t i = 0; i < generic->results.count; i++) {
        Op *update, *yield = nest.body->last;
        if (is_used(generic->results.items[i]) || !feeds_only_itself(&nest, i, &update) ||
            !spans_loops_without(&nest, nest.inputs.count + i))
            continue;
        set_operands(yield, 0, without(context, yield->operands, i));
        if (update)
            op_erase(update);
        nest_remove_operand(context, &nest, nest.inputs.count + i);
        Op *smaller = linalg_generic_around(build_before(rw, generic), &nest);
        for (size_t kept = 0; kept < smaller->results.count; kept++)
            replace_uses(generic->results.items[kept + (kept >= i)], smaller->results.items[kept]);
        return erase_op(rw, generic);
    }
    return no_match(rw, "each result is needed");
}

static Match forward_copied_tensor(Rewriter *rw, Op *generic) {
    const Block *body = body_of(generic, 0);
    if (generic->results.count != 1 || body->first != body->last)
        return no_match(rw, "it computes something");
    const Value *yielded = body->last->operands.items[0];
    if (yielded->op || yielded->block != body)
        return no_match(rw, "it is a fill");
    Structured nest;
    as_structured(generic, &nest);
    Value *source = nest_operand(&nest, yielded->index);
    const Type *type = type_of(result_of(generic));
    AffineMap map = output_map(&nest, 0);
    if (!is_tensor(type_of(source)) || !affine_is_permutation(map) ||
        !affine_maps_equal(map, nest.maps[yielded->index]) ||
        !shapes_compatible(type_of(source), type) || type_of(source)->encoding != type->encoding)
        return no_match(rw, "it moves elements");
    return replace_op(rw, generic, tensor_cast(build_before(rw, generic), source, type));
}

/* What `value` is a cast of, if that has the same rank and says no less; else NULL. */
static Value *before_cast(const Value *value) {
    if (!defined_by(value, TENSOR_CAST) && !defined_by(value, MEMREF_CAST))
        return NULL;
    Value *source = value->op->operands.items[0];
    return is_ranked(type_of(source)) && is_relaxation(type_of(source), type_of(value)) ? source
                                                                                        : NULL;
}

static Match absorb_casts(Rewriter *rw, Op *generic) {
    Context *context = context_of(generic);
    Value **sources = NULL;
    for (size_t i = 0; i < generic->operands.count; i++) {
        Value *source = before_cast(generic->operands.items[i]);
        if (source && !sources)
            sources = COPY_ARRAY(context->scratch, Value *, generic->operands.items,
                                 generic->operands.count);
        if (source)
            sources[i] = source;
    }
    if (!sources)
        return no_match(rw, "no operand is a cast that hides something");
    Structured nest;
    as_structured(generic, &nest);
    nest.inputs.items = sources;
    nest.outputs.items = sources + nest.inputs.count;
    if (!static_shapes_agree(&nest))
        return no_match(rw, "the sizes disagree, which a check will report");

    Builder *b = build_before(rw, generic);
    Op *sharper = linalg_generic_around(b, &nest);
    ValueList results = {0};
    for (size_t i = 0; i < generic->results.count; i++)
        PUSH(context->scratch, &results,
             tensor_cast(b, sharper->results.items[i], type_of(generic->results.items[i])));
    return replace_op_with_values(rw, generic, VALUES_OF(results));
}

const Pattern linalg_patterns[LINALG_PATTERN_COUNT] = {
    PATTERN(LINALG_GENERIC, drop_needless_inputs),
    PATTERN(LINALG_GENERIC, drop_unused_result),
    PATTERN(LINALG_GENERIC, forward_copied_tensor),
    PATTERN(LINALG_GENERIC, absorb_casts),
};
