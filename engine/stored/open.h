/* From an exported module to the artifact of a draft. */
#pragma once

#include "engine/load/load.h"

/* Neither text nor bytecode can begin as one does. */
bool is_elf_file(Text bytes);
/* Takes the best of its levels that this CPU can run. `*out` is as for `compile`, in compiler.h. */
MUST_USE kiln_error *open_exported(kiln_engine *engine, const Source *source, Version **out);
/* What an argument was fixed to, without its data, by the name of its resource. NULL if it was not,
 * or if the file is unsound. */
const kiln_value *find_fixed_argument(Arena *arena, Text file, Text resource);
