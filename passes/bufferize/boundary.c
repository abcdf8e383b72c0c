/* What a function's caller needs to know of its buffers, and can lend to it. */
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/bufferize.h"

void mark_entries(Op *function, const char *list, const bool *is_chosen, size_t count,
                  const char *mark) {
    Context *context = context_of(function);
    const Attr *old = op_attr(function, list);
    AttrList entries = {0};
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
        NamedAttrs had = old ? old->items.items[i]->entries : (NamedAttrs){0};
        NamedAttrList all = {0};
        for (size_t e = 0; e < had.count; e++)
            PUSH(context->scratch, &all, had.items[e]);
        if (is_chosen[i] && !find_named(had, mark)) {
            PUSH(context->scratch, &all, (NamedAttr){mark, unit_attr(context)});
            has_changed = true;
        }
        PUSH(context->scratch, &entries, dictionary_attr(context, NAMED_OF(all)));
    }
    if (has_changed)
        set_attr(function, list, array_attr(context, ATTRS_OF(entries)));
}

static bool is_returned_to_host(UNUSED Program *program, const Use *use) {
    return has_trait(use->user, OP_RETURN) && is_public(parent_of(use->user));
}

/* A writable tensor that may become a result counts as written, since only then is it lent. */
void mark_written_arguments(Program *program) {
    Flow flow = flow_across(program);
    Map written = written_memrefs(program, &flow);
    Map returned = spread(&flow, operands_where(program, is_returned_to_host), BACKWARD);
    for (size_t f = 0; f < program->functions.count; f++) {
        Op *function = program->functions.items[f]->op;
        Values arguments =
            is_declaration(function) ? NO_VALUES : arguments_of(body_of(function, 0));
        bool *is_written = NEW_ARRAY(program->scratch, bool, arguments.count);
        for (size_t i = 0; i < arguments.count; i++) {
            is_written[i] = map_get(&written, arguments.items[i]) != NULL;
            /* Flow ignores which path is taken. The analysis has kept other tensors from writes. */
            if (argument_attr(function, i, WAS_TENSOR) && is_public(function))
                is_written[i] = is_marked_writable(program->functions.items[f], i) &&
                                (is_written[i] || map_get(&returned, arguments.items[i]));
        }
        mark_entries(function, "arg_attrs", is_written, arguments.count, MAY_BE_WRITTEN);
    }
}

Value *before_reshapes(Value *buffer) {
    while (only_regroups(buffer->op))
        buffer = buffer->op->operands.items[0];
    return buffer;
}

/* The sizes of a view of `alloc`, in terms of the allocation's own where they depend on them. */
static bool sizes_of_view(Builder *b, Value *view, const Op *alloc, size_t depth, MixedList *out) {
    const Op *op = view->op;
    if (op == alloc) {
        *out = mixed_list(type_of(view)->shape, operands(alloc, ALLOC_SIZES));
    } else if (has_static_shape(type_of(view))) {
        *out = mixed_list(type_of(view)->shape, NO_VALUES);
    } else if (view_kind(op) == VIEW_EXPAND) {
        *out = expanded_sizes(op);
        return hoist_before(operands(op, EXPAND_OUTPUT_SHAPE), b->before, is_speculatable_scalar);
    } else {
        MixedList inner;
        if (!is_ranked(type_of(view)) || !depth ||
            !sizes_of_view(b, op->operands.items[0], alloc, depth - 1, &inner))
            return false;
        *out = inner;
        if (view_kind(op) == VIEW_CAST)
            return true;
        Reassociation groups = reassociation_of(op);
        out->count = groups.count;
        for (size_t g = 0; g < groups.count; g++) {
            out->items[g] = mixed_int(1);
            for (size_t d = groups.starts[g]; d < groups.starts[g + 1]; d++)
                out->items[g] = mixed_mul(b, out->items[g], inner.items[d]);
        }
    }
    return true;
}

static Mixed product_of(Builder *b, const MixedList *sizes, MixedList *strides) {
    Mixed product = mixed_int(1);
    strides->count = sizes->count;
    for (size_t d = sizes->count; d-- > 0;) {
        strides->items[d] = product;
        product = mixed_mul(b, product, sizes->items[d]);
    }
    return product;
}

Value *dense_view_as(Builder *b, Value *buffer, const Op *alloc) {
    const Type *type = type_of(result_of(alloc));
    Slice layout = {.offsets = {1, {mixed_int(0)}},
                    .sizes = mixed_list(type->shape, operands(alloc, ALLOC_SIZES))};
    product_of(b, &layout.sizes, &layout.strides);
    return build_value(b, MEMREF_REINTERPRET_CAST,
                       slice_state(b->context, VALUES(buffer), &layout, type));
}

static bool is_only_cast(const Value *view, const Op *alloc) {
    while (defined_by_view(view, VIEW_CAST))
        view = view->op->operands.items[0];
    return view->op == alloc;
}

static bool allocate_as_result(Value *returned, Op *alloc, size_t position) {
    Builder b = builder_before(alloc);
    const Type *type = type_of(returned);
    MixedList sizes;
    if (!is_ranked(type) || !sizes_of_view(&b, returned, alloc, 4, &sizes))
        return false;
    ValueList dynamic = {0};
    for (size_t d = 0; d < sizes.count; d++)
        if (size_of_dim(type, d) == DYNAMIC)
            PUSH(b.context->scratch, &dynamic, mixed_value(&b, sizes.items[d]));
    bool is_cast = is_only_cast(returned, alloc);
    /* Sizes that a later check compares could still disagree here. */
    const Type *own = type_of(result_of(alloc));
    if (has_static_shape(type) ? own->layout || element_count(own) != element_count(type)
                               : own->layout != NULL)
        return false;
    if (!is_cast) {
        MixedList strides, own_sizes = mixed_list(own->shape, operands(alloc, ALLOC_SIZES));
        check_same_size(&b, product_of(&b, &own_sizes, &strides), product_of(&b, &sizes, &strides));
    } else if (!is_relaxation(own, with_layout(type, NULL))) {
        return false;
    }
    Value *buffer = result_buffer(&b, position, with_layout(type, NULL), VALUES_OF(dynamic));
    op_replace(alloc,
               VALUES(is_cast ? memref_cast(&b, buffer, own) : dense_view_as(&b, buffer, alloc)));
    return true;
}

static bool lend_result(Op *call, size_t index, size_t position) {
    Ints old = op_ints(call, RETURNED_AT);
    int64_t *positions = NEW_ARRAY(context_of(call)->scratch, int64_t, call->results.count);
    for (size_t i = 0; i < call->results.count; i++)
        positions[i] = i == index ? (int64_t)position : i < old.count ? old.items[i] : -1;
    set_attr(call, RETURNED_AT,
             i64_array_attr(context_of(call), (Ints){positions, call->results.count}));
    return true;
}

/* Looks for the allocation that is the result for certain, on some path through `block`. */
static bool find_result(Program *program, size_t position, Value *value, const Block *block) {
    Value *origin = before_reshapes(value);
    Op *op = origin->op;
    if (!op || op->block != block)
        return false;
    if (is_temporary(op))
        return allocate_as_result(value, op, position);
    const Function *callee = function_called_by(program, op);
    if (callee && is_public(callee->op) && value == origin)
        return lend_result(op, origin->index, position);
    if (control_of(op) != CONTROL_CHOICE || !is_only_cast(value, op) ||
        rank_of(type_of(origin)) != rank_of(type_of(value)))
        return false;
    bool is_found = false;
    for (size_t r = 0; r < op->region_count; r++)
        if (body_of(op, r) == op->regions[r].last && body_of(op, r)->last->operands.count)
            is_found |= find_result(program, position, yielded_by(op, r).items[origin->index],
                                    body_of(op, r));
    return is_found;
}

/* The buffer left in `slot` by a loop that only permutes its buffers; NULL if it is not known. */
static Value *buffer_left_in(const Op *loop, size_t slot) {
    uint64_t trips;
    if (!is_sequential_loop(loop) || !constant_trip_count(loop, &trips))
        return NULL;
    size_t from = slot;
    for (uint64_t turn = 1; turn <= trips; turn++) {
        Value *old = yielded_by(loop, 0).items[from];
        old = has_static_shape(type_of(old)) ? before_reshapes(old) : old;
        if (old->op || old->block != body_of(loop, 0) || turn > 2 * loop->results.count ||
            type_of(old) != type_of(loop->results.items[slot]))
            return NULL;
        from = old->index - 1;
        if (from == slot)
            trips = turn + (trips - turn) % turn;
    }
    return used_value(loop_start(loop, from));
}

static void see_through_swaps(Op *function) {
    WALK (op, function)
        for (size_t i = 0; i < op->results.count; i++) {
            Value *result = op->results.items[i];
            Value *buffer = is_memref(type_of(result)) ? buffer_left_in(op, i) : NULL;
            if (buffer)
                replace_uses(result, buffer);
        }
}

/* A function's only array result, if its shape is static, may lend its buffer to an allocation that
 * merely might become it: at worst the real one is copied there in the end. */
static void guess_result(Op *function, size_t position, Value *returned) {
    const Type *type = type_of(returned);
    Value *likely = returned;
    for (Value *origin; control_of((origin = before_reshapes(likely))->op) == CONTROL_FOR;)
        likely = used_value(loop_start(origin->op, origin->index));
    Flow flow = flow_within(function);
    Map sources = spread(&flow, VALUES(likely), BACKWARD);
    FOR_EACH_OP (op, body_of(function, 0)) {
        if (!is_temporary(op) || !map_get(&sources, result_of(op)) ||
            !ints_equal(type_of(result_of(op))->shape, type->shape) ||
            type_of(result_of(op))->element != type->element)
            continue;
        allocate_as_result(result_of(op), op, position);
        return;
    }
}

void use_result_buffers(Program *program, Op *function) {
    see_through_swaps(function);
    Types types = signature_of(function)->results;
    OpList returns = ops_with(function, OP_RETURN);
    size_t arrays = 0;
    for (size_t i = 0; i < types.count; i++)
        arrays += is_memref(types.items[i]);
    for (size_t i = 0; i < types.count && returns.count; i++) {
        if (!result_attr(function, i, WAS_TENSOR) || !is_ranked(types.items[i]))
            continue;
        const Op *first = returns.items[0];
        bool is_found = false;
        for (size_t r = 0; r < returns.count; r++)
            is_found |= find_result(program, i, returns.items[r]->operands.items[i],
                                    returns.items[r]->block);
        if (returns.count == 1 && !is_found)
            is_found = find_result(program, i, first->operands.items[i], body_of(function, 0));
        if (!is_found && arrays == 1 && has_static_shape(types.items[i]))
            guess_result(function, i, first->operands.items[i]);
    }
}
