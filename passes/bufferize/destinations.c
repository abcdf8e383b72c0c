/* A tensor that starts from a tensor.empty and ends by being inserted into another is better
 * computed in its destination. Since the empty's contents are unspecified, any tensor of its type
 * may stand for it; the analysis then finds whether the two really can share a buffer. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/effects.h"
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/bufferize.h"

/* How many ops one search may visit, which keeps the pass linear. */
enum { SEARCH_BUDGET = 64, QUIET_BUDGET = 256 };

bool is_quiet_between(const Op *first, const Op *last) {
    const Op *op = first->next;
    for (size_t steps = 0; op && op != last && steps < QUIET_BUDGET; op = op->next, steps++)
        if (!op_is(op, RT_CHECK) && (effects_of(op) & (EFFECT_READ | EFFECT_WRITE)))
            return false;
    return op == last;
}

typedef struct Hoisting {
    Op *anchor;
    bool (*may_move)(const Op *op);
    OpList moved; /* each after those that it uses */
    size_t steps;
} Hoisting;

static bool is_available(const Value *value, const Op *anchor) {
    const Op *definer = value->op ? value->op : owner_of(value->block);
    const Op *top = value->block == anchor->block ? NULL : ancestor_in(definer, anchor->block);
    return !top || is_before(top, anchor);
}

static bool plan_hoisting(Hoisting *hoisting, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        Op *op = values.items[i]->op;
        bool is_planned = false;
        for (size_t m = 0; m < hoisting->moved.count; m++)
            is_planned |= hoisting->moved.items[m] == op;
        if (is_planned || is_available(values.items[i], hoisting->anchor))
            continue;
        if (!op || op == hoisting->anchor || op->region_count || !hoisting->may_move(op) ||
            ++hoisting->steps > SEARCH_BUDGET || !plan_hoisting(hoisting, op->operands))
            return false;
        PUSH(context_of(op)->scratch, &hoisting->moved, op);
    }
    return true;
}

bool hoist_before(Values values, Op *anchor, bool (*may_move)(const Op *op)) {
    Hoisting hoisting = {.anchor = anchor, .may_move = may_move};
    if (!plan_hoisting(&hoisting, values))
        return false;
    for (size_t i = 0; i < hoisting.moved.count; i++)
        op_move_before(hoisting.moved.items[i], anchor);
    return true;
}

bool is_speculatable_scalar(const Op *op) {
    return has_trait(op, OP_NO_EFFECTS) && !can_trap(op) && !is_array(type_of(result_of(op))) &&
           !(op_is(op, MEMREF_DIM) && !is_ranked(type_of(op->operands.items[0])));
}

/* Within one block, an op that may trap would have run anyway. */
static bool is_pure(const Op *op) { return has_trait(op, OP_NO_EFFECTS); }

/* The tensor.empty in `block` that `tensor` is a series of updates of; or NULL. */
static Op *starting_empty(Value *tensor, const Block *block) {
    size_t steps = 0;
    for (; earlier_version(tensor) && steps < SEARCH_BUDGET; steps++)
        tensor = used_value(earlier_version(tensor));
    return steps && block_of(tensor) == block ? defined_by(tensor, TENSOR_EMPTY) : NULL;
}

/* The producer was checked against the empty's sizes, so the slice must have those very ones. */
static bool has_sizes_of(const Op *empty, const Slice *slice) {
    Values wanted = dynamic_part(context_of(empty), &slice->sizes);
    return values_equal(wanted, empty->operands);
}

static void compute_in_slice(Op *insert) {
    Block *block = op_is(insert, TENSOR_INSERT_SLICE) ? insert->block : parent_of(insert)->block;
    Op *empty = starting_empty(operand(insert, INSERT_SLICE_SOURCE), block);
    if (!empty)
        return;
    Slice slice = slice_of(insert);
    Value *dest = operand(insert, INSERT_SLICE_DEST);
    if (!has_sizes_of(empty, &slice) ||
        !hoist_before(values_from(insert->operands, INSERT_SLICE_DEST), empty, is_pure))
        return;
    Builder b = builder_before(empty);
    b.location = insert->location;
    OpState state = slice_state(b.context, VALUES(dest), &slice, type_of(result_of(empty)));
    op_replace(empty, build_op(&b, TENSOR_EXTRACT_SLICE, state)->results);
}

void check_same_size(Builder *b, Mixed size, Mixed room) {
    if (mixed_equal(size, room))
        return;
    Values both = VALUES(mixed_value(b, size), mixed_value(b, room));
    build_check(b, arith_cmpi(b, CMPI_EQ, both.items[0], both.items[1]), TRAP_SHAPE_MISMATCH,
                "a tensor of size {} does not fit a destination of size {}", both);
}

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
    if (!hoist_before(VALUES(dest), empty, is_pure))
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

void compute_in_destinations(Op *function) {
    OpList ops = ops_in_order(function);
    bool has_loans = false;
    for (size_t i = 0; i < ops.count; i++)
        has_loans |= op_is(ops.items[i], BUFFERIZATION_TO_TENSOR);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (op_is(op, TENSOR_INSERT_SLICE) || op_is(op, TENSOR_PARALLEL_INSERT_SLICE))
            compute_in_slice(op);
        else if (op_is(op, BUFFERIZATION_MATERIALIZE_IN_DESTINATION))
            compute_in_whole(op, has_loans);
    }
}
