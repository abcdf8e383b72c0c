/* Rewrites tensor code, keeping its meaning, into the form in which most of it can be in place. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/effects.h"
#include "dialects/vector/vector.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/bufferize.h"
#include "passes/generic/dce.h"
#include "passes/passes.h"

enum { READ_AHEAD = 32 /* ops after an update */ };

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

/* Whether `part` is a slice of `whole` that may hold some of what `update` writes. */
static bool is_overwritten(const Value *part, const Value *whole, const Op *update) {
    const Op *view = defined_by_view(part, VIEW_SLICE);
    if (!view || operand(view, 0) != whole || !inserts_slice(update) ||
        view->block != update->block)
        return false;
    Slice read = slice_of(view), written = slice_of(update);
    return is_before(view, update) && !slices_disjoint(&read, &written);
}

/* A swap reads part of a tensor soon after an update, which would copy all of it. So an element is
 * read before the update, and a slice that is to be put back is set aside. */
static void read_ahead(Op *update) {
    const Value *whole = updated_tensor(result_of(update));
    bool is_quiet = true;
    Op *op = update->next;
    for (size_t steps = 0; op && steps < READ_AHEAD; steps++) {
        Op *next = op->next;
        if (is_quiet && is_element_read(op) && operand(op, 0) == whole &&
            hoist_before(op->operands, update, is_speculatable_scalar)) {
            op_move_before(op, update);
        } else if (inserts_slice(op) && op->results.count &&
                   is_overwritten(operand(op, INSERT_SLICE_SOURCE), whole, update)) {
            Builder b = builder_before(update);
            Values part = values_slice(op->operands, INSERT_SLICE_SOURCE, 1);
            set_operand(op, INSERT_SLICE_SOURCE,
                        BUILD_VALUE(&b, BUFFERIZATION_ALLOC_TENSOR, .result_types = types_of(part),
                                    .groups = GROUPS(NO_VALUES, part, NO_VALUES)));
        }
        is_quiet &= !op->region_count && !(effects_of(op) & (EFFECT_WRITE | EFFECT_OTHER));
        op = next;
    }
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
        for (size_t o = 0; !op->is_erased && o < op->operands.count; o++)
            if (is_tensor(type_of(op->operands.items[o])))
                own_cheap_tensor(&op->uses[o]);
    }
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (!op->is_erased && op->results.count && (is_element_write(op) || inserts_slice(op)))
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
