/* Reads words and sizes off text that is not MLIR. Each function first skips blanks. */
#pragma once

#include "dialects/core/support/base.h"

typedef struct Cursor {
    const char *at, *end;
} Cursor;

static inline Cursor cursor_over(Text text) { return (Cursor){text.data, text.data + text.length}; }

/* What is left. */
Text skip_spaces(Cursor *cursor);
/* Both are false, and take nothing, unless it is next. */
bool take_word(Cursor *cursor, const char *word);
bool take_size(Cursor *cursor, int64_t *out);
