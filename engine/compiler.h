/* All that the engine asks of the compiler. libkiln-runtime is libkiln without what lies behind
 * this table: the parser, the passes and LLVM. */
#pragma once

#include "engine/load/load.h"

typedef struct CompilerTable {
    kiln_error *(*start)(kiln_engine *engine);
    /* Also after a start that failed, or that never came. */
    void (*finish)(kiln_engine *engine);
    /* Gives a draft with its artifact and its imports' providers. `*out` starts as NULL, and after
     * a failure it may hold a draft, for its warnings. */
    kiln_error *(*compile)(kiln_engine *engine, const Source *source, Version **out);
    kiln_error *(*export)(kiln_engine *engine, const Source *source, const char *path);
    /* Checks a function type that a host wrote, and spells it as the printer does. */
    kiln_error *(*respell)(kiln_engine *engine, const char *name, const char *written,
                           const char **out);
    /* Adds to the draft's objects one that defines the import's bridge. */
    Status (*add_bridge)(Version *draft, const Cpu *cpu, const Import *import);
    /* See jit/link/orc.h. */
    kiln_error *(*link)(Linker *linker, LinkRequest *request, const Text *objects,
                        size_t object_count, Image **out);
    void (*unlink)(Linker *linker, Image *image);
} CompilerTable;

/* NULL in libkiln-runtime. */
extern const CompilerTable *const compiler;

static inline kiln_error *lack_of_compiler(const char *action) {
    return make_error(NULL, KILN_UNSUPPORTED,
                      "libkiln-runtime has no compiler: to %s, use libkiln or the kiln command",
                      action);
}
