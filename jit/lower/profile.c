/* The marks around a kernel, which call the runtime's profile. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

static LLVMValueRef describe_kernel(Lowering *l, const Op *op) {
    Place place = place_of(l->unit->context, op->location);
    Text name = op_attr(op, "op")->text;
    Ints lines = op_ints(op, "lines");
    LLVMValueRef *numbers = NEW_ARRAY(l->arena, LLVMValueRef, lines.count);
    for (size_t i = 0; i < lines.count; i++)
        numbers[i] = const_i32(l, (int32_t)lines.items[i]);
    uint64_t key = hash_bytes((uint64_t)place.line << 32 | place.column, name.data, name.length);
    key = hash_bytes(key, place.file, strlen(place.file));
    key = hash_bytes(key, lines.items, lines.count * sizeof *lines.items);
    LLVMValueRef fields[] = {
        const_i64(l, (int64_t)key),
        const_text(l, name),
        const_text(l, text_of(place.file)),
        const_global(l, LLVMConstArray2(l->i32, numbers, lines.count), sizeof(uint32_t)),
        const_i32(l, (int32_t)lines.count),
        const_i32(l, (int32_t)place.line),
    };
    return const_global(l, LLVMConstStructInContext(l->llvm, fields, COUNT_OF(fields), false),
                        _Alignof(KernelSite));
}

Status lower_profile_mark(Lowering *l, const Op *op) {
    LLVMValueRef *operands = parts_of(l, op->operands);
    if (op->code == RT_LEAVE_KERNEL) {
        call_runtime(l, "rt_leave_kernel", l->void_type, ARGS(operands[0]));
        return STATUS_OK;
    }
    return define_result(l, op,
                         call_runtime(l, "rt_enter_kernel", l->i64,
                                      ARGS(describe_kernel(l, op), operands[0], operands[1])));
}
