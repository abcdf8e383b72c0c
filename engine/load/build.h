/* From IR to the artifact of a draft. */
#pragma once

#include "engine/version.h"

#include <kiln/ir.h>

/* Where a module's text at some stage of its compilation goes. */
typedef struct Emission {
    kiln_stage stage;
    kiln_print_callback print;
    void *user;
} Emission;

/* Verifies, lowers and compiles `module`, which is left lowered. Runs under the context's guard. */
MUST_USE Status build_artifact(Version *draft, Op *module, const kiln_load_options *options,
                               const Cpu *cpu);
/* The same as far as the emission's stage, which it prints. The draft stays empty. */
MUST_USE Status emit_module(Version *draft, Op *module, const kiln_load_options *options,
                            const Cpu *cpu, const Emission *emission);
