/* Reads MLIR bytecode, of versions 0 to 6. parse_source comes here when it sees the first bytes. */
#pragma once

#include "dialects/core/text/parser.h"

static inline bool is_bytecode(Text source) {
    return source.length >= 4 && memcmp(source.data, "ML\xefR", 4) == 0;
}

/* Appends the ops of the context's source to `block`. The resources stay in the source. */
MUST_USE Status read_bytecode(Parser *parser, Block *block);
