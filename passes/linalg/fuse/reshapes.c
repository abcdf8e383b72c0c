/* Takes reshapes out from between generics, by splitting or merging the loops of one of them. */
#include "dialects/arith/arith.h"
#include "passes/linalg/fuse/fuse.h"

enum {
    MOST_RESHAPES = 6, /* in a row that are looked through */
    MOST_SINKINGS = 3, /* for one generic, whose inputs may each want other loops */
};

static bool is_reshape(const Op *op) {
    return op_is(op, TENSOR_EXPAND_SHAPE) || op_is(op, TENSOR_COLLAPSE_SHAPE);
}

static Ints without_units(const Value *tensor) {
    const Type *type = type_of(tensor);
    IntList sizes = {0};
    for (size_t dim = 0; dim < rank_of(type); dim++)
        if (size_of_dim(type, dim) != 1)
            PUSH(type->context->scratch, &sizes, size_of_dim(type, dim));
    return INTS_OF(sizes);
}

/* Whether the number of elements settles all of these sizes. */
static bool follows_from_count(Ints sizes) {
    for (size_t i = 0; i < sizes.count; i++)
        if (sizes.items[i] == 0)
            return false;
    return count_dynamic(sizes) <= 1;
}

/* The earliest tensor that holds the same elements in the same shape, but for unit dimensions. */
static Value *before_unit_reshapes(Value *tensor) {
    if (!is_reshape(tensor->op))
        return tensor;
    Ints sizes = without_units(tensor);
    Value *earliest = tensor;
    bool has_kept_shape = true;
    for (size_t step = 0; step < MOST_RESHAPES && is_reshape(tensor->op); step++) {
        tensor = operand(tensor->op, RESHAPE_SOURCE);
        bool is_alike = ints_equal(sizes, without_units(tensor));
        has_kept_shape &= is_alike;
        if (has_kept_shape || (is_alike && follows_from_count(sizes)))
            earliest = tensor;
    }
    return earliest;
}

void skip_unit_reshapes(Value **input, AffineMap *map) {
    Value *earliest = before_unit_reshapes(*input);
    if (earliest == *input)
        return;
    const Type *from = type_of(*input), *to = type_of(earliest);
    const AffineExpr **results = NEW_ARRAY(to->context->scratch, const AffineExpr *, rank_of(to));
    for (size_t dim = 0, next = 0; dim < rank_of(to); dim++) {
        while (next < map->count && size_of_dim(from, next) == 1)
            next++;
        results[dim] =
            size_of_dim(to, dim) == 1 ? affine_constant(to->context, 0) : map->results[next++];
    }
    *input = earliest;
    *map = (AffineMap){map->dim_count, 0, rank_of(to), results};
}

/* How one operand changes with the loops. */
typedef struct Regrouping {
    Reassociation groups;
    MixedList sizes; /* of the expanded side */
    const AffineExpr *results[MAX_RANK];
    size_t result_count;
} Regrouping;

static bool changes_shape(const Regrouping *change) {
    return change->groups.count != change->sizes.count;
}

static Value *expand(Builder *b, Value *tensor, const Regrouping *change) {
    Ints shape =
        collapsed_shape(b->context, static_part(b->context, &change->sizes), &change->groups);
    tensor = tensor_cast(b, tensor, with_shape(type_of(tensor), shape));
    return tensor_expand_shape(b, tensor, &change->groups, &change->sizes);
}

static Value *regroup(Builder *b, Value *tensor, const Regrouping *change, bool expands) {
    if (!changes_shape(change))
        return tensor;
    return expands ? expand(b, tensor, change) : tensor_collapse_shape(b, tensor, &change->groups);
}

/* A nest with other loops, which stand for those of operand `position` before `reshape`; or after
 * it, if the operand is an output. */
typedef struct Relooping {
    Builder builder;
    Structured old;
    size_t position;
    Op *reshape;
    bool splits;
    size_t loop_count;
    uint32_t reductions;
    size_t first[MAX_LOOPS]; /* the new loop that an old one starts, or becomes part of */
    Regrouping *changes;
} Relooping;

static Relooping start_relooping(const Structured *nest, size_t position, Op *reshape, Op *place) {
    Arena *scratch = context_of(place)->scratch;
    return (Relooping){.builder = builder_before(place),
                       .old = *nest,
                       .position = position,
                       .reshape = reshape,
                       .changes = NEW_ARRAY(scratch, Regrouping, nest_operand_count(nest))};
}

static Op *finish_relooping(Run *run, Relooping *r) {
    Builder *b = &r->builder;
    size_t count = nest_operand_count(&r->old), input_count = r->old.inputs.count;
    Value **arrays = NEW_ARRAY(b->context->scratch, Value *, count);
    AffineMap *maps = NEW_ARRAY(b->context->scratch, AffineMap, count);
    for (size_t i = 0; i < count; i++) {
        arrays[i] = i == r->position && i < input_count
                        ? operand(r->reshape, RESHAPE_SOURCE)
                        : regroup(b, nest_operand(&r->old, i), &r->changes[i], r->splits);
        maps[i] = (AffineMap){r->loop_count, 0, r->changes[i].result_count, r->changes[i].results};
    }
    b->location = r->old.op->location;
    Op *generic = linalg_generic_around(
        b, &(Structured){.inputs = {arrays, input_count},
                         .outputs = {arrays + input_count, count - input_count},
                         .maps = maps,
                         .loop_count = r->loop_count,
                         .reductions = r->reductions,
                         .body = r->old.body});
    for (size_t i = 0; i < generic->results.count; i++) {
        Value *old = r->old.op->results.items[i], *result = generic->results.items[i];
        if (input_count + i == r->position)
            op_replace(r->reshape, VALUES(tensor_cast(b, result, type_of(result_of(r->reshape)))));
        else
            replace_uses(
                old, tensor_cast(b, regroup(b, result, &r->changes[input_count + i], !r->splits),
                                 type_of(old)));
    }
    op_erase(r->old.op);
    add_node(run, generic);
    normalize(run, generic);
    return generic;
}

/* Splitting. */

/* The sizes that each loop splits into; none for a loop that stays whole. */
static MixedList *parts_of_loops(const Relooping *r, const MixedList *sizes) {
    MixedList *parts = NEW_ARRAY(r->builder.context->scratch, MixedList, r->old.loop_count);
    Reassociation groups = reassociation_of(r->reshape);
    for (size_t g = 0; g < groups.count; g++) {
        const AffineExpr *loop = r->old.maps[r->position].results[g];
        for (size_t dim = groups.starts[g]; dim < groups.starts[g + 1]; dim++)
            if (loop->kind == AFFINE_DIM && !mixed_is(sizes->items[dim], 1))
                parts[loop->value].items[parts[loop->value].count++] = sizes->items[dim];
    }
    return parts;
}

static size_t part_count(const MixedList *parts, const AffineExpr *expr) {
    return expr->kind == AFFINE_DIM && parts[expr->value].count > 1 ? parts[expr->value].count : 1;
}

static const AffineExpr *new_loop(const Relooping *r, const AffineExpr *old, size_t part) {
    return old->kind == AFFINE_DIM ? affine_dim(old->context, r->first[old->value] + part) : old;
}

static bool split_operand(Relooping *r, const MixedList *parts, size_t i) {
    AffineMap map = r->old.maps[i];
    Regrouping *change = &r->changes[i];
    change->groups.count = map.count;
    for (size_t dim = 0; dim < map.count; dim++) {
        const AffineExpr *expr = map.results[dim];
        size_t count = part_count(parts, expr);
        if (change->result_count + count > MAX_RANK)
            return false;
        for (size_t part = 0; part < count; part++) {
            change->sizes.items[change->sizes.count++] =
                count > 1 ? parts[expr->value].items[part]
                          : size_at_origin(&r->builder, nest_operand(&r->old, i), dim);
            change->results[change->result_count++] = new_loop(r, expr, part);
        }
        change->groups.starts[dim + 1] = change->result_count;
    }
    return true;
}

/* The reshaped operand keeps the reshape's unit dimensions. */
static void split_reshaped(Relooping *r, const MixedList *sizes) {
    Regrouping *change = &r->changes[r->position];
    *change = (Regrouping){
        .groups = reassociation_of(r->reshape), .sizes = *sizes, .result_count = sizes->count};
    for (size_t g = 0; g < change->groups.count; g++) {
        const AffineExpr *expr = r->old.maps[r->position].results[g];
        for (size_t dim = change->groups.starts[g], part = 0; dim < change->groups.starts[g + 1];
             dim++)
            change->results[dim] = mixed_is(sizes->items[dim], 1)
                                       ? affine_constant(expr->context, 0)
                                       : new_loop(r, expr, part++);
    }
}

static void split_indices(const Relooping *r, const MixedList *parts) {
    FOR_EACH_OP (op, r->old.body) {
        if (op->code != LINALG_INDEX)
            continue;
        size_t loop = (size_t)op_int(op, "dim", 0);
        Builder b = builder_before(op);
        Value *index = linalg_index(&b, r->first[loop]);
        for (size_t part = 1; part < parts[loop].count; part++) {
            index = arith_muli(&b, index, mixed_value(&b, parts[loop].items[part]));
            index = arith_addi(&b, index, linalg_index(&b, r->first[loop] + part));
        }
        op_replace(op, VALUES(index));
    }
}

/* Whether the reshape's sizes agree with what is static in the nest, and give each loop of the
 * operand an extent. They may not where a run-time check is bound to fail. */
static bool parts_fit(const Relooping *r, const MixedList *parts) {
    uint32_t loops = loops_spanned_by(r->old.maps[r->position]);
    for (size_t loop = 0; loop < r->old.loop_count; loop++) {
        int64_t product = 1, extent = static_loop_extent(&r->old, loop);
        for (size_t part = 0; part < parts[loop].count; part++)
            product = static_mul(product, parts[loop].items[part].constant);
        if (has_dim(loops, loop) &&
            (!parts[loop].count || (product != extent && product != DYNAMIC && extent != DYNAMIC)))
            return false;
    }
    return true;
}

static Op *split_loops(Run *run, Relooping *r, const MixedList *sizes) {
    MixedList *parts = parts_of_loops(r, sizes);
    if (!parts_fit(r, parts))
        return NULL;
    r->splits = true;
    for (size_t loop = 0; loop < r->old.loop_count; loop++) {
        size_t count = parts[loop].count ? parts[loop].count : 1;
        if (r->loop_count + count > MAX_LOOPS)
            return NULL;
        r->first[loop] = r->loop_count;
        r->reductions |= has_dim(r->old.reductions, loop) ? all_loops(count) << r->loop_count : 0;
        r->loop_count += count;
    }
    for (size_t i = 0; i < nest_operand_count(&r->old); i++)
        if (!split_operand(r, parts, i))
            return NULL;
    split_reshaped(r, sizes);
    split_indices(r, parts);
    return finish_relooping(run, r);
}

Op *raise_expansion(Run *run, Op *expand, const Structured *producer) {
    if (!has_plain_maps(producer) || !static_shapes_agree(producer) || !producer->loop_count)
        return NULL;
    Relooping r = start_relooping(producer, producer->inputs.count, expand, expand);
    MixedList sizes = expanded_sizes(expand);
    return split_loops(run, &r, &sizes);
}

/* Merging. */

/* For each loop, the one that it is to follow within a merged loop, and the one to follow it. */
typedef struct Chains {
    size_t previous[MAX_LOOPS], next[MAX_LOOPS];
} Chains;

#define NO_LOOP SIZE_MAX

static bool chain_loops(const Relooping *r, Chains *chains) {
    Reassociation groups = reassociation_of(r->reshape);
    for (size_t loop = 0; loop < MAX_LOOPS; loop++)
        chains->previous[loop] = chains->next[loop] = NO_LOOP;
    for (size_t g = 0; g < groups.count; g++) {
        size_t last = NO_LOOP;
        for (size_t dim = groups.starts[g]; dim < groups.starts[g + 1]; dim++) {
            const AffineExpr *expr = r->old.maps[r->position].results[dim];
            size_t loop = (size_t)expr->value;
            if (expr->kind != AFFINE_DIM) {
                if (size_of_dim(type_of(result_of(r->reshape)), dim) != 1)
                    return false;
                continue;
            }
            if (last != NO_LOOP) {
                if (has_dim(r->old.reductions, last) != has_dim(r->old.reductions, loop))
                    return false;
                chains->next[last] = loop;
            }
            chains->previous[loop] = last;
            last = loop;
        }
    }
    return true;
}

/* False unless the operand has each chain whole and in order, or not at all. */
static bool merge_operand(Relooping *r, const Chains *chains, size_t i) {
    AffineMap map = r->old.maps[i];
    Value *array = nest_operand(&r->old, i);
    Regrouping *change = &r->changes[i];
    size_t awaited = NO_LOOP;
    for (size_t dim = 0; dim < map.count; dim++) {
        const AffineExpr *expr = map.results[dim];
        bool is_loop = expr->kind == AFFINE_DIM;
        if (awaited == NO_LOOP) {
            if (is_loop && chains->previous[expr->value] != NO_LOOP)
                return false;
            change->results[change->result_count++] = new_loop(r, expr, 0);
        } else if (is_loop ? (size_t)expr->value != awaited
                           : size_of_dim(type_of(array), dim) != 1) {
            return false;
        }
        awaited = is_loop ? chains->next[expr->value] : awaited;
        change->groups.starts[change->result_count] = dim + 1;
        change->sizes.items[dim] =
            i < r->old.inputs.count ? mixed_int(0) : size_at_origin(&r->builder, array, dim);
    }
    change->groups.count = change->result_count;
    change->sizes.count = map.count;
    return awaited == NO_LOOP;
}

static void merge_reshaped(Relooping *r) {
    Reassociation groups = reassociation_of(r->reshape);
    Regrouping *change = &r->changes[r->position];
    change->result_count = groups.count;
    for (size_t g = 0; g < groups.count; g++) {
        const AffineExpr *const *exprs = r->old.maps[r->position].results;
        size_t dim = groups.starts[g];
        while (dim + 1 < groups.starts[g + 1] && exprs[dim]->kind != AFFINE_DIM)
            dim++;
        change->results[g] = new_loop(r, exprs[dim], 0);
    }
}

/* Collapsing a slice may copy it, and collapsing a producer's result keeps it from fusing. */
static bool collapses_for_free(const Run *run, const Relooping *r, size_t i) {
    Value *array = nest_operand(&r->old, i);
    Structured producer;
    if (i == r->position || !changes_shape(&r->changes[i]))
        return true;
    return !defined_by(array, TENSOR_EXTRACT_SLICE) &&
           !(i < r->old.inputs.count && has_one_use(array) && as_pointwise(run, array, &producer));
}

static Op *merge_loops(Run *run, Relooping *r) {
    Chains chains;
    if (!chain_loops(r, &chains))
        return NULL;
    for (size_t loop = 0; loop < r->old.loop_count; loop++) {
        if (chains.previous[loop] != NO_LOOP)
            continue;
        r->first[loop] = r->loop_count;
        r->reductions |= (uint32_t)has_dim(r->old.reductions, loop) << r->loop_count++;
    }
    for (size_t i = 0; i < nest_operand_count(&r->old); i++)
        if (!merge_operand(r, &chains, i) || !collapses_for_free(run, r, i))
            return NULL;
    FOR_EACH_OP (op, r->old.body) {
        int64_t loop = op->code == LINALG_INDEX ? op_int(op, "dim", 0) : -1;
        if (loop >= 0 && (chains.previous[loop] != NO_LOOP || chains.next[loop] != NO_LOOP))
            return NULL;
    }
    FOR_EACH_OP (op, r->old.body) {
        if (op->code == LINALG_INDEX)
            set_attr(op, "dim", i64_attr(run->context, (int64_t)r->first[op_int(op, "dim", 0)]));
    }
    merge_reshaped(r);
    return finish_relooping(run, r);
}

static const Value *before_reshapes(const Value *tensor) {
    for (size_t step = 1; step < MOST_RESHAPES && is_reshape(tensor->op); step++)
        tensor = operand(tensor->op, RESHAPE_SOURCE);
    return tensor;
}

/* Returns the consumer's replacement, or NULL. */
static Op *sink_reshape(Run *run, Op *consumer) {
    Structured nest, producer;
    as_structured(consumer, &nest);
    if (!has_plain_maps(&nest) || is_view(&nest))
        return NULL;
    for (size_t i = 0; i < nest.inputs.count; i++) {
        Value *input = nest.inputs.items[i];
        if (node_of(run, input->op) && has_one_use(input) && visits_once(nest.maps[i]) &&
            !as_pointwise(run, input, &producer))
            return NULL; /* it has the loops of a reduction that it follows */
    }
    for (size_t i = 0; i < nest.inputs.count; i++) {
        Op *reshape = nest.inputs.items[i]->op;
        if (!is_reshape(reshape) || !visits_once(nest.maps[i]) || !nest.loop_count)
            continue;
        Value *source = operand(reshape, RESHAPE_SOURCE);
        if (!node_of(run, before_reshapes(source)->op) || !static_shapes_agree(&nest))
            continue;
        Relooping r = start_relooping(&nest, i, reshape, consumer);
        MixedList sizes = {.count = rank_of(type_of(source))};
        for (size_t dim = 0; dim < sizes.count; dim++)
            sizes.items[dim] = size_at_origin(&r.builder, source, dim);
        Op *replacement = reshape->code == TENSOR_EXPAND_SHAPE ? merge_loops(run, &r)
                                                               : split_loops(run, &r, &sizes);
        if (replacement)
            return replacement;
    }
    return NULL;
}

void sink_reshapes(Run *run, Op *consumer) {
    for (size_t step = 0; consumer && step < MOST_SINKINGS; step++)
        consumer = sink_reshape(run, consumer);
}
