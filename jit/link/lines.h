/* Reads which line of the text each stretch of an object's code comes from. */
#pragma once

#include "dialects/core/support/arena.h"

/* It lasts until the next row. */
typedef struct LineRow {
    uint64_t offset; /* in the section of code */
    uint32_t line;
} LineRow;

typedef LIST(LineRow) LineRows;

/* In order of offset; none if the object has no line table. It trusts the object, which LLVM made.
 */
LineRows read_lines(Arena *arena, Text object);
