/* From text to the artifact of a draft, through the disk cache. */
#pragma once

#include "engine/load/build.h"
#include "engine/load/load.h"

/* These two are as in CompilerTable. The second makes prelinked code for a CPU that need not be
 * this one, binds nothing, and gives the features that the code needs, in the draft. */
MUST_USE kiln_error *compile_draft(kiln_engine *engine, const Source *source, Version **out);
MUST_USE kiln_error *compile_level(kiln_engine *engine, const Source *source, const char *cpu_name,
                                   Cpu *cpu, Version **out);
/* Compiles only to print. */
MUST_USE kiln_error *emit_source(kiln_engine *engine, const Source *source,
                                 const Emission *emission);
