/* What libkiln-runtime has in place of the compiler and LLVM. */
#include "engine/compiler.h"
#include "jit/link/announce.h"

#include <kiln/ir.h>

const CompilerTable *const compiler = NULL;

DebuggerList __jit_debug_descriptor = {.version = 1};

__attribute__((noinline)) void __jit_debug_register_code(void) { __asm__ volatile(""); }

/* These two are all of ir.h that the Python binding names. */

kiln_error *kiln_add_plugin(kiln_engine *engine UNUSED, const char *path UNUSED) {
    return lack_of_compiler("add a plugin");
}

kiln_error *kiln_emit(kiln_engine *engine UNUSED, const char *name UNUSED, const char *text UNUSED,
                      size_t length UNUSED, const kiln_load_options *options UNUSED,
                      kiln_stage stage UNUSED, kiln_print_callback print UNUSED,
                      void *user UNUSED) {
    return lack_of_compiler("show a module's IR");
}
