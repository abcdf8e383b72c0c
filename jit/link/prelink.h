/* A static linker for kiln's own objects, of any architecture, on any machine. It leaves the loader
 * nothing to do but fill in whole addresses, so no stored file holds a relocation. */
#pragma once

#include "jit/compile.h"
#include "jit/link/loader.h"

/* Keeps only the features that a runtime can check for, and lets the code be for another machine.
 * The CPU's name and features move to `arena`. */
MUST_USE Status make_portable(Context *context, Arena *arena, Cpu *cpu);

/* What `out` points at is in `arena`, but for the objects, which it lists if they are for gdb. */
MUST_USE Status prelink(Context *context, Arena *arena, Architecture architecture,
                        CompiledPieces objects, bool for_debugger, Prelinked *out);
