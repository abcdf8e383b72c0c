/* Strength reduction for scheduled loops. LLVM's own takes a quarter of its back end's time to
 * weigh every way to count, so their indices are hidden from it. */
#pragma once

#include <llvm-c/Core.h>

/* The same number at no cost, but LLVM's analyses cannot see where it came from. */
LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef index);

/* Takes each loop that tests its next index through build_opaque, and hides that index. Where the
 * loop is one block, multiples of the index become counters of their own. Goes after LLVM's
 * optimizer, which gains from knowing an index's low bits. */
void reduce_strength(LLVMModuleRef module);
