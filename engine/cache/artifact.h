/* A draft's artifact as bytes, which only the same build of kiln can read. */
#pragma once

#include "engine/version.h"

/* Lists the pieces that, end to end, are the artifact. Large ones point into the draft. */
MUST_USE Status write_artifact(Version *draft, Arena *arena, CompiledPieces *out);
/* `file` begins with what write_artifact gave. The draft's constants stay in it, and retain it. */
MUST_USE Status read_artifact(Version *draft, Allocation *file);
