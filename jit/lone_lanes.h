/* LLVM 22's x86 back end turns a masked store of one lane into a scalar store, but forgets a
 * truncation that it has folded in, and so writes past the element. */
#pragma once

#include <llvm-c/Core.h>

/* Makes such stores scalar first. Goes after LLVM's optimizer, which makes more masks constant. */
void store_lone_lanes(LLVMModuleRef module);
