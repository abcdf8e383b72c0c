/* What scf's ops tell the general passes: their flow, their bounds and how they are bufferized. */
#include "dialects/arith/arith.h"
#include "dialects/scf/hooks.h"
#include "dialects/tensor/tensor.h"

/* The place among the results that one of an op's last operands starts. */
static size_t slot_of(const Op *op, size_t operand) {
    return operand + op->results.count - op->operands.count;
}

const RegionFlow scf_if_flow = {
    .control = CONTROL_CHOICE, .leave = leave_to_results, .is_conditional = true};

/* scf.while */

static Targets enter_while(const Op *loop, size_t operand) {
    return (Targets){{argument(body_of(loop, WHILE_BEFORE), operand)}, 1};
}

static Targets leave_while(const Op *terminator, size_t operand) {
    const Op *loop = parent_of(terminator);
    if (!op_is(terminator, SCF_CONDITION))
        return enter_while(loop, operand);
    size_t slot = operand - CONDITION_FORWARDED;
    return (Targets){{argument(body_of(loop, WHILE_AFTER), slot), loop->results.items[slot]}, 2};
}

const RegionFlow scf_while_flow = {
    .control = CONTROL_WHILE, .enter = enter_while, .leave = leave_while};

/* scf.for and scf.parallel, whose bounds are in the same three groups. */

static Space operand_space(UNUSED Builder *b, const Op *loop) {
    return (Space){operands(loop, FOR_LOWER), operands(loop, FOR_UPPER), operands(loop, FOR_STEP)};
}

static bool compares_unsigned(const Op *loop) { return op_attr(loop, "unsignedCmp") != NULL; }

const LoopLike scf_for_loop = {.space = operand_space, .is_unsigned = compares_unsigned};
const LoopLike scf_parallel_loop = {.is_parallel = true, .reduces = true, .space = operand_space};

static Targets reduction_slot(const Op *reduce, size_t slot) {
    const Block *body = body_of(reduce, slot);
    return (Targets){{argument(body, 0), argument(body, 1), parent_of(reduce)->results.items[slot]},
                     3};
}

static Targets enter_parallel(const Op *loop, size_t operand) {
    return reduction_slot(body_of(loop, 0)->last, slot_of(loop, operand));
}

static Targets leave_reduction(const Op *terminator, UNUSED size_t operand) {
    const Op *reduce = parent_of(terminator);
    return reduction_slot(reduce, (size_t)(terminator->block->parent - reduce->regions));
}

const RegionFlow scf_parallel_flow = {.enter = enter_parallel};
const RegionFlow scf_reduce_flow = {.enter = reduction_slot, .leave = leave_reduction};

/* scf.forall */

static Values forall_bounds(Builder *b, const Op *op, size_t group) {
    Ints fixed = op_ints(op, forall_static_names[group]);
    Value *const *dynamic = operands(op, group).items;
    Value **bounds = NEW_ARRAY(b->context->scratch, Value *, fixed.count);
    for (size_t i = 0; i < fixed.count; i++)
        bounds[i] = fixed.items[i] == DYNAMIC ? *dynamic++ : arith_index(b, fixed.items[i]);
    return (Values){bounds, fixed.count};
}

static Space forall_space(Builder *b, const Op *op) {
    Space space = {.lower = forall_bounds(b, op, FORALL_LOWER)};
    space.upper = forall_bounds(b, op, FORALL_UPPER);
    space.step = forall_bounds(b, op, FORALL_STEP);
    return space;
}

const LoopLike scf_forall_loop = {.is_parallel = true, .space = forall_space};

static Targets enter_forall(const Op *forall, size_t operand) {
    size_t slot = slot_of(forall, operand);
    return (Targets){{forall_shared(forall).items[slot], forall->results.items[slot]}, 2};
}

const RegionFlow scf_forall_flow = {.enter = enter_forall};

static bool is_inserted_into(const Op *extract, const Op *forall, const Value *shared) {
    Slice extracted = slice_of(extract);
    FOR_EACH_OP (insert, forall_inserts(forall)) {
        Slice inserted = slice_of(insert);
        if (operand(insert, INSERT_SLICE_DEST) == shared && slices_equal(&extracted, &inserted))
            return true;
    }
    return false;
}

/* An iteration may find in a shared output only the slices that it will replace. It reads the rest
 * from the initial tensor, where no other iteration's writes can show. */
static void keep_to_own_slices(Op *forall) {
    Values shared = forall_shared(forall);
    for (size_t i = 0; i < shared.count; i++) {
        FOR_EACH_USE (use, shared.items[i]) {
            Op *user = use->user;
            bool is_own = view_kind(user) == VIEW_SLICE
                              ? is_inserted_into(user, forall, shared.items[i])
                              : usage_of(use) == USE_SHAPE;
            if (!is_own)
                set_operand(user, use_index(use), operands(forall, FORALL_OUTPUTS).items[i]);
        }
    }
}

static void share_buffers(Bufferizer *z) {
    Values outputs = operands(z->op, FORALL_OUTPUTS), shared = forall_shared(z->op);
    for (size_t i = 0; i < outputs.count; i++) {
        Value *buffer = map_get(z->buffers, outputs.items[i]);
        map_put(z->buffers, shared.items[i], buffer);
        map_put(z->buffers, z->op->results.items[i], buffer);
    }
}

/* Once nothing uses its shared outputs. */
static void drop_outputs(Op *forall) {
    Block *body = body_of(forall, 0);
    for (size_t i = 0; i < forall->results.count; i++)
        erase_argument(body, body->arguments.count - 1);
    set_operands(forall, FORALL_OUTPUTS, NO_VALUES);
    drop_all_results(forall);
}

const Bufferizable scf_forall_on_buffers = {
    .destination = IN_GROUP(FORALL_OUTPUTS),
    .prepare = keep_to_own_slices,
    .adapt = share_buffers,
    .finish = drop_outputs,
};
