#include "dialects/core/ir/ir.h"

#include <stdio.h>

enum { MAX_WARNINGS = 100 };

static const char *worded(Context *context, const char *prefix, const char *format,
                          va_list arguments) {
    Buffer message = {.arena = context->arena};
    if (prefix)
        buffer_printf(&message, "'%s' ", prefix);
    buffer_vprintf(&message, format, arguments);
    return buffer_text(&message).data;
}

static Status raise_error(Context *context, Diagnostic error) {
    if (context->diagnostics.error.status == STATUS_OK)
        context->diagnostics.error = error;
    return error.status;
}

Status verror_at(Context *context, Status status, Location location, const char *format,
                 va_list arguments) {
    const char *message = worded(context, NULL, format, arguments);
    return raise_error(context, (Diagnostic){status, location, message, NULL});
}

/* Words `message` from the enclosing function's `format` and what follows it. */
#define WORD(message, context, prefix)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = worded(context, prefix, format, arguments);                              \
    va_end(arguments)

Status error_at(Context *context, Status status, Location location, const char *format, ...) {
    WORD(message, context, NULL);
    return raise_error(context, (Diagnostic){status, location, message, NULL});
}

Status op_error(const Op *op, const char *format, ...) {
    WORD(message, context_of(op), op_name(op));
    return raise_error(context_of(op), (Diagnostic){STATUS_INVALID, op->location, message, NULL});
}

Status op_unsupported(const Op *op, const char *format, ...) {
    WORD(message, context_of(op), op_name(op));
    return raise_error(context_of(op),
                       (Diagnostic){STATUS_UNSUPPORTED, op->location, message, NULL});
}

Status note_at(Context *context, Location location, const char *format, ...) {
    WORD(message, context, NULL);
    Diagnostic *last = &context->diagnostics.error;
    while (last->note)
        last = last->note;
    last->note = NEW(context->arena, Diagnostic);
    *last->note = (Diagnostic){.location = location, .message = message};
    return context->diagnostics.error.status;
}

void warning_at(Context *context, Location location, const char *format, ...) {
    Diagnostics *diagnostics = &context->diagnostics;
    if (!diagnostics->warn || diagnostics->warning_count++ > MAX_WARNINGS)
        return;
    WORD(message, context, NULL);
    Diagnostic warning = {.location = location, .message = message};
    if (diagnostics->warning_count > MAX_WARNINGS)
        warning = (Diagnostic){.message = "there are more warnings, which are left out"};
    diagnostics->warn(diagnostics->user, context, &warning);
}

void clear_error(Context *context) { context->diagnostics.error = (Diagnostic){0}; }

static bool states_a_place(Location location) {
    return location.stated && location.stated->items.count > 0;
}

Place place_of(const Context *context, Location location) {
    if (!states_a_place(location))
        return (Place){context->source_name, location.line, location.column};
    const Attr *stated = location.stated;
    uint32_t line = (uint32_t)stated->ints.items[0], column = (uint32_t)stated->ints.items[1];
    return (Place){stated->items.items[0]->text.data, line, line ? column : 0};
}

typedef struct Page {
    char *out;
    size_t size, length;
} Page;

PRINTF_LIKE(2, 3) static void put(Page *page, const char *format, ...) {
    size_t room = page->length < page->size ? page->size - page->length : 0;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(room ? page->out + page->length : NULL, room, format, arguments);
    va_end(arguments);
    page->length += length > 0 ? (size_t)length : 0;
}

static Text line_of(Text source, uint32_t number) {
    const char *start = source.data, *end = source.data + source.length;
    for (uint32_t line = 1; start < end; line++) {
        const char *stop = memchr(start, '\n', (size_t)(end - start));
        stop = stop ? stop : end;
        if (line == number)
            return (Text){start, (size_t)(stop - start) - (stop > start && stop[-1] == '\r')};
        start = stop + (stop < end);
    }
    return (Text){0};
}

static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

/* Shows a window of a long line, and keeps its tabs so that the caret lines up. */
static void put_excerpt(Page *page, Text line, uint32_t column) {
    enum { BEFORE = 100, AFTER = 60 };
    size_t caret = column && column <= line.length + 1 ? column - 1 : 0;
    size_t first = caret > BEFORE ? caret - BEFORE : 0;
    size_t end = first + BEFORE + AFTER < line.length ? first + BEFORE + AFTER : line.length;
    while (first < caret && continues_character(line.data[first]))
        first++;
    while (end > caret && end < line.length && continues_character(line.data[end]))
        end--;
    put(page, "%s", first ? "..." : "");
    for (size_t i = first; i < end; i++)
        put(page, "%c", (uint8_t)line.data[i] < ' ' && line.data[i] != '\t' ? '?' : line.data[i]);
    put(page, "%s\n%s", end < line.length ? "..." : "", first ? "   " : "");
    for (size_t i = first; i < caret; i++)
        if (!continues_character(line.data[i]))
            put(page, "%c", line.data[i] == '\t' ? '\t' : ' ');
    put(page, "^\n");
}

static void put_heading(Page *page, Place place, const char *severity, const char *message) {
    if (place.line)
        put(page, "%s:%" PRIu32 ":%" PRIu32 ": ", place.file, place.line, place.column);
    else if (place.column)
        put(page, "%s: byte %" PRIu32 ": ", place.file, place.column);
    else if (place.file)
        put(page, "%s: ", place.file);
    put(page, "%s: %s\n", severity, message);
}

static void put_entry(Page *page, const Context *context, const Diagnostic *entry,
                      const char *severity) {
    Location at = entry->location;
    put_heading(page, place_of(context, at), severity, entry->message);
    Text line = at.line && context->source.length ? line_of(context->source, at.line) : (Text){0};
    if (!line.data)
        return;
    if (states_a_place(at))
        put_heading(page, (Place){context->source_name, at.line, at.column}, "note",
                    "the op is here");
    put_excerpt(page, line, at.column);
}

size_t render_diagnostic(const Context *context, const Diagnostic *diagnostic, char *out,
                         size_t size) {
    Page page = {out, size, 0};
    put_entry(&page, context, diagnostic, diagnostic->status == STATUS_OK ? "warning" : "error");
    for (const Diagnostic *note = diagnostic->note; note; note = note->note)
        put_entry(&page, context, note, "note");
    return page.length;
}
