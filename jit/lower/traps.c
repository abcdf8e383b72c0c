/* The ways in which a routine ends early. Each is a cold block that joins the frame's `failed`. */
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/core/interfaces/flow.h"
#include "dialects/core/ir/origins.h"
#include "jit/abi.h"
#include "jit/lower/frame.h"

LLVMValueRef site_constant(Lowering *l, TrapSite site) {
    Place place = place_of(l->unit->context, site.op->location);
    Text callers = inlined_calls(site.op);
    LLVMValueRef fields[] = {
        const_text(l, text_of(place.file)),
        const_text(l, site.message),
        const_i32(l, (int32_t)place.line),
        const_i32(l, (int32_t)place.column),
        const_i32(l, site.trap),
        callers.length ? const_text(l, callers) : LLVMConstNull(l->ptr),
    };
    return LLVMConstStructInContext(l->llvm, fields, COUNT_OF(fields), false);
}

LLVMValueRef site_here(Lowering *l, Trap trap, Text message) {
    Frame *frame = l->frame;
    TrapSite site = {l->op, trap, message};
    if (!frame->sites)
        return const_global(l, site_constant(l, site), _Alignof(Site));
    site.message.data = intern(l->unit->context, message);
    PUSH(l->arena, &frame->routine->sites, site);
    return byte_offset(l, frame->sites, (frame->routine->sites.count - 1) * sizeof(Site));
}

static LLVMBasicBlockRef failed_block(Lowering *l) {
    if (!l->frame->failed)
        l->frame->failed = new_block(l);
    return l->frame->failed;
}

/* Carries on in a new block where `holds`. */
static void branch_unless(Lowering *l, LLVMValueRef holds, LLVMBasicBlockRef otherwise) {
    Unit *unit = l->unit;
    LLVMBasicBlockRef next = new_block(l);
    LLVMValueRef branch = LLVMBuildCondBr(l->builder, holds, next, otherwise);
    enter_block(l, next);
    if (l->options->opt_level == 0)
        return;
    if (!unit->likely) {
        LLVMMetadataRef weights[] = {metadata_text(l, "branch_weights"),
                                     LLVMValueAsMetadata(const_i32(l, 1 << 20)),
                                     LLVMValueAsMetadata(const_i32(l, 1))};
        unit->likely = metadata_node(l, weights, COUNT_OF(weights));
    }
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(l->llvm, "prof", 4), unit->likely);
}

/* Moves the builder to where `holds` is false, and returns the block where it is true. */
static LLVMBasicBlockRef begin_cold_block(Lowering *l, LLVMValueRef holds) {
    LLVMBasicBlockRef broken = new_block(l);
    branch_unless(l, holds, broken);
    LLVMBasicBlockRef next = LLVMGetInsertBlock(l->builder);
    LLVMPositionBuilderAtEnd(l->builder, broken);
    return next;
}

static LLVMValueRef detail_at(Lowering *l, Args details, size_t i) {
    return i < details.count ? LLVMBuildIntCast2(l->builder, details.items[i], l->i64, true, "")
                             : const_i64(l, 0);
}

static void raise_trap(Lowering *l, Trap trap, Text message, Args details) {
    LLVMValueRef site = site_here(l, trap, message);
    if (details.count <= 3) {
        LLVMValueRef args[4] = {site};
        for (size_t i = 0; i < 3; i++)
            args[1 + i] = detail_at(l, details, i);
        call_runtime(l, "rt_trap", l->i32, (Args){args, COUNT_OF(args)});
    } else {
        LLVMValueRef list = temporary_bytes(l, details.count * sizeof(int64_t), sizeof(int64_t));
        for (size_t i = 0; i < details.count; i++)
            store_word(l, detail_at(l, details, i), list, i * sizeof(int64_t));
        call_runtime(l, "rt_trap_with_list", l->i32,
                     ARGS(site, list, const_i64(l, (int64_t)details.count)));
    }
    LLVMBuildBr(l->builder, failed_block(l));
}

void emit_trap(Lowering *l, Trap trap, const char *message, Args details) {
    raise_trap(l, trap, text_of(message), details);
}

void trap_unless(Lowering *l, LLVMValueRef holds, Trap trap, const char *message, Args details) {
    if (is_constant(holds, 1))
        return;
    LLVMBasicBlockRef next = begin_cold_block(l, holds);
    emit_trap(l, trap, message, details);
    LLVMPositionBuilderAtEnd(l->builder, next);
}

/* A check that has left a loop is excused if the loop is empty. That is asked only if it fails. */
Status lower_check(Lowering *l, const Op *op) {
    LLVMValueRef *parts = parts_of(l, op->operands), holds = parts[0], excuse = NULL;
    bool is_assertion = op->code == CF_ASSERT;
    Trap trap = is_assertion ? TRAP_ASSERTION : (Trap)op_int(op, "trap", 0);
    const Op *either = defined_by(op->operands.items[0], ARITH_ORI);
    if (is_constant(holds, 1))
        return STATUS_OK;
    if (trap == TRAP_OUT_OF_BOUNDS && either && either->block == op->block &&
        defined_by(operand(either, BINARY_RHS), ARITH_CMPI)) {
        excuse = lowered(l, operand(either, BINARY_LHS));
        holds = lowered(l, operand(either, BINARY_RHS));
    }
    LLVMBasicBlockRef next = begin_cold_block(l, holds);
    if (excuse) {
        LLVMBasicBlockRef broken = new_block(l);
        LLVMBuildCondBr(l->builder, excuse, next, broken);
        LLVMPositionBuilderAtEnd(l->builder, broken);
    }
    raise_trap(l, trap, op_attr(op, is_assertion ? "msg" : "message")->text,
               (Args){parts + 1, op->operands.count - 1});
    LLVMPositionBuilderAtEnd(l->builder, next);
    return STATUS_OK;
}

void propagate_trap(Lowering *l, LLVMValueRef status_or_pointer) {
    LLVMValueRef is_fine = LLVMTypeOf(status_or_pointer) == l->ptr
                               ? LLVMBuildIsNotNull(l->builder, status_or_pointer, "")
                               : LLVMBuildIsNull(l->builder, status_or_pointer, "");
    if (!is_call(l->op)) {
        branch_unless(l, is_fine, failed_block(l));
        return;
    }
    LLVMBasicBlockRef next = begin_cold_block(l, is_fine);
    call_runtime(l, "rt_unwind", l->void_type, ARGS(site_here(l, TRAP_ASSERTION, text_of(""))));
    LLVMBuildBr(l->builder, failed_block(l));
    LLVMPositionBuilderAtEnd(l->builder, next);
}

/* The load is volatile, since an atomic one would keep LLVM from moving others across it. */
void poll_for_cancellation(Lowering *l) {
    LLVMValueRef flag = load_word(l, l->ptr, l->frame->context, offsetof(ContextHeader, must_stop));
    LLVMSetMetadata(flag, LLVMGetMDKindIDInContext(l->llvm, "invariant.load", 14),
                    metadata_node(l, NULL, 0));
    LLVMValueRef must_stop = load_word(l, l->i32, flag, 0);
    LLVMSetVolatile(must_stop, true);
    trap_unless(l, LLVMBuildIsNull(l->builder, must_stop, ""), TRAP_CANCELLED,
                "the call was cancelled", NO_ARGS);
}

void check_stack(Lowering *l, size_t needed) {
    LLVMValueRef limit =
        load_word(l, l->i64, l->frame->context, offsetof(ContextHeader, stack_limit));
    LLVMValueRef here = LLVMBuildPtrToInt(l->builder, frame_alloca(l, 1, 1), l->i64, "");
    LLVMValueRef lowest = index_add(l, limit, const_i64(l, (int64_t)needed));
    trap_unless(l, LLVMBuildICmp(l->builder, LLVMIntUGT, here, lowest, ""), TRAP_STACK_OVERFLOW,
                "the stack is about to overflow", NO_ARGS);
}
