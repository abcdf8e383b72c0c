/* Carries fixed sizes through the tensor ops and loops at which canonicalization stops. Each
 * rewrite gives results a static type, and casts them back for their users to absorb.
 * Needs checked shapes. Terminates because types only become more static. */
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "passes/generic/greedy.h"
#include "passes/passes.h"

enum { MOST_STEPS = 1000 };

static Value *uncast(Value *value) {
    const Op *cast = defined_by(value, TENSOR_CAST);
    return cast && is_relaxation(type_of(operand(cast, 0)), type_of(value)) ? operand(cast, 0)
                                                                            : value;
}

static bool is_open(const Type *type) { return is_tensor(type) && !has_static_shape(type); }

/* The value's users go on seeing the type that it had. */
static void sharpen(Builder b, Value *value, const Type *type) {
    const Type *old = type_of(value);
    if (old == type)
        return;
    set_type(value, type);
    Op *cast = BUILD(&b, TENSOR_CAST, .operands = VALUES(value), .result_types = TYPES(old));
    replace_uses_except(value, result_of(cast), cast);
}

static void make_static(MixedList *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].value)
            list->items[i] = mixed_of(list->items[i].value);
}

static bool concatenated_sizes(const Op *op, MixedList *sizes) {
    size_t joined = (size_t)op_int(op, "dim", 0);
    for (size_t i = 1; i < op->operands.count; i++) {
        const Type *type = type_of(uncast(op->operands.items[i]));
        for (size_t d = 0; d < sizes->count; d++) {
            if (d == joined)
                sizes->items[d].constant =
                    static_add(sizes->items[d].constant, size_of_dim(type, d));
            else if (sizes->items[d].constant != size_of_dim(type, d))
                return false;
        }
    }
    return true;
}

static void add_padding(const Op *op, MixedList *sizes) {
    MixedList sides[] = {pad_low(op), pad_high(op)};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        make_static(&sides[side]);
        for (size_t d = 0; d < sizes->count; d++)
            sizes->items[d].constant =
                static_add(sizes->items[d].constant, sides[side].items[d].constant);
    }
}

static MixedList listed_sizes(const Value *shape) {
    const Op *list = defined_by(shape, TENSOR_FROM_ELEMENTS);
    MixedList sizes = {.count = (size_t)element_count(type_of(shape))};
    const Attr *constant = constant_of(shape);
    for (size_t d = 0; d < sizes.count; d++)
        sizes.items[d] = list ? mixed_of(list->operands.items[d])
                              : mixed_int(attr_is(constant, ATTR_DENSE)
                                              ? (int64_t)attr_int(dense_element(constant, d))
                                              : DYNAMIC);
    return sizes;
}

/* `sizes` starts as those of the op's first tensor. False if the operands disagree. */
static bool find_sizes(const Op *op, MixedList *sizes) {
    switch (op->code) {
    case TENSOR_CONCAT:
        return concatenated_sizes(op, sizes);
    case TENSOR_PAD:
        add_padding(op, sizes);
        return true;
    case TENSOR_RESHAPE:
        if ((uint64_t)element_count(type_of(operand(op, RESHAPE_SHAPE))) > MAX_RANK)
            return false;
        *sizes = listed_sizes(operand(op, RESHAPE_SHAPE));
        return true;
    case TENSOR_SPLAT:
        *sizes = mixed_list(type_of(result_of(op))->shape, operands(op, SPLAT_SIZES));
        return true;
    case LINALG_SOFTMAX:
        return type_of(uncast(op->operands.items[0])) == type_of(uncast(op->operands.items[1]));
    default:
        return true;
    }
}

/* Whether casts alone keep the op from having static sizes. */
static bool hides_sizes(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_open(type_of(uncast(op->operands.items[i]))))
            return false;
    return op->results.count && has_value_that(op, is_open);
}

static void fix_padding(Op *pad) {
    Context *context = context_of(pad);
    MixedList low = pad_low(pad), high = pad_high(pad);
    make_static(&low);
    make_static(&high);
    set_attr(pad, "static_low", i64_array_attr(context, static_part(context, &low)));
    set_attr(pad, "static_high", i64_array_attr(context, static_part(context, &high)));
    set_operands(pad, PAD_LOW, NO_VALUES);
    set_operands(pad, PAD_HIGH, NO_VALUES);
}

static const Type *static_result(const Op *op, MixedList *sizes) {
    Context *context = context_of(op);
    const Type *old = type_of(result_of(op));
    make_static(sizes);
    for (size_t d = 0; d < sizes->count; d++)
        if (sizes->items[d].constant < 0) /* as DYNAMIC is */
            return NULL;
    const Type *type = tensor_type(static_part(context, sizes), old->element);
    return element_count(type) != DYNAMIC && is_relaxation(type, old) ? type : NULL;
}

static Match refine_result(Rewriter *rw, Op *op) {
    if (!hides_sizes(op))
        return no_match(rw, "nothing more is known of its sizes");
    Value *source = uncast(op->operands.items[op_is(op, TENSOR_INSERT) ? INSERT_DEST : 0]);
    MixedList sizes = mixed_list(type_of(source)->shape, NO_VALUES);
    const Type *type = find_sizes(op, &sizes) ? static_result(op, &sizes) : NULL;
    if (!type ||
        (op_is(op, TENSOR_RESHAPE) && element_count(type) != element_count(type_of(source))))
        return no_match(rw, "its sizes are dynamic, or disagree");
    for (size_t i = 0; i < op->operands.count; i++)
        set_operand(op, i, uncast(op->operands.items[i]));
    if (op_is(op, TENSOR_PAD))
        fix_padding(op);
    if (op_is(op, TENSOR_SPLAT))
        set_operands(op, SPLAT_SIZES, NO_VALUES);
    sharpen(builder_after(op), result_of(op), type);
    return MATCH_REWROTE;
}

static Match refine_reshape(Rewriter *rw, Op *op) {
    if (!hides_sizes(op))
        return no_match(rw, "nothing more is known of its sizes");
    Context *context = context_of(op);
    Value *source = uncast(operand(op, RESHAPE_SOURCE));
    Reassociation groups = reassociation_of(op);
    bool expands = op_is(op, TENSOR_EXPAND_SHAPE);
    MixedList wide = expands ? expanded_sizes(op) : mixed_list(type_of(source)->shape, NO_VALUES);
    make_static(&wide);
    Ints narrow = collapsed_shape(context, static_part(context, &wide), &groups);
    if (expands
            ? !static_result(op, &wide) || !ints_equal(narrow, type_of(source)->shape)
            : !is_relaxation(tensor_type(narrow, type_of(source)->element), type_of(result_of(op))))
        return no_match(rw, "its sizes are dynamic, or disagree");
    Builder *b = build_before(rw, op);
    Value *made = expands ? tensor_expand_shape(b, source, &groups, &wide)
                          : tensor_collapse_shape(b, source, &groups);
    return replace_op(rw, op, tensor_cast(b, made, type_of(result_of(op))));
}

static Match refine_branches(Rewriter *rw, Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        const Type *type = type_of(uncast(yielded_by(op, 0).items[i]));
        bool agree = type != type_of(op->results.items[i]);
        for (size_t r = 1; r < op->region_count; r++)
            agree &= type_of(uncast(yielded_by(op, r).items[i])) == type;
        if (!agree)
            continue;
        for (size_t r = 0; r < op->region_count; r++)
            set_operand(body_of(op, r)->last, i, uncast(yielded_by(op, r).items[i]));
        sharpen(builder_after(op), op->results.items[i], type);
        return MATCH_REWROTE;
    }
    return no_match(rw, "its branches do not agree on sizes");
}

/* A size of a tensor, if those in `assumed` have the types given there; or DYNAMIC. */
static int64_t size_if(const Map *assumed, Value *tensor, size_t dim) {
    for (size_t steps = 0; steps < MOST_STEPS; steps++) {
        const Type *type = map_get(assumed, tensor) ? map_get(assumed, tensor) : type_of(tensor);
        if (dim >= rank_of(type) || size_of_dim(type, dim) != DYNAMIC)
            return dim < rank_of(type) ? size_of_dim(type, dim) : DYNAMIC;
        if (updated_tensor(tensor) || defined_by(tensor, TENSOR_CAST)) {
            tensor = updated_tensor(tensor) ? updated_tensor(tensor) : operand(tensor->op, 0);
            continue;
        }
        const Op *empty = defined_as_empty(tensor);
        const Op *size =
            empty
                ? defined_by(mixed_list(type->shape, empty->operands).items[dim].value, TENSOR_DIM)
                : NULL;
        int64_t of;
        if (!size || !constant_i64(operand(size, DIM_INDEX), &of))
            break;
        tensor = operand(size, DIM_SOURCE);
        dim = (size_t)of;
    }
    return DYNAMIC;
}

static bool has_type_if(const Map *assumed, Value *tensor, const Type *type) {
    bool agrees = is_ranked(type_of(tensor));
    for (size_t d = 0; agrees && d < rank_of(type); d++)
        agrees = size_if(assumed, tensor, d) == size_of_dim(type, d);
    return agrees;
}

/* A loop carries the last of its operands, arguments and yielded values. */
static Values tail_of(Values values, size_t count) {
    return values_from(values, values.count - count);
}

static void assume(Map *assumed, const Op *loop, size_t i, const Type *type) {
    for (size_t r = 0; r < loop->region_count; r++)
        map_put(assumed, tail_of(arguments_of(body_of(loop, r)), loop->results.count).items[i],
                type);
    map_put(assumed, loop->results.items[i], type);
}

/* Assumes that each carried tensor keeps its first sizes, and withdraws what a turn disproves. */
static Map steady_types(const Op *loop) {
    size_t count = loop->results.count;
    Map assumed = {.arena = context_of(loop)->scratch};
    for (size_t i = 0; i < count; i++) {
        Value *first = tail_of(loop->operands, count).items[i], *result = loop->results.items[i];
        if (is_open(type_of(first)) && !is_open(type_of(uncast(first))) &&
            type_of(first) == type_of(result))
            assume(&assumed, loop, i, type_of(uncast(first)));
    }
    for (size_t i = 0; i < count; i++) {
        const Type *type = map_get(&assumed, loop->results.items[i]);
        for (size_t r = 0; type && r < loop->region_count; r++) {
            if (has_type_if(&assumed, tail_of(yielded_by(loop, r), count).items[i], type))
                continue;
            assume(&assumed, loop, i, type = NULL);
            i = SIZE_MAX; /* and so all are tried again */
        }
    }
    return assumed;
}

static Match refine_loop(Rewriter *rw, Op *loop) {
    size_t count = loop->results.count;
    if (op_is(loop, SCF_WHILE) && loop->operands.count != count)
        return no_match(rw, "it does not give back what it takes");
    Map steady = steady_types(loop);
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
        const Type *type = map_get(&steady, loop->results.items[i]);
        if (!type)
            continue;
        size_t first = loop->operands.count - count + i;
        set_operand(loop, first, uncast(loop->operands.items[first]));
        for (size_t r = 0; r < loop->region_count; r++) {
            Block *body = body_of(loop, r);
            sharpen(builder_at_start(type->context, body, loop->location),
                    tail_of(arguments_of(body), count).items[i], type);
            Builder b = builder_before(body->last);
            size_t next = body->last->operands.count - count + i;
            set_operand(body->last, next, tensor_cast(&b, body->last->operands.items[next], type));
        }
        sharpen(builder_after(loop), loop->results.items[i], type);
        has_changed = true;
    }
    return has_changed ? MATCH_REWROTE
                       : no_match(rw, "no more tensors are known to keep their sizes");
}

static const Pattern patterns[] = {
    PATTERN(LINALG_SOFTMAX, refine_result),
    PATTERN(TENSOR_BITCAST, refine_result),
    PATTERN(TENSOR_CONCAT, refine_result),
    PATTERN(TENSOR_INSERT, refine_result),
    PATTERN(TENSOR_PAD, refine_result),
    PATTERN(TENSOR_RESHAPE, refine_result),
    PATTERN(TENSOR_SPLAT, refine_result),
    PATTERN(TENSOR_COLLAPSE_SHAPE, refine_reshape),
    PATTERN(TENSOR_EXPAND_SHAPE, refine_reshape),
    PATTERN(SCF_IF, refine_branches),
    PATTERN(SCF_INDEX_SWITCH, refine_branches),
    PATTERN(SCF_FOR, refine_loop),
    PATTERN(SCF_WHILE, refine_loop),
};

static Status refine_shapes(Pass *pass, Op *module) {
    return pass->options->fixings ? canonicalize_with(pass, module, (Patterns)PATTERNS(patterns))
                                  : STATUS_OK;
}

const PassDef refine_shapes_pass = {
    .name = "refine-shapes",
    .summary = "Carries the sizes of fixed arguments through a function.",
    .on_module = refine_shapes,
};
