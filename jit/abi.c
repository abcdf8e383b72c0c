#include "jit/abi.h"

#include "dialects/core/support/buffer.h"

const char *object_symbol(Arena *arena, const char *prefix, Text name) {
    Buffer symbol = {.arena = arena};
    buffer_puts(&symbol, prefix);
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
            buffer_putc(&symbol, c);
        else
            buffer_printf(&symbol, "$%02X", (unsigned char)c);
    }
    return buffer_text(&symbol).data;
}
