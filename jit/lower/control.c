/* Regions, branches and conditionals. */
#include "dialects/cf/cf.h"
#include "dialects/core/ir/dominance.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/ub/ub.h"
#include "jit/lower/frame.h"

LLVMBasicBlockRef new_block(Lowering *l) {
    return LLVMAppendBasicBlockInContext(l->llvm, l->frame->function, "");
}

/* Blocks are laid out as they are entered, which leaves those of traps at the end. */
void enter_block(Lowering *l, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(l->builder));
    LLVMPositionBuilderAtEnd(l->builder, block);
}

Join new_join(Lowering *l, Types types) {
    PartTypes parts = {0};
    push_part_types(l, &parts, types);
    Join join = {new_block(l), {NEW_ARRAY(l->arena, LLVMValueRef, parts.count), parts.count}};
    LLVMPositionBuilderAtEnd(l->unit->aside, join.block);
    LLVMSetCurrentDebugLocation2(l->unit->aside, NULL);
    for (size_t i = 0; i < parts.count; i++)
        join.phis.items[i] = LLVMBuildPhi(l->unit->aside, parts.items[i], "");
    return join;
}

void add_edge(Lowering *l, Join join, LLVMValueRef *parts) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(l->builder);
    for (size_t i = 0; i < join.phis.count; i++)
        LLVMAddIncoming(join.phis.items[i], &parts[i], &from, 1);
}

void jump(Lowering *l, Join join, LLVMValueRef *parts) {
    add_edge(l, join, parts);
    LLVMBuildBr(l->builder, join.block);
}

static void enter_join(Lowering *l, Join join, Values values) {
    enter_block(l, join.block);
    define_parts(l, values, join.phis.items);
}

/* Whether a terminator hands its operands to the op that holds it. */
static bool is_exit(const Op *terminator) {
    return terminator->successor_count == 0 && terminator->code != UB_UNREACHABLE;
}

typedef struct Destination {
    Join join;
    bool is_lowered; /* so a branch to it goes backwards */
} Destination;

/* The block to branch to. An edge that passes values or closes a loop gets one of its own. */
static LLVMBasicBlockRef edge_to(Lowering *l, const Map *destinations, const Op *branch,
                                 size_t successor) {
    const Destination *to = map_get(destinations, branch->successors[successor]);
    if (!to->is_lowered && to->join.phis.count == 0)
        return to->join.block;
    LLVMBasicBlockRef from = LLVMGetInsertBlock(l->builder), edge = new_block(l);
    enter_block(l, edge);
    if (to->is_lowered)
        poll_for_cancellation(l);
    jump(l, to->join, parts_of(l, branch->info->def->successor_operands(branch, successor)));
    LLVMPositionBuilderAtEnd(l->builder, from);
    return edge;
}

/* The first of several cases with one value is the one that is taken. */
static void lower_switch(Lowering *l, const Map *destinations, const Op *op) {
    const Value *flag = operand(op, SWITCH_FLAG);
    LLVMBasicBlockRef otherwise = edge_to(l, destinations, op, 0);
    LLVMValueRef branch =
        LLVMBuildSwitch(l->builder, lowered(l, flag), otherwise, op->successor_count - 1);
    Map seen = {.arena = l->arena};
    for (size_t i = 1; i < op->successor_count; i++) {
        LLVMValueRef value = lower_constant(l, switch_case_value(op, i - 1), type_of(flag));
        if (!map_get(&seen, value))
            LLVMAddCase(branch, value, edge_to(l, destinations, op, i));
        map_put(&seen, value, value);
    }
}

static Status lower_terminator(Lowering *l, const Map *destinations, const Op *op, Join exit) {
    switch (op->code) {
    case CF_BR:
        LLVMBuildBr(l->builder, edge_to(l, destinations, op, 0));
        return STATUS_OK;
    case CF_COND_BR: {
        LLVMBasicBlockRef if_true = edge_to(l, destinations, op, 0);
        LLVMBasicBlockRef if_false = edge_to(l, destinations, op, 1);
        LLVMBuildCondBr(l->builder, lowered_operand(l, op, 0), if_true, if_false);
        return STATUS_OK;
    }
    case CF_SWITCH:
        lower_switch(l, destinations, op);
        return STATUS_OK;
    default:
        if (!is_exit(op))
            return lower_op(l, op);
        jump(l, exit, parts_of(l, op->operands));
        return STATUS_OK;
    }
}

Status lower_region(Lowering *l, const Region *region, Types yielded, LLVMValueRef **parts) {
    if (is_exit(region->first->last)) {
        TRY(lower_block(l, region->first));
        *parts = parts_of(l, region->first->last->operands);
        return STATUS_OK;
    }
    BlockList blocks = reverse_postorder(region);
    Map destinations = {.arena = l->arena};
    Destination *all = NEW_ARRAY(l->arena, Destination, blocks.count);
    for (size_t i = 1; i < blocks.count; i++) {
        all[i].join = new_join(l, types_of(arguments_of(blocks.items[i])));
        map_put(&destinations, blocks.items[i], &all[i]);
    }
    Join exit = new_join(l, yielded);
    for (size_t i = 0; i < blocks.count; i++) {
        all[i].is_lowered = true;
        if (i > 0)
            enter_join(l, all[i].join, arguments_of(blocks.items[i]));
        TRY(lower_block(l, blocks.items[i]));
        TRY(lower_terminator(l, &destinations, blocks.items[i]->last, exit));
    }
    enter_block(l, exit.block);
    *parts = exit.phis.items;
    return STATUS_OK;
}

Status lower_nested_region(Lowering *l, const Op *op) {
    Scope scope;
    LLVMValueRef *parts;
    if (op->code == MEMREF_ALLOCA_SCOPE)
        open_scope(l, &scope, false);
    TRY(lower_region(l, &op->regions[0], types_of(op->results), &parts));
    if (op->code == MEMREF_ALLOCA_SCOPE)
        close_scope(l, &scope);
    define_parts(l, op->results, parts);
    return STATUS_OK;
}

static Status lower_arm(Lowering *l, const Block *body, LLVMBasicBlockRef start, Join done) {
    enter_block(l, start);
    TRY(lower_block(l, body));
    jump(l, done, parts_of(l, body->last->operands));
    return STATUS_OK;
}

Status lower_if(Lowering *l, const Op *op) {
    Join done = new_join(l, types_of(op->results));
    const Block *other = body_of(op, IF_ELSE);
    LLVMBasicBlockRef if_true = new_block(l), if_false = other ? new_block(l) : done.block;
    LLVMBuildCondBr(l->builder, lowered_operand(l, op, 0), if_true, if_false);
    TRY(lower_arm(l, body_of(op, IF_THEN), if_true, done));
    if (other)
        TRY(lower_arm(l, other, if_false, done));
    enter_join(l, done, op->results);
    return STATUS_OK;
}

Status lower_index_switch(Lowering *l, const Op *op) {
    Join done = new_join(l, types_of(op->results));
    Ints cases = op_ints(op, "cases");
    LLVMBasicBlockRef otherwise = new_block(l);
    LLVMValueRef branch =
        LLVMBuildSwitch(l->builder, lowered_operand(l, op, 0), otherwise, (unsigned)cases.count);
    for (size_t i = 0; i < cases.count; i++) {
        LLVMBasicBlockRef start = new_block(l);
        LLVMAddCase(branch, const_i64(l, cases.items[i]), start);
        TRY(lower_arm(l, body_of(op, INDEX_SWITCH_FIRST_CASE + i), start, done));
    }
    TRY(lower_arm(l, body_of(op, INDEX_SWITCH_DEFAULT), otherwise, done));
    enter_join(l, done, op->results);
    return STATUS_OK;
}
