/* Several of LLVM's back-end passes take time that is quadratic in the length of a block. */
#pragma once

#include <llvm-c/Core.h>

/* Goes after LLVM's optimizer, which would undo it. */
void split_long_blocks(LLVMModuleRef module);
