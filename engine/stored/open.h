/* From an exported module to the artifact of a draft. */
#pragma once

#include "engine/load/load.h"

/* An exported module is one, and text and bytecode never are. */
bool is_elf_file(Text bytes);
/* Of all that a load reads of a source. For an exported module that is its archive, so the one hash
 * serves as its checksum too. */
Fingerprint fingerprint_of_source(Text source);
/* Takes the best of its levels that this CPU can run. `*out` is as for `compile`, in compiler.h. */
MUST_USE kiln_error *open_exported(kiln_engine *engine, const Source *source, Version **out);
/* What an argument was fixed to, without its data, by the name of its resource. NULL if it was not,
 * or if the file is unsound. */
const kiln_value *find_fixed_argument(Arena *arena, Text file, Text resource);
