#include "dialects/core/support/buffer.h"

#include <stdio.h>

/* Leaves room for a NUL too. */
static void reserve(Buffer *buffer, size_t length) {
    size_t needed = buffer->length + length + 1;
    if (needed <= buffer->capacity)
        return;
    size_t capacity = 2 * buffer->capacity > needed ? 2 * buffer->capacity : needed + 64;
    char *data = arena_allocate_raw(buffer->arena, capacity);
    if (buffer->length)
        memcpy(data, buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
}

char *buffer_extend(Buffer *buffer, size_t length) {
    reserve(buffer, length);
    buffer->length += length;
    return buffer->data + buffer->length - length;
}

void buffer_append(Buffer *buffer, Text text) {
    if (text.length)
        memcpy(buffer_extend(buffer, text.length), text.data, text.length);
}

void buffer_puts(Buffer *buffer, const char *string) { buffer_append(buffer, text_of(string)); }

void buffer_putc(Buffer *buffer, char c) { *buffer_extend(buffer, 1) = c; }

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(room ? buffer->data + buffer->length : NULL, room, format, again);
    va_end(again);
    if (length < 0)
        return;
    char *start = buffer_extend(buffer, (size_t)length);
    if ((size_t)length >= room)
        vsnprintf(start, (size_t)length + 1, format, arguments);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

Text buffer_text(Buffer *buffer) {
    reserve(buffer, 0);
    buffer->data[buffer->length] = '\0';
    return (Text){buffer->data, buffer->length};
}

const char *arena_string(Arena *arena, Text text) {
    char *copy = NEW_ARRAY(arena, char, text.length + 1);
    return text.length ? memcpy(copy, text.data, text.length) : copy;
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    Buffer buffer = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return buffer_text(&buffer).data;
}
