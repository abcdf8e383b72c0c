/* From IR to the artifact of a draft. */
#pragma once

#include "engine/version.h"

/* Verifies, lowers and compiles `module`, which is left lowered. Runs under the context's guard. */
MUST_USE Status build_artifact(Version *draft, Op *module, const kiln_load_options *options,
                               const Cpu *cpu);
