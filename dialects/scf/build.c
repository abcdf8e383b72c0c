/* Reads and builds scf's ops. */
#include "dialects/arith/arith.h"
#include "dialects/scf/hooks.h"

const char *const forall_static_names[3] = {"staticLowerBound", "staticUpperBound", "staticStep"};

Loop loop_of(Op *op) {
    Values arguments = arguments_of(body_of(op, 0));
    return (Loop){op, arguments.items[0], values_from(arguments, 1)};
}

Op *loop_indexed_by(const Value *value) {
    Op *owner = value->op || value->index != 0 ? NULL : owner_of(value->block);
    return op_is(owner, SCF_FOR) ? owner : NULL;
}

Values forall_shared(const Op *forall) {
    return values_from(arguments_of(body_of(forall, 0)), indices_of(forall).count);
}

static void enter(Builder *b, Region *region, Types argument_types) {
    b->block = add_block(region, argument_types);
    b->before = NULL;
}

static Values leave(Builder *b, Op *op) {
    b->block = op->block;
    b->before = op->next;
    return op->results;
}

Loop scf_for_begin(Builder *b, Value *lower, Value *upper, Value *step, Values initial) {
    Op *op = BUILD(b, SCF_FOR, .result_types = types_of(initial),
                   .operands = values_join(b->context, VALUES(lower, upper, step), initial));
    enter(b, &op->regions[0], types_of(values_from(op->operands, FOR_STEP)));
    return loop_of(op);
}

Values scf_for_end(Builder *b, Loop loop, Values yielded) {
    BUILD(b, SCF_YIELD, .operands = yielded);
    return leave(b, loop.op);
}

Op *scf_if_begin(Builder *b, Value *condition, Types result_types) {
    Op *op = BUILD(b, SCF_IF, .operands = VALUES(condition), .result_types = result_types);
    enter(b, &op->regions[IF_THEN], NO_TYPES);
    return op;
}

void scf_else(Builder *b, Op *branch, Values yielded) {
    BUILD(b, SCF_YIELD, .operands = yielded);
    enter(b, &branch->regions[IF_ELSE], NO_TYPES);
}

Values scf_if_end(Builder *b, Op *branch, Values yielded) {
    BUILD(b, SCF_YIELD, .operands = yielded);
    return leave(b, branch);
}

Op *scf_parallel_begin(Builder *b, Space space) {
    Op *op =
        BUILD(b, SCF_PARALLEL, .groups = GROUPS(space.lower, space.upper, space.step, NO_VALUES));
    enter(b, &op->regions[0], types_of(space.step));
    return op;
}

void scf_parallel_end(Builder *b, Op *parallel) {
    build_op(b, SCF_REDUCE, (OpState){0});
    leave(b, parallel);
}

Op *scf_forall_begin(Builder *b, Values counts, Values outputs) {
    int64_t *bounds = NEW_ARRAY(b->context->scratch, int64_t, 3 * counts.count);
    Ints lower = {bounds, counts.count}, upper = {bounds + counts.count, counts.count};
    Ints step = {bounds + 2 * counts.count, counts.count};
    for (size_t i = 0; i < counts.count; i++) {
        bounds[counts.count + i] = DYNAMIC;
        bounds[2 * counts.count + i] = 1;
    }
    Op *op = BUILD(b, SCF_FORALL, .groups = GROUPS(NO_VALUES, counts, NO_VALUES, outputs),
                   .result_types = types_of(outputs),
                   .attributes = NAMED({"staticLowerBound", i64_array_attr(b->context, lower)},
                                       {"staticUpperBound", i64_array_attr(b->context, upper)},
                                       {"staticStep", i64_array_attr(b->context, step)}));
    enter(b, &op->regions[0], types_of(op->operands));
    b->before = build_op(b, SCF_FORALL_IN_PARALLEL, (OpState){0});
    add_block(&b->before->regions[0], NO_TYPES);
    return op;
}
