/* Rewrites tensor code, keeping its meaning, into the form in which most of it can be in place. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/effects.h"
#include "dialects/vector/vector.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/bufferize.h"
#include "passes/generic/dce.h"
#include "passes/passes.h"

enum { MOST_USES_SEARCHED = 32 }; /* of one tensor, which keeps the pass linear */

/* The pipeline has run these already; a lone `bufferize` runs those that it needs. */
static Status lower_unmodelled(Pass *pass, Op *function) {
    bool has_mask = false, has_elementwise = false, has_composite = false;
    WALK (op, function) {
        has_mask |= op_is(op, VECTOR_MASK);
        if (!op->results.count || !is_tensor(type_of(result_of(op))))
            continue;
        has_elementwise |= has_trait(op, OP_ELEMENTWISE) && !has_model(op);
        has_composite |= DIALECT_OF(op->code) == DIALECT_LINALG
                             ? !is_structured(op)
                             : DIALECT_OF(op->code) == DIALECT_TENSOR && !has_model(op);
    }
    if (has_mask)
        TRY(lower_masks_pass.on_function(pass, function));
    if (has_elementwise)
        TRY(generalize_pass.on_function(pass, function));
    return has_composite ? decompose_pass.on_function(pass, function) : STATUS_OK;
}

/* Code that was bufferized piecemeal expects a buffer to come back from a round trip. */
static void cancel_bridges(Op *to_buffer) {
    Value *tensor = operand(to_buffer, 0);
    Op *to_tensor = defined_by(tensor, BUFFERIZATION_TO_TENSOR);
    if (!to_tensor || !has_one_use(tensor) || !is_quiet_between(to_tensor, to_buffer))
        return;
    Value *buffer = operand(to_tensor, 0);
    const Type *type = type_of(result_of(to_buffer));
    Builder b = builder_before(to_buffer);
    if (is_relaxation(type_of(buffer), type)) {
        op_replace(to_buffer, VALUES(memref_cast(&b, buffer, type)));
        op_erase(to_tensor);
    }
}

static void erase_if_dead(Value *tensor) {
    while (tensor && tensor->op && is_tensor(type_of(tensor)) && is_dead(tensor->op) &&
           (is_cheap(tensor) || constant_of(tensor))) {
        Value *source = updated_tensor(tensor);
        op_erase(tensor->op);
        tensor = source;
    }
}

static bool directly_precedes(const Value *value, const Op *op) {
    return has_one_use(value) && value->op->next == op;
}

/* Equal empties and fills have been merged, and may be far from their writers. A fill of some other
 * tensor is left alone, since it may well be in that tensor's buffer. */
static void own_cheap_tensor(Use *use) {
    Value *tensor = used_value(use), *filled = updated_tensor(tensor);
    if (!is_cheap(tensor) || (filled && !is_undefined(filled)) || !wants_to_write(use))
        return;
    /* A fill has had its own turn, so its empty is right before it. */
    if (!constant_of(tensor) && !viewed_by(tensor) && directly_precedes(tensor, use->user))
        return;
    Builder b = builder_before(use->user);
    Value *own = access_of(use) == ACCESS_OVERWRITE
                     ? tensor_empty_like(&b, filled ? filled : tensor)
                     : remake(&b, tensor);
    own->name = tensor->name;
    set_operand(use->user, use_index(use), own);
    erase_if_dead(tensor);
}

/* Whether it updates part of a tensor, and perhaps some of what `read` takes. */
static bool may_overwrite(const Op *update, const Op *read) {
    if (!inserts_slice(update) || view_kind(read) != VIEW_SLICE)
        return inserts_slice(update) || is_element_write(update);
    Slice taken = slice_of(read), written = slice_of(update);
    return !slices_disjoint(&taken, &written);
}

/* The first op of the read's block that is such an update, or holds one; or NULL. */
static Op *first_update(const Op *read) {
    Op *first = NULL;
    const Use *use = read->operands.items[0]->first_use;
    for (size_t i = 0; use && i < MOST_USES_SEARCHED; i++, use = use->next) {
        bool is_update = use->user->results.count && is_updated(use);
        Op *top = is_update ? ancestor_in(use->user, read->block) : NULL;
        if (top && (!first || is_before(top, first)) && may_overwrite(use->user, read))
            first = top;
    }
    return first;
}

static bool is_read_after(const Use *use, const Op *update) {
    const Op *top = ancestor_in(use->user, update->block);
    TensorAccess access = access_of(use);
    return top && is_before(update, top) && (access == ACCESS_READ || access == ACCESS_UPDATE);
}

/* A swap reads part of a tensor after an update, which would copy all of it. So an element is read
 * before the update, and a slice is set aside there. */
static void read_ahead(Op *read) {
    Op *update = first_update(read);
    Value *part = result_of(read);
    bool is_slice = view_kind(read) == VIEW_SLICE, is_late = !is_slice;
    FOR_EACH_USE (use, part)
        is_late |= update && is_read_after(use, update);
    if (!update || !is_late || (is_before(update, read) && !move_ahead(read, update)) || !is_slice)
        return;
    Builder b = builder_after(read);
    Value *copy = BUILD_VALUE(&b, BUFFERIZATION_ALLOC_TENSOR, .result_types = TYPES(type_of(part)),
                              .groups = GROUPS(NO_VALUES, VALUES(part), NO_VALUES));
    replace_uses_except(part, copy, copy->op);
}

/* An insertion into an argument may have to copy it, so it waits until its result is needed. */
static void delay_insertion(Op *op, const Function *function) {
    Value *dest = operand(op, INSERT_SLICE_DEST);
    if (dest->block != body_of(function->op, 0) || is_marked_writable(function, dest->index) ||
        !is_public(function->op))
        return;
    Op *first = op->block->last;
    FOR_EACH_USE (use, result_of(op)) {
        Op *top = ancestor_in(use->user, op->block);
        first = top && is_before(top, first) ? top : first;
    }
    op_move_before(op, first);
}

Status prepare(Pass *pass, Function *function) {
    TRY(lower_unmodelled(pass, function->op));
    erase_unreachable_blocks(function->op);
    split_edges(function->op);
    OpList ops = ops_in_order(function->op);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        const Bufferizable *row = op->is_erased ? NULL : op->info->def->bufferize;
        if (row && row->prepare)
            row->prepare(op);
        else if (row && op_is(op, BUFFERIZATION_TO_BUFFER))
            cancel_bridges(op);
        else if (row && inserts_slice(op) && op->results.count)
            delay_insertion(op, function);
        for (size_t o = 0; !op->is_erased && o < op->operands.count; o++)
            if (is_tensor(type_of(op->operands.items[o])))
                own_cheap_tensor(&op->uses[o]);
    }
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (!op->is_erased && (is_element_read(op) || view_kind(op) == VIEW_SLICE) &&
            is_tensor(type_of(op->operands.items[0])))
            read_ahead(op);
    }
    compute_in_destinations(function->op);
    return STATUS_OK;
}

/* Whether the program takes charge of a buffer here, or puts it where no count can follow. */
static bool keeps_buffer(UNUSED Program *program, const Use *use) {
    const Op *op = use->user;
    return is_memref(type_of(used_value(use))) &&
           (usage_of(use) & (USE_FREE | USE_STORE | USE_ADDRESS) ||
            has_trait(op, OP_INDIRECT_CALL | OP_RETURN) || op_is(op, BUFFERIZATION_DEALLOC));
}

static void hand_over_copy(Op *to_buffer) {
    Value *view = result_of(to_buffer);
    Builder b = builder_after(to_buffer);
    Op *clone = BUILD(&b, BUFFERIZATION_CLONE, .operands = VALUES(view),
                      .result_types = TYPES(type_of(view)));
    replace_uses_except(view, result_of(clone), clone);
}

void classify_to_buffer(Program *program) {
    OpList bridges = collect_ops(program->module, BUFFERIZATION_TO_BUFFER);
    if (!bridges.count)
        return;
    Flow flow = flow_across(program);
    Map written = written_memrefs(program, &flow);
    Map kept = spread(&flow, operands_where(program, keeps_buffer), BACKWARD);
    for (size_t i = 0; i < bridges.count; i++) {
        Op *op = bridges.items[i];
        bool is_kept = map_get(&kept, result_of(op)) != NULL;
        bool is_written = !is_kept && map_get(&written, result_of(op));
        if (is_kept)
            hand_over_copy(op);
        set_attr(op, "read_only", is_written ? NULL : unit_attr(context_of(op)));
    }
}
