/* From an exported module to the artifact of a draft. */
#pragma once

#include "engine/load/load.h"

/* Neither text nor bytecode can begin as one does. */
bool is_elf_file(Text bytes);
/* Takes the best of its levels that this CPU can run. `*out` is as for `compile`, in compiler.h. */
MUST_USE kiln_error *open_exported(kiln_engine *engine, const Source *source, Version **out);
