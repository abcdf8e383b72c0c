/* Loops, and where they look whether the call was cancelled. */
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/cost.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/scf/scf.h"
#include "jit/lower/frame.h"
#include "jit/strength.h"
#include "passes/analysis/induction.h"
#include "passes/loops/unroll.h"

#include <llvm-c/DebugInfo.h>

/* Work is counted in cycles, and in at least one for each op. */
enum { MAX_UNPOLLED_WORK = 1 << 24, MAX_STRIP_BODY = 1 << 12, STRIP_BITS = 16 };

typedef enum Polling {
    POLL_NEVER,
    POLL_EACH_ITERATION,
    POLL_EACH_STRIP, /* a poll in a small body would keep LLVM from vectorizing it */
} Polling;

static int64_t work_of(const Op *op);

/* In one pass through its regions. Both stop counting past MAX_UNPOLLED_WORK. */
static int64_t work_within(const Op *op) {
    int64_t work = 0;
    for (size_t r = 0; r < op->region_count; r++)
        FOR_EACH_BLOCK (block, &op->regions[r])
            for (const Op *inner = block->first; inner && work <= MAX_UNPOLLED_WORK;
                 inner = inner->next)
                work += work_of(inner);
    return work;
}

static int64_t work_of(const Op *op) {
    enum { TOO_MUCH = MAX_UNPOLLED_WORK + 1 };
    uint64_t trips;
    if (is_sequential_loop(op) && constant_trip_count(op, &trips) && trips <= MAX_UNPOLLED_WORK)
        return min_i64((int64_t)trips * work_within(op), TOO_MUCH);
    if (is_counted_loop(op) || control_of(op) == CONTROL_WHILE || op_is(op, RT_PARALLEL) ||
        op->info->def->cost == COST_UNBOUNDED)
        return TOO_MUCH;
    return max_i64(op_cost(op), 1) + work_within(op);
}

static bool always_moves(Inductions *inductions, Value *index) {
    const AffineExpr *stride = stride_of(inductions, index, 0);
    return stride && (stride->kind == AFFINE_CONSTANT ? stride->value != 0
                                                      : follows_index(inductions, index));
}

/* Such a loop is no longer than an array. One with a layout may repeat an element without end, and
 * counts only within another loop, which polls. */
static bool walks_an_array(const Op *loop) {
    Inductions inductions = inductions_of(counted_for((Op *)loop));
    inductions.width = type_of(operand(loop, FOR_STEP))->width;
    FOR_EACH_OP (op, body_of(loop, 0)) {
        IndexedAccess access;
        if (is_element_read(op) || is_element_write(op))
            access = indexed_access(op);
        else if (!vector_access_of(op, &access) || access.mask)
            continue;
        if (type_of(access.base)->layout && !ancestor_with(loop, OP_LOOP))
            continue;
        for (size_t d = 0; d < access.indices.count; d++)
            if (always_moves(&inductions, access.indices.items[d]))
                return true;
    }
    return false;
}

static Polling polling_for(Lowering *l, const Op *loop) {
    if (op_attr(loop, SCHEDULED_LOOP) || work_of(loop) <= MAX_UNPOLLED_WORK)
        return POLL_NEVER;
    if (l->options->opt_level == 0 || work_within(loop) > MAX_STRIP_BODY)
        return POLL_EACH_ITERATION;
    if (walks_an_array(loop))
        return POLL_NEVER;
    if (op_attr(loop, SETTLED_LOOP) && ops_with(loop, OP_LOOP).count)
        return POLL_EACH_ITERATION;
    return type_of(operand(loop, FOR_STEP))->width <= STRIP_BITS + 1 ? POLL_NEVER : POLL_EACH_STRIP;
}

static void leave_as_it_is(Lowering *l, LLVMValueRef back_edge) {
    if (l->options->opt_level == 0 || !back_edge)
        return;
    LLVMMetadataRef hint = metadata_text(l, "llvm.loop.disable_nonforced");
    LLVMMetadataRef self = LLVMTemporaryMDNode(l->llvm, NULL, 0);
    LLVMMetadataRef items[] = {self, LLVMMDNodeInContext2(l->llvm, &hint, 1)};
    LLVMMetadataRef node = LLVMMDNodeInContext2(l->llvm, items, COUNT_OF(items));
    LLVMMetadataReplaceAllUsesWith(self, node);
    LLVMSetMetadata(back_edge, LLVMGetMDKindIDInContext(l->llvm, "llvm.loop", 9),
                    LLVMMetadataAsValue(l->llvm, node));
}

static void pass_on_attributes(Lowering *l, const Op *loop, LLVMValueRef back_edge) {
    if (op_attr(loop, SCHEDULED_LOOP) || op_attr(loop, SETTLED_LOOP))
        leave_as_it_is(l, back_edge);
}

/* Whether strength.c takes the loop over from LLVM. Beside loops written by hand, an innermost one
 * stays in sight, since the passes that run for those may find its length. */
static bool hides_index(const Lowering *l, const Op *loop) {
    bool is_all_scheduled = op_attr(loop, SCHEDULED_LOOP) && !l->frame->routine->has_written_loops;
    return l->frame->is_optimized && (is_all_scheduled || holds_scheduled_loop(loop));
}

typedef struct Counter {
    LLVMValueRef upper, step;
    bool is_unsigned;
    bool is_safe; /* the index plus the step cannot overflow */
} Counter;

static LLVMValueRef is_below(Lowering *l, const Counter *counter, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildICmp(l->builder, counter->is_unsigned ? LLVMIntULT : LLVMIntSLT, a, b, "");
}

/* Whether `index + distance` is below `end`, given that `index` is. It cannot overflow. */
static LLVMValueRef has_room(Lowering *l, LLVMValueRef index, LLVMValueRef distance,
                             LLVMValueRef end) {
    return LLVMBuildICmp(l->builder, LLVMIntUGT, LLVMBuildSub(l->builder, end, index, ""), distance,
                         "");
}

static Counter counter_of(Lowering *l, const Op *op) {
    const Value *upper = operand(op, FOR_UPPER), *step = operand(op, FOR_STEP);
    Counter counter = {lowered(l, upper), lowered(l, step), op_attr(op, "unsignedCmp"), false};
    int64_t limit, stride;
    counter.is_safe = op_attr(op, SCHEDULED_LOOP) || is_constant(counter.step, 1) ||
                      (is_index(type_of(step)) && constant_i64(upper, &limit) && limit >= 0 &&
                       constant_i64(step, &stride) && static_add(limit, stride) != DYNAMIC);
    return counter;
}

/* Where the strip that starts at `index` ends. A step so large that a strip's span would overflow
 * makes for a short loop. */
static LLVMValueRef strip_end(Lowering *l, const Counter *counter, LLVMValueRef index) {
    LLVMBuilderRef ir = l->builder;
    LLVMTypeRef type = LLVMTypeOf(index);
    LLVMValueRef bits = const_int(l, type, STRIP_BITS), all = LLVMConstAllOnes(type);
    LLVMValueRef is_small =
        LLVMBuildICmp(ir, LLVMIntULE, counter->step, LLVMBuildLShr(ir, all, bits, ""), "");
    LLVMValueRef span =
        LLVMBuildSelect(ir, is_small, LLVMBuildShl(ir, counter->step, bits, ""), all, "");
    return LLVMBuildSelect(ir, has_room(l, index, span, counter->upper),
                           LLVMBuildAdd(ir, index, span, ""), counter->upper, "");
}

/* A fence costs no instruction, and keeps LLVM from gathering floats into a vector. */
static void push_fenced(Lowering *l, PartList *list, Values values) {
    size_t first = list->count;
    push_parts(l, list, values);
    for (LLVMValueRef *part = list->items + first; part < list->items + list->count; part++) {
        LLVMTypeRef type = LLVMTypeOf(*part);
        if (type == l->f32 || type == l->f64)
            *part = call_intrinsic(l, "llvm.arithmetic.fence", OVERLOADS(type), ARGS(*part));
    }
}

/* Runs the body from `head` until the index reaches `end`, and leaves the builder in a block with
 * no terminator. `state` becomes the next index and the carried parts; `more` whether to go on. */
static Status lower_iteration(Lowering *l, const Op *op, const Counter *counter, Join head,
                              LLVMValueRef end, PartList *state, LLVMValueRef *more) {
    const Block *body = body_of(op, 0);
    Scope scope;
    define_parts(l, arguments_of(body), head.phis.items);
    describe_values(l, arguments_of(body));
    open_scope(l, &scope, true);
    TRY(lower_block(l, body));
    close_scope(l, &scope);
    l->op = op;
    describe_location(l);

    LLVMValueRef index = head.phis.items[0];
    LLVMValueRef next = (counter->is_unsigned ? LLVMBuildNUWAdd : LLVMBuildNSWAdd)(
        l->builder, index, counter->step, "");
    LLVMValueRef tested = hides_index(l, op) ? build_opaque(l->builder, next) : next;
    *more = counter->is_safe ? is_below(l, counter, tested, end)
                             : has_room(l, index, counter->step, end);
    PUSH(l->arena, state, next);
    (op_attr(op, SCALAR_CARRIES) ? push_fenced : push_parts)(l, state, body->last->operands);
    return STATUS_OK;
}

/* `state` is the index and then the carried parts, which are all that `done` takes. */
static LLVMValueRef continue_or_leave(Lowering *l, LLVMValueRef continues, Join head, Join done,
                                      LLVMValueRef *state) {
    if (is_constant(continues, 1)) {
        jump(l, head, state);
        return NULL;
    }
    add_edge(l, head, state);
    add_edge(l, done, state + 1);
    return LLVMBuildCondBr(l->builder, continues, head.block, done.block);
}

static Status lower_strips(Lowering *l, const Op *op, const Counter *counter, Join strip,
                           Join done) {
    LLVMValueRef end = strip_end(l, counter, strip.phis.items[0]), more;
    Join head = new_join(l, types_of(arguments_of(body_of(op, 0))));
    Join strip_done = {.block = new_block(l)}, pause = {.block = new_block(l)};
    jump(l, head, strip.phis.items);
    enter_block(l, head.block);
    PartList state = {0};
    TRY(lower_iteration(l, op, counter, head, end, &state, &more));
    pass_on_attributes(l, op, continue_or_leave(l, more, head, strip_done, state.items));

    enter_block(l, strip_done.block);
    state.items[0] = end;
    continue_or_leave(l, LLVMBuildICmp(l->builder, LLVMIntNE, end, counter->upper, ""), pause, done,
                      state.items);
    enter_block(l, pause.block);
    poll_for_cancellation(l);
    jump(l, strip, state.items);
    return STATUS_OK;
}

/* The test is at the bottom, behind one that guards the first iteration. */
Status lower_for(Lowering *l, const Op *op) {
    Counter counter = counter_of(l, op);
    if (!op_attr(op, SCHEDULED_LOOP))
        trap_unless(l, is_below(l, &counter, LLVMConstNull(LLVMTypeOf(counter.step)), counter.step),
                    TRAP_LOOP_STEP, "the loop's step is {}, and must be positive",
                    ARGS(counter.step));
    PartList first = {0}, next = {0};
    push_parts(l, &first, operands(op, FOR_LOWER));
    push_parts(l, &first, operands(op, FOR_INITS));
    Join head = new_join(l, types_of(arguments_of(body_of(op, 0))));
    Join done = new_join(l, types_of(op->results));
    LLVMBasicBlockRef outer = l->frame->preheader;
    bool is_inner = op_attr(op, SCHEDULED_LOOP) && !holds_scheduled_loop(op);
    l->frame->preheader = is_inner ? LLVMGetInsertBlock(l->builder) : NULL;
    continue_or_leave(l, is_below(l, &counter, first.items[0], counter.upper), head, done,
                      first.items);
    enter_block(l, head.block);

    Polling polling = polling_for(l, op);
    if (polling == POLL_EACH_STRIP) {
        TRY(lower_strips(l, op, &counter, head, done));
    } else {
        LLVMValueRef more;
        Join last = head;
        for (int64_t copy = 1; copy < op_int(op, BODY_COPIES, 1); copy++) {
            PartList between = {0};
            TRY(lower_iteration(l, op, &counter, last, counter.upper, &between, &more));
            last = new_join(l, types_of(arguments_of(body_of(op, 0))));
            continue_or_leave(l, more, last, done, between.items);
            enter_block(l, last.block);
        }
        TRY(lower_iteration(l, op, &counter, last, counter.upper, &next, &more));
        if (polling == POLL_EACH_ITERATION)
            poll_for_cancellation(l);
        pass_on_attributes(l, op, continue_or_leave(l, more, head, done, next.items));
    }
    l->frame->preheader = outer;
    enter_block(l, done.block);
    define_parts(l, op->results, done.phis.items);
    return STATUS_OK;
}

static Status lower_scoped_block(Lowering *l, const Block *block, const LLVMValueRef *arguments) {
    Scope scope;
    define_parts(l, arguments_of(block), arguments);
    describe_values(l, arguments_of(block));
    open_scope(l, &scope, true);
    TRY(lower_block(l, block));
    close_scope(l, &scope);
    return STATUS_OK;
}

Status lower_while(Lowering *l, const Op *op) {
    const Block *before = body_of(op, WHILE_BEFORE), *after = body_of(op, WHILE_AFTER);
    Join head = new_join(l, types_of(op->operands));
    LLVMBasicBlockRef body = new_block(l), done = new_block(l);
    jump(l, head, parts_of(l, op->operands));
    enter_block(l, head.block);
    TRY(lower_scoped_block(l, before, head.phis.items));
    LLVMValueRef *decision = parts_of(l, before->last->operands);
    LLVMBuildCondBr(l->builder, decision[0], body, done);

    enter_block(l, body);
    TRY(lower_scoped_block(l, after, decision + 1));
    l->op = op;
    poll_for_cancellation(l);
    jump(l, head, parts_of(l, after->last->operands));
    enter_block(l, done);
    define_parts(l, op->results, decision + 1);
    return STATUS_OK;
}

Repeat repeat_begin(Lowering *l, LLVMValueRef count) {
    Join head = new_join(l, TYPES(index_type(l->unit->context)));
    jump(l, head, (LLVMValueRef[]){const_i64(l, 0)});
    enter_block(l, head.block);
    return (Repeat){head.phis.items[0], count, head.block};
}

void repeat_end(Lowering *l, Repeat repeat) {
    LLVMValueRef next = index_add(l, repeat.index, const_i64(l, 1));
    LLVMValueRef more = LLVMBuildICmp(l->builder, LLVMIntSLT, next, repeat.count, "");
    Join head = {repeat.head, {&repeat.index, 1}}, done = {.block = new_block(l)};
    leave_as_it_is(l, continue_or_leave(l, more, head, done, &next));
    enter_block(l, done.block);
}
