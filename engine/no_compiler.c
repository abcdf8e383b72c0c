/* What libkiln-runtime has in place of the compiler and LLVM. */
#include "engine/compiler.h"
#include "jit/link/announce.h"

const CompilerTable *const compiler = NULL;

DebuggerList __jit_debug_descriptor = {.version = 1};

__attribute__((noinline)) void __jit_debug_register_code(void) { __asm__ volatile(""); }
