/* Keeps LLVM from changing what is computed in lanes whose results nothing uses. It assumes that
 * floating-point exceptions go unseen, and would leave any bits in them. */
#pragma once

#include <llvm-c/Core.h>

/* `value`, behind a barrier: LLVM computes all its lanes, and knows nothing of them afterwards. It
 * costs no instruction. A constant is hidden only from the optimizer, and not from the back end. */
LLVMValueRef build_fence(LLVMBuilderRef builder, LLVMValueRef value);

/* Where `instruction` works on floats that do not fill whole registers, replaces it by one that
 * does, and that repeats their lanes. */
void fill_registers(LLVMBuilderRef builder, LLVMValueRef instruction);

unsigned intrinsic_id(const char *name);
/* 0 unless the value is a call of an intrinsic. */
unsigned called_intrinsic(LLVMValueRef instruction);
/* Calls an intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef call_overloaded(LLVMBuilderRef builder, unsigned id, LLVMValueRef *args,
                             unsigned count);
