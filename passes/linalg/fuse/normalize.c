/* The form of a generic that fusion works on: no loop that runs once; no input that is uniform, a
 * view, or another tensor but for unit dimensions; no dependence on an output that it overwrites;
 * and an initializer of its own for each output that it accumulates into. */
#include "dialects/arith/arith.h"
#include "passes/linalg/fuse/fuse.h"

/* Longer chains of slices and reshapes are not followed, to keep the pass linear. */
enum { LONGEST_CHAIN = 8 };

/* Whether `expr` can index a dimension of `size` with 0 for each of `units`. A loop by itself
 * claims all of its dimension, which a window that shrinks to one loop need not span. */
static bool survives_without(const Structured *nest, const AffineExpr *expr, int64_t size,
                             uint32_t units) {
    const AffineExpr *loops[MAX_LOOPS];
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        loops[loop] = has_dim(units, loop) ? affine_constant(expr->context, 0)
                                           : affine_dim(expr->context, loop);
    const AffineExpr *left = affine_replace(expr, loops, NULL);
    return left->kind != AFFINE_DIM ||
           (size != DYNAMIC && size == static_loop_extent(nest, (size_t)left->value));
}

/* Those of `units` for which 0 would say the same about each operand. */
static uint32_t droppable_loops(const Structured *nest, uint32_t units) {
    uint32_t kept = 0;
    for (size_t i = 0; units && i < nest_operand_count(nest); i++) {
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            const AffineExpr *expr = nest->maps[i].results[dim];
            int64_t size = size_of_dim(type_of(nest_operand(nest, i)), dim);
            bool is_needed = expr->kind == AFFINE_DIM ? i >= nest->inputs.count && size != 1
                                                      : !survives_without(nest, expr, size, units);
            kept |= is_needed ? loops_used_by((AffineMap){.count = 1, .results = &expr}) : 0;
        }
    }
    return units & kept ? droppable_loops(nest, units & ~kept) : units;
}

static void drop_unit_loops(Context *context, Structured *nest) {
    uint32_t units = droppable_loops(nest, unit_loops(nest)), reductions = 0;
    if (!units)
        return;
    const AffineExpr *renamed[MAX_LOOPS];
    size_t count = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        bool is_kept = !has_dim(units, loop);
        renamed[loop] = is_kept ? affine_dim(context, count) : affine_constant(context, 0);
        if (is_kept)
            reductions |= (uint32_t)has_dim(nest->reductions, loop) << count++;
    }
    AffineMap renaming = {count, 0, nest->loop_count, renamed};
    AffineMap *maps = NEW_ARRAY(context->scratch, AffineMap, nest_operand_count(nest));
    for (size_t i = 0; i < nest_operand_count(nest); i++)
        maps[i] = affine_compose(context, nest->maps[i], renaming);
    FOR_EACH_OP (op, nest->body) {
        if (op->code != LINALG_INDEX)
            continue;
        const AffineExpr *loop = renamed[op_int(op, "dim", 0)];
        Builder b = builder_before(op);
        op_replace(op, VALUES(loop->kind == AFFINE_DIM ? linalg_index(&b, (size_t)loop->value)
                                                       : arith_index(&b, 0)));
    }
    nest->maps = maps;
    nest->loop_count = count;
    nest->reductions = reductions;
}

static bool only_moves_elements(const Op *op) {
    return op_is(op, TENSOR_EXPAND_SHAPE) || op_is(op, TENSOR_COLLAPSE_SHAPE) ||
           op_is(op, TENSOR_EXTRACT_SLICE) || op_is(op, TENSOR_CAST);
}

static Value *before_moves(Value *tensor) {
    for (size_t step = 0; step < LONGEST_CHAIN && only_moves_elements(tensor->op); step++)
        tensor = tensor->op->operands.items[0];
    return tensor;
}

/* The scalar that every element equals, or NULL. */
static Value *uniform_element(Builder *b, Value *tensor) {
    tensor = before_moves(tensor);
    const Attr *splat = scalar_or_splat(constant_of(tensor));
    if (attr_is(splat, ATTR_FLOAT) ||
        (attr_is(splat, ATTR_INTEGER) && splat->type->signedness == SIGNLESS))
        return arith_constant(b, splat);
    Op *fill = defined_by(tensor, LINALG_GENERIC);
    Structured nest;
    if (!fill || body_of(fill, 0)->first != body_of(fill, 0)->last || !as_structured(fill, &nest))
        return NULL;
    Value *scalar = nest.body->last->operands.items[tensor->index];
    return block_of(scalar) != nest.body && covers_output(&nest, tensor->index) ? scalar : NULL;
}

static Value *empty_like(Builder *b, Value *tensor) {
    ValueList sizes = {0};
    for (size_t dim = 0; dim < rank_of(type_of(tensor)); dim++)
        if (size_of_dim(type_of(tensor), dim) == DYNAMIC)
            PUSH(b->context->scratch, &sizes, mixed_value(b, size_at_origin(b, tensor, dim)));
    return tensor_empty(b, type_of(tensor), VALUES_OF(sizes));
}

/* Whether it may be memory that the program means the result to end up in. */
static bool is_chosen_place(Value *destination) {
    while (only_moves_elements(destination->op) && !defined_by(destination, TENSOR_EXTRACT_SLICE))
        destination = destination->op->operands.items[0];
    return !defined_by(destination, TENSOR_EMPTY) && !defined_by(destination, LINALG_GENERIC) &&
           !constant_of(destination);
}

/* For an output that is written once at each point. */
static Value *release_output(Run *run, Builder *b, Structured *nest, size_t output) {
    Value *old = nest->outputs.items[output], *first = first_destination(old);
    Structured producer;
    bool is_chosen = is_chosen_place(first);
    if (is_chosen && !as_pointwise(run, old, &producer))
        return old;
    Value *element = argument(nest->body, nest->inputs.count + output);
    if (is_used(element)) {
        Value *read = nest_add_input(b->context, nest, old, output_map(nest, output));
        replace_uses(argument(nest->body, nest->inputs.count + output), read);
    }
    return is_chosen || defined_by(first, TENSOR_EMPTY) ? first : empty_like(b, old);
}

static Value *own_initializer(Run *run, Builder *b, Value *initial) {
    if (node_of(run, initial->op) && has_one_use(initial))
        return initial;
    if (has_one_use(initial) && is_chosen_place(first_destination(initial)))
        return initial;
    Value *scalar = uniform_element(b, initial), *own;
    Structured view;
    if (scalar) {
        own = linalg_fill(b, scalar, empty_like(b, initial));
    } else if (as_pointwise(run, initial, &view) && is_view(&view) && overwrites_output(&view, 0)) {
        Value *dest = empty_like(b, initial);
        own = result_of(build_clone(b, view.op, &(Map){.arena = b->context->scratch}));
        set_operand(own->op, view.inputs.count, dest);
    } else {
        return initial;
    }
    add_node(run, own->op);
    normalize(run, own->op);
    return own;
}

static void normalize_outputs(Run *run, Builder *b, Structured *nest) {
    for (size_t i = 0; i < nest->outputs.count; i++) {
        Value *output = covers_output(nest, i) ? release_output(run, b, nest, i)
                                               : own_initializer(run, b, nest->outputs.items[i]);
        Value **outputs =
            COPY_ARRAY(b->context->scratch, Value *, nest->outputs.items, nest->outputs.count);
        outputs[i] = output;
        nest->outputs.items = outputs;
    }
}

/* The loop along which a map steps from one element to the next. */
static const AffineExpr *innermost(AffineMap map) {
    for (size_t dim = map.count; dim-- > 0;)
        if (map.results[dim]->kind != AFFINE_CONSTANT)
            return map.results[dim];
    return NULL;
}

static bool transposes(const Structured *nest) {
    for (size_t i = 0; i < nest->inputs.count; i++)
        if (visits_once(nest->maps[i]) &&
            innermost(nest->maps[i]) != innermost(output_map(nest, 0)))
            return true;
    return false;
}

/* Whether a view transposes what has just been transposed. It is then better merged with its
 * producer, where the two may cancel, than with its users. */
static bool ends_transposition(const Run *run, const Structured *view) {
    Structured producer;
    return view->inputs.count == 1 && transposes(view) && has_one_use(view->inputs.items[0]) &&
           as_pointwise(run, view->inputs.items[0], &producer) && !is_view(&producer) &&
           transposes(&producer);
}

/* Says whether it has removed the input, and so moved the later ones up. */
static bool simplify_input(Run *run, Builder *b, Structured *nest, size_t i) {
    Value *input = nest->inputs.items[i], *element = argument(nest->body, i);
    AffineMap map = nest->maps[i];
    if (!is_tensor(type_of(input)) || defined_by(input, TENSOR_EMPTY))
        return false;
    Value *replacement = is_used(element) ? uniform_element(b, input) : element;
    Structured view;
    if (!replacement && as_pointwise(run, input, &view) && is_view(&view) &&
        !ends_transposition(run, &view)) {
        absorb(nest, i, &view);
        return true;
    }
    if (!replacement) {
        skip_unit_reshapes(&input, &map);
        if (input == nest->inputs.items[i])
            return false;
        replacement = nest_add_input(b->context, nest, input, map);
    }
    if (replacement != element)
        replace_uses(element, replacement);
    drop_input(nest, i);
    return true;
}

void normalize(Run *run, Op *generic) {
    Builder b = builder_before(generic);
    Structured nest;
    as_structured(generic, &nest);
    drop_unit_loops(run->context, &nest);
    normalize_outputs(run, &b, &nest);
    for (size_t i = 0; i < nest.inputs.count;)
        i += !simplify_input(run, &b, &nest, i);
    nest_prune_inputs(run->context, &nest);
    linalg_update(&nest);
}
