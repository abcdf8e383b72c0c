/* Hands each op to what lowers it. */
#include "dialects/builtin/builtin.h"
#include "dialects/cf/cf.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "dialects/scf/scf.h"
#include "jit/lower/raw.h"
#include "jit/lower/vector/memory.h"

Status cannot_lower(Lowering *l, const char *format, ...) {
    Buffer message = {.arena = l->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    return op_unsupported(l->op, "%s", buffer_text(&message).data);
}

static bool have_one_form(Lowering *l, const Type *a, const Type *b) {
    if (!is_memref(a) || !is_memref(b))
        return !is_memref(a) && !is_memref(b) && lower_type(l, a) == lower_type(l, b);
    return a->is_unranked == b->is_unranked && rank_of(a) == rank_of(b) &&
           ints_equal(a->shape, b->shape) && a->layout == b->layout &&
           element_size(a->element) == element_size(b->element);
}

static Status lower_unrealized_cast(Lowering *l, const Op *op) {
    if (op->operands.count != op->results.count)
        return cannot_lower(l, "needs as many results as operands");
    for (size_t i = 0; i < op->results.count; i++) {
        const Type *from = type_of(op->operands.items[i]), *to = type_of(op->results.items[i]);
        if (!have_one_form(l, from, to))
            return cannot_lower(l, "cannot turn %s into %s, whose form at run time differs",
                                type_text(from), type_text(to));
    }
    define_parts(l, op->results, parts_of(l, op->operands));
    return STATUS_OK;
}

static Status count_reference(Lowering *l, const Op *op, const char *routine) {
    for (size_t i = 0; i < op->operands.count; i++) {
        LLVMValueRef owner = lowered_memref(l, op->operands.items[i])->owner;
        if (!LLVMIsConstant(owner))
            call_runtime(l, routine, l->void_type, ARGS(owner));
    }
    return STATUS_OK;
}

static LLVMValueRef show_buffer(Lowering *l, const Op *op, const char *routine) {
    Value *buffer = op->operands.items[0];
    const Memref *memref = lowered_memref(l, buffer);
    LLVMValueRef size = const_i64(l, (int64_t)element_size(memref->type->element));
    if (has_strides(memref->type))
        return call_runtime(
            l, routine, l->i32,
            ARGS(descriptor_in(l, memref->type, slot_holding(l, buffer)), memref->rank, size));
    /* Any other layout stands for the row of elements that it spans. */
    const Type *row = memref_type(INTS(DYNAMIC), memref->type->element);
    LLVMValueRef slot = temporary_slot(l, row);
    store_slot(l, row, slot,
               (LLVMValueRef[]){memref->owner, memref->data, mapped_extent(l, memref)});
    return call_runtime(l, routine, l->i32, ARGS(slot, const_i64(l, 1), size));
}

static Status define_answer(Lowering *l, const Op *op, LLVMValueRef answer) {
    return define_result(l, op, LLVMBuildIsNotNull(l->builder, answer, ""));
}

static Status lower_other(Lowering *l, const Op *op) {
    switch (op->code) {
    case SCF_FOR:
        return lower_for(l, op);
    case SCF_WHILE:
        return lower_while(l, op);
    case SCF_IF:
        return lower_if(l, op);
    case SCF_INDEX_SWITCH:
        return lower_index_switch(l, op);
    case SCF_EXECUTE_REGION:
        return lower_nested_region(l, op);
    case FUNC_CALL:
    case FUNC_CALL_INDIRECT:
        return lower_call(l, op);
    case FUNC_CONSTANT:
        return lower_function_constant(l, op);
    case BUILTIN_UNREALIZED_CONVERSION_CAST:
        return lower_unrealized_cast(l, op);
    case CF_ASSERT:
    case RT_CHECK:
        return lower_check(l, op);
    case RT_ALLOC_RESULT:
    case RT_SCRATCH:
        return lower_allocation(l, op);
    case RT_BYTE_DOT:
        return lower_byte_dot(l, op);
    case RT_COMPLEX_PART:
        return lower_complex_part(l, op);
    case RT_PARTS:
        return lower_vector_type_cast(l, op);
    case RT_ENTER_KERNEL:
    case RT_LEAVE_KERNEL:
        return lower_profile_mark(l, op);
    case RT_PLACE:
        return lower_place(l, op);
    case RT_IN_BUFFER:
        return define_answer(l, op, show_buffer(l, op, "rt_in_buffer"));
    case RT_REPORT_BUFFER:
        propagate_trap(l, show_buffer(l, op, "rt_report_buffer"));
        return STATUS_OK;
    case RT_IS_WRITABLE:
        return define_answer(l, op,
                             call_runtime(l, "rt_is_writable", l->i32,
                                          ARGS(lowered_memref(l, operand(op, 0))->owner)));
    case RT_RETAIN:
        return count_reference(l, op, "rt_retain");
    case RT_RELEASE:
        return count_reference(l, op, "rt_release");
    default:
        return cannot_lower(l, "has no lowering to machine code");
    }
}

static void begin_op(Lowering *l, const Op *op) {
    l->op = op;
    l->frame->area_used = 0;
    describe_location(l);
}

Status lower_op(Lowering *l, const Op *op) {
    static Status (*const by_dialect[BUILT_IN_DIALECT_COUNT])(Lowering *, const Op *) = {
        [DIALECT_ARITH] = lower_arith,     [DIALECT_MATH] = lower_math,
        [DIALECT_COMPLEX] = lower_complex, [DIALECT_UB] = lower_ub,
        [DIALECT_MEMREF] = lower_memref,   [DIALECT_VECTOR] = lower_vector,
        [DIALECT_LLVM] = lower_llvm,       [DIALECT_PTR] = lower_ptr,
    };
    uint32_t dialect = DIALECT_OF(op->code);
    begin_op(l, op);
    if (op->region_count && op != l->frame->routine->op && launch_of(l, op))
        return lower_launch(l, op);
    if (dialect < COUNT_OF(by_dialect) && by_dialect[dialect])
        return by_dialect[dialect](l, op);
    return lower_other(l, op);
}

Status lower_block(Lowering *l, const Block *block) {
    for (const Op *op = block->first; op != block->last; op = op->next) {
        TRY(lower_op(l, op));
        describe_values(l, op->results);
    }
    begin_op(l, block->last);
    return STATUS_OK;
}
