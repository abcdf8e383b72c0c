/* A draft's artifact as the records of an archive. */
#pragma once

#include "engine/stored/archive.h"
#include "engine/version.h"

/* These two are part of the format of exported modules. */

/* Functions, imports, globals and pointees. Constants that are read stay in the holder, and retain
 * it. */
void move_description(Archive *archive, Version *draft);
/* Returns the offset of its instructions in the code area. */
size_t move_prelinked(Archive *archive, Prelinked *code);

/* These two are for the disk cache and for reverting, so only the same build reads them back. */

/* Lists the pieces that, end to end, are the artifact. Large ones point into the draft. */
MUST_USE Status write_artifact(Version *draft, Arena *arena, Pieces *out);
/* `file` begins with what write_artifact gave. */
MUST_USE Status read_artifact(Version *draft, Allocation *file);
