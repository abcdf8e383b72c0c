/* A tensor that starts from a tensor.empty and ends by being inserted into another, or by taking
 * its place, is better computed in that destination. Since the empty's contents are unspecified,
 * any tensor of its type may stand for it; the analysis then finds whether the two really can share
 * a buffer. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/aliases.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/bufferize.h"

enum { LONGEST_CHAIN = 64 }; /* of updates that one search follows, which keeps the pass linear */

static Value *first_version(Value *tensor) {
    for (size_t steps = 0; earlier_version(tensor) && steps < LONGEST_CHAIN; steps++)
        tensor = used_value(earlier_version(tensor));
    return tensor;
}

/* The tensor.empty in `block` that `tensor` is a series of updates of; or NULL. */
static Op *starting_empty(Value *tensor, const Block *block) {
    Value *first = first_version(tensor);
    return first != tensor && block_of(first) == block ? defined_as_empty(first) : NULL;
}

/* The producer was checked against the empty's sizes, so the slice must have those very ones. */
static bool has_sizes_of(const Op *empty, const Slice *slice) {
    Values wanted = dynamic_part(context_of(empty), &slice->sizes);
    return values_equal(wanted, empty->operands);
}

static bool adds_only_unit_dims(const Op *expand) {
    Ints from = type_of(operand(expand, RESHAPE_SOURCE))->shape;
    Ints to = type_of(result_of(expand))->shape;
    size_t kept = 0;
    for (size_t d = 0; d < to.count; d++) {
        if (kept < from.count && from.items[kept] == to.items[d])
            kept++;
        else if (to.items[d] != 1)
            return false;
    }
    return kept == from.count;
}

/* `nestings` has, for a tensor, how deep the slices go that are computed in it. They go no deeper
 * than the analysis sees, with room for one that the producer takes itself. */
static void compute_in_slice(Op *insert, Map *nestings) {
    Op *expand = defined_by_view(operand(insert, INSERT_SLICE_SOURCE), VIEW_EXPAND);
    if (expand && adds_only_unit_dims(expand))
        set_operand(insert, INSERT_SLICE_SOURCE, operand(expand, RESHAPE_SOURCE));
    Value *source = operand(insert, INSERT_SLICE_SOURCE);
    Op *collapse = defined_by_view(source, VIEW_COLLAPSE);
    Value *computed = collapse ? operand(collapse, RESHAPE_SOURCE) : source;
    Op *empty = starting_empty(computed, builder_for(insert).block);
    if (!empty || (collapse && !(has_static_shape(type_of(source)) && !empty->operands.count)))
        return;
    Slice slice = slice_of(insert);
    size_t nesting = *MAP_ENTRY(nestings, result_of(empty), size_t) + 1;
    if (nesting >= MAX_WINDOW_DEPTH || !has_sizes_of(empty, &slice) ||
        !hoist_with_checks(insert, values_from(insert->operands, INSERT_SLICE_DEST), empty,
                           is_pure))
        return;
    Builder b = builder_before(empty);
    b.location = insert->location;
    Value *dest = operand(insert, INSERT_SLICE_DEST);
    size_t *deepest = MAP_ENTRY(nestings, first_version(dest), size_t);
    *deepest = nesting > *deepest ? nesting : *deepest;
    Value *part = build_value(&b, TENSOR_EXTRACT_SLICE,
                              slice_state(b.context, VALUES(dest), &slice, type_of(source)));
    if (collapse) {
        Reassociation groups = reassociation_of(collapse);
        MixedList sizes = mixed_list(type_of(computed)->shape, NO_VALUES);
        part = tensor_expand_shape(&b, part, &groups, &sizes);
    }
    op_replace(empty, VALUES(part));
}

void check_same_size(Builder *b, Mixed size, Mixed room) {
    if (mixed_equal(size, room))
        return;
    Values both = VALUES(mixed_value(b, size), mixed_value(b, room));
    build_check(b, arith_cmpi(b, CMPI_EQ, both.items[0], both.items[1]), TRAP_SHAPE_MISMATCH,
                "a tensor of size {} does not fit a destination of size {}", both);
}

static bool is_pure_or_allocation(const Op *op) { return is_pure(op) || op_is(op, MEMREF_ALLOC); }

/* Writing to a memref early is safe if no tensor shows it, and nothing looks at it meanwhile. */
static void compute_in_whole(Op *op, bool has_loans) {
    Op *empty = starting_empty(operand(op, MATERIALIZE_SOURCE), op->block);
    Value *dest = operand(op, MATERIALIZE_DEST);
    const Type *type = type_of(dest);
    if (!empty || type->is_unranked || !ints_equal(type->shape, type_of(result_of(empty))->shape))
        return;
    bool is_alone = op_attr(op, "restrict") || (!has_loans && !type->layout);
    if (is_memref(type) && !(is_alone && is_quiet_between(empty, op)))
        return;
    if (!hoist_with_checks(op, VALUES(dest), empty, is_pure_or_allocation))
        return;
    Builder b = builder_after(empty);
    b.location = op->location;
    MixedList sizes = mixed_list(type->shape, empty->operands);
    for (size_t d = 0; d < sizes.count; d++)
        check_same_size(&b, sizes.items[d], mixed_size(&b, dest, d));
    if (is_memref(type))
        dest = BUILD_VALUE(&b, BUFFERIZATION_TO_TENSOR, .operands = VALUES(dest),
                           .result_types = types_of(empty->results),
                           .attributes = NAMED({"restrict", op_attr(op, "restrict")},
                                               {"writable", unit_attr(b.context)}));
    op_replace(empty, VALUES(dest));
}

/* If `tensor` comes from `old` by updates and elementwise ops, has each of the latter overwrite
 * its input rather than an empty. That costs nothing if the input turns out to be read later. */
static bool compute_over(const Value *tensor, const Value *old, size_t *steps) {
    Use *output = NULL;
    for (; tensor != old && earlier_version(tensor); tensor = used_value(output)) {
        if (++*steps > LONGEST_CHAIN)
            return false;
        output = earlier_version(tensor);
    }
    if (tensor == old)
        return true;
    if (!output || !defined_as_empty(tensor) || access_of(output) != ACCESS_OVERWRITE)
        return false;
    Op *op = output->user;
    bool reads_old = false; /* in which case no earlier op can have overwritten it */
    for (size_t i = 0; i < op->operands.count; i++)
        reads_old |= op->operands.items[i] == old;
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *input = op->operands.items[i];
        if (type_of(input) == type_of(tensor) && runs_in_lockstep(&op->uses[i], output) &&
            (reads_old ? input == old : compute_over(input, old, steps))) {
            set_operand(op, use_index(output), input);
            if (!is_used(tensor))
                op_erase(tensor->op);
            return true;
        }
    }
    return false;
}

/* The tensor whose place a yielded one takes: what the loop carried, or what another branch yields.
 * NULL if there is none. */
static const Value *superseded_by(const Op *yield, size_t slot) {
    const Op *parent = parent_of(yield);
    if (control_of(parent) == CONTROL_FOR)
        return carried_by(parent).items[slot];
    if (control_of(parent) == CONTROL_WHILE) {
        Values forwarded = values_from(yielded_by(parent, WHILE_BEFORE), 1);
        for (size_t i = 0; i < forwarded.count; i++)
            if (forwarded.items[i] == argument(body_of(parent, WHILE_BEFORE), slot))
                return argument(yield->block, i);
    }
    for (size_t r = 0; control_of(parent) == CONTROL_CHOICE && r < parent->region_count; r++) {
        const Block *other = body_of(parent, r);
        if (other != yield->block && other->last->code == yield->code &&
            block_of(other->last->operands.items[slot]) != other)
            return other->last->operands.items[slot];
    }
    return NULL;
}

static void compute_over_superseded(const Op *yield) {
    for (size_t i = 0; i < yield->operands.count; i++) {
        const Value *tensor = yield->operands.items[i];
        const Value *old = is_tensor(type_of(tensor)) ? superseded_by(yield, i) : NULL;
        if (old)
            compute_over(tensor, old, &(size_t){0});
    }
}

/* Whether it ends a region with the op's results, or with what its next turn starts from. */
static bool is_yield(const Op *op) {
    const Op *parent = parent_of(op);
    if (!has_trait(op, OP_TERMINATOR) || op->successor_count)
        return false;
    return control_of(parent) != CONTROL_WHILE || op->block == body_of(parent, WHILE_AFTER);
}

void compute_in_destinations(Op *function) {
    OpList ops = ops_in_order(function);
    Map nestings = {.arena = context_of(function)->scratch};
    bool has_loans = false;
    for (size_t i = 0; i < ops.count; i++)
        has_loans |= op_is(ops.items[i], BUFFERIZATION_TO_TENSOR);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (inserts_slice(op))
            compute_in_slice(op, &nestings);
        else if (op_is(op, BUFFERIZATION_MATERIALIZE_IN_DESTINATION))
            compute_in_whole(op, has_loans);
        else if (is_yield(op))
            compute_over_superseded(op);
    }
}
