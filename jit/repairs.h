/* Rewrites instructions that LLVM 22's x86 back end gets wrong, or would run on lanes that hold
 * anything. */
#pragma once

#include <llvm-c/Core.h>

/* Goes after LLVM's optimizer, which makes such instructions. */
void repair_for_back_end(LLVMModuleRef module);
