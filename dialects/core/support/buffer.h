/* Text that grows in an arena. */
#pragma once

#include "dialects/core/support/arena.h"

/* Starts as {.arena = arena}. */
typedef struct Buffer {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Buffer;

/* Makes room for `length` more bytes, which the caller must fill, and returns the first. */
char *buffer_extend(Buffer *buffer, size_t length);
void buffer_append(Buffer *buffer, Text text);
void buffer_puts(Buffer *buffer, const char *string);
void buffer_putc(Buffer *buffer, char c);
PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);
/* Ends in NUL, which the length does not count. */
Text buffer_text(Buffer *buffer);

const char *arena_string(Arena *arena, Text text);
PRINTF_LIKE(2, 3) const char *arena_printf(Arena *arena, const char *format, ...);
