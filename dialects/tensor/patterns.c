/* The canonicalizations of the tensor dialect. Each moves what is known of sizes towards the ops
 * that use them, or frees a size from a tensor's contents. */
#include "dialects/tensor/hooks.h"

/* A dim at each step of a longer chain would take quadratic time. */
enum { MAX_UPDATES_FOLLOWED = 256 };

static Match size_updated(Rewriter *rw, Op *dim) {
    Value *origin = operand(dim, DIM_SOURCE);
    for (size_t steps = 0; updated_tensor(origin); steps++) {
        if (steps == MAX_UPDATES_FOLLOWED)
            return no_match(rw, "the chain of updates is too long");
        origin = updated_tensor(origin);
    }
    if (origin == operand(dim, DIM_SOURCE))
        return no_match(rw, "source is not an update of another tensor");
    set_operand(dim, DIM_SOURCE, origin);
    return MATCH_REWROTE;
}

/* Dimension `dim` of a tensor, or else an index. */
typedef struct Size {
    const Value *value;
    size_t dim;
} Size;

/* Where a size comes from, through updates, empties and dims. */
static Size first_size(Size size) {
    for (size_t steps = 0; steps < MAX_UPDATES_FOLLOWED; steps++) {
        const Op *op = size.value->op;
        const Type *type = type_of(size.value);
        size_t d;
        if (op_is(op, TENSOR_DIM) && constant_dim(op, &d))
            size = (Size){operand(op, DIM_SOURCE), d};
        else if (op_is(op, TENSOR_EMPTY) && size_of_dim(type, size.dim) == DYNAMIC)
            size =
                (Size){op->operands.items[count_dynamic((Ints){type->shape.items, size.dim})], 0};
        else if (is_tensor(type) && updated_tensor(size.value))
            size.value = updated_tensor(size.value);
        else
            break;
    }
    return size;
}

static bool is_same_size(Size a, Size b) { return a.value == b.value && a.dim == b.dim; }

Value *start_of_same_size(const Value *tensor, size_t dim) {
    const Op *loop = tensor->op ? tensor->op : owner_of(tensor->block);
    if (control_of(loop) != CONTROL_FOR)
        return NULL;
    size_t slot = tensor->index - !tensor->op;
    Value *start = used_value(loop_start(loop, slot));
    Size next = first_size((Size){yielded_by(loop, 0).items[slot], dim});
    bool is_kept = is_same_size(next, (Size){carried_by(loop).items[slot], dim}) ||
                   is_same_size(next, first_size((Size){start, dim}));
    return is_kept ? start : NULL;
}

static Match size_carried(Rewriter *rw, Op *dim) {
    size_t d;
    Value *start = constant_dim(dim, &d) ? start_of_same_size(operand(dim, DIM_SOURCE), d) : NULL;
    if (!start)
        return no_match(rw, "not a dimension that a loop carries unchanged");
    set_operand(dim, DIM_SOURCE, start);
    return MATCH_REWROTE;
}

/* Each dim of a pad or concat becomes a sum of its own, so that of a long chain of them stays. */
static bool is_short_sum(const Value *tensor, size_t *steps) {
    enum { MAX_STEPS = 32 };
    const Op *op = tensor->op;
    if (++*steps > MAX_STEPS)
        return false;
    if (updated_tensor(tensor))
        return is_short_sum(updated_tensor(tensor), steps);
    size_t terms = op_is(op, TENSOR_CONCAT) ? op->operands.count
                                            : op_is(op, TENSOR_PAD) || op_is(op, TENSOR_CAST);
    for (size_t i = 0; i < terms; i++)
        if (!is_short_sum(op->operands.items[i], steps))
            return false;
    return true;
}

static Match size_padded(Rewriter *rw, Op *dim) {
    const Op *pad = defined_by(operand(dim, DIM_SOURCE), TENSOR_PAD);
    size_t d;
    if (!pad || !constant_dim(dim, &d) || !is_short_sum(result_of(pad), &(size_t){0}))
        return no_match(rw, "not a constant dimension of a few pads");
    Builder *b = build_before(rw, dim);
    Mixed added = mixed_add(b, pad_low(pad).items[d], pad_high(pad).items[d]);
    Mixed size = mixed_add(b, mixed_size(b, operand(pad, PAD_SOURCE), d), added);
    return replace_op(rw, dim, mixed_value(b, size));
}

static Match size_concatenated(Rewriter *rw, Op *dim) {
    const Op *concat = defined_by(operand(dim, DIM_SOURCE), TENSOR_CONCAT);
    size_t d;
    if (!concat || !constant_dim(dim, &d) || !is_short_sum(result_of(concat), &(size_t){0}))
        return no_match(rw, "not a constant dimension of a few concats");
    Builder *b = build_before(rw, dim);
    Mixed size = mixed_size(b, concat->operands.items[0], d);
    for (size_t i = 1; (int64_t)d == op_int(concat, "dim", 0) && i < concat->operands.count; i++)
        size = mixed_add(b, size, mixed_size(b, concat->operands.items[i], d));
    return replace_op(rw, dim, mixed_value(b, size));
}

/* A cast from one known rank says nothing new of a dynamic size. */
static Match size_cast(Rewriter *rw, Op *dim) {
    const Op *cast = defined_by(operand(dim, DIM_SOURCE), TENSOR_CAST);
    if (!cast || !rank_of(source_type(cast)))
        return no_match(rw, "source is not a cast of a ranked tensor");
    set_operand(dim, DIM_SOURCE, operand(cast, 0));
    return MATCH_REWROTE;
}

static Match cast_empty(Rewriter *rw, Op *cast) {
    Value *source = operand(cast, 0);
    const Type *type = result_type(cast);
    if (!defined_by(source, TENSOR_EMPTY) || !is_relaxation(type, type_of(source)))
        return no_match(rw, "does not say more of an empty tensor");
    Builder *b = build_before(rw, cast);
    return replace_op(rw, cast, tensor_empty(b, type, dynamic_sizes_for(b, source, type)));
}

static Match reshape_empty(Rewriter *rw, Op *op) {
    const Type *type = result_type(op);
    if (!defined_by(operand(op, RESHAPE_SOURCE), TENSOR_EMPTY) || !has_static_shape(type))
        return no_match(rw, "not a static reshape of an empty tensor");
    return replace_op(rw, op, tensor_empty(build_before(rw, op), type, NO_VALUES));
}

/* Finds what is known of `whole` and of the slice, beyond what `op` says; false if nothing. */
static bool refine_slice(const Op *op, Value **whole, Slice *slice) {
    Value *origin = before_relaxing_cast(*whole);
    *slice = slice_of(op);
    if (origin && slice_may_fit(slice, type_of(origin))) {
        *whole = origin;
        return true;
    }
    return make_slice_static(slice, type_of(*whole));
}

static Match refine_extract_slice(Rewriter *rw, Op *op) {
    Value *source = operand(op, EXTRACT_SLICE_SOURCE);
    Slice slice;
    if (!refine_slice(op, &source, &slice))
        return no_match(rw, "nothing more is known of it");
    Builder *b = build_before(rw, op);
    Value *part = tensor_extract_slice(b, source, &slice, dropped_dims(op));
    return replace_op(rw, op, tensor_cast(b, part, result_type(op)));
}

static Match refine_insert_slice(Rewriter *rw, Op *op) {
    Value *source = operand(op, INSERT_SLICE_SOURCE), *dest = operand(op, INSERT_SLICE_DEST);
    Slice slice;
    if (!refine_slice(op, &dest, &slice))
        return no_match(rw, "nothing more is known of it");
    Ints shape = slice_shape(context_of(op), &slice, dropped_dims(op));
    bool is_parallel = op_is(op, TENSOR_PARALLEL_INSERT_SLICE);
    Builder *b = build_before(rw, is_parallel ? parent_of(op) : op);
    source = tensor_cast(b, source, with_shape(type_of(source), shape));
    b = build_before(rw, op);
    const Type *type = is_parallel ? NULL : type_of(dest);
    Op *made = build_op(b, op->code, slice_state(b->context, VALUES(source, dest), &slice, type));
    if (is_parallel)
        return erase_op(rw, op);
    return replace_op(rw, op, tensor_cast(b, result_of(made), result_type(op)));
}

const Pattern tensor_patterns[TENSOR_PATTERN_COUNT] = {
    PATTERN(TENSOR_CAST, cast_empty),
    PATTERN(TENSOR_CAST, merge_casts),
    PATTERN(TENSOR_COLLAPSE_SHAPE, reshape_empty),
    PATTERN(TENSOR_DIM, size_carried),
    PATTERN(TENSOR_DIM, size_cast),
    PATTERN(TENSOR_DIM, size_concatenated),
    PATTERN(TENSOR_DIM, size_padded),
    PATTERN(TENSOR_DIM, size_reassociated),
    PATTERN(TENSOR_DIM, size_updated),
    PATTERN(TENSOR_EMPTY, make_sizes_static),
    PATTERN(TENSOR_EXPAND_SHAPE, reshape_empty),
    PATTERN(TENSOR_EXTRACT, look_through_casts),
    PATTERN(TENSOR_EXTRACT_SLICE, refine_extract_slice),
    PATTERN(TENSOR_GENERATE, make_sizes_static),
    PATTERN(TENSOR_INSERT_SLICE, refine_insert_slice),
    PATTERN(TENSOR_PARALLEL_INSERT_SLICE, refine_insert_slice),
    PATTERN(TENSOR_RANK, look_through_casts),
};
