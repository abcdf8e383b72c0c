#include "jit/runtime/error.h"

#include "jit/runtime/memory.h"

#include <errno.h>
#include <stdio.h>

enum { SPARE_CAPACITY = 4096, HEADING_ROOM = 40, CALL_STACK_ROOM = 2048 };

kiln_error *out_of_memory(void) {
    static const kiln_error error = {.code = KILN_OUT_OF_MEMORY,
                                     .place = {.file = ""},
                                     .message = "out of memory",
                                     .report = "error: out of memory\n"};
    return (kiln_error *)&error;
}

static kiln_error *blank_error(const Heap *heap, size_t capacity) {
    kiln_error *error = heap_allocate(heap, sizeof *error + capacity, 1);
    if (error)
        *error = (kiln_error){.holders = 1, .heap = heap_copy(heap), .capacity = capacity};
    return error;
}

kiln_error *spare_error(const Heap *heap) { return blank_error(heap, SPARE_CAPACITY); }

/* Lays out the text as the file, the message and the report. Returns where the message goes. */
static char *begin_text(kiln_error *error, kiln_code code, Place place, size_t message_size) {
    char *file = (char *)(error + 1), *message = stpcpy(file, place.file) + 1;
    error->code = code;
    error->place = (Place){file, place.line, place.column};
    error->message = message;
    error->report = message + message_size;
    return message;
}

static void write_report(const kiln_error *error, char *out, size_t size) {
    Place at = error->place;
    const char *severity = error->code == KILN_OK ? "warning" : "error";
    if (at.line)
        snprintf(out, size, "%s:%" PRIu32 ":%" PRIu32 ": %s: %s\n", at.file, at.line, at.column,
                 severity, error->message);
    else if (at.column)
        snprintf(out, size, "%s: byte %" PRIu32 ": %s: %s\n", at.file, at.column, severity,
                 error->message);
    else
        snprintf(out, size, "%s%s%s: %s\n", at.file, *at.file ? ": " : "", severity,
                 error->message);
}

kiln_error *word_error(const Heap *heap, kiln_error *spare, kiln_code code, Place place,
                       const char *format, va_list arguments) {
    place.file = place.file ? place.file : "";
    va_list measured;
    va_copy(measured, arguments);
    size_t message_size = (size_t)max_i64(vsnprintf(NULL, 0, format, measured), 0) + 1;
    va_end(measured);
    size_t parts = strlen(place.file) + 1 + message_size, report_size = parts + HEADING_ROOM;
    size_t capacity = parts + report_size + (spare ? CALL_STACK_ROOM : 0);

    kiln_error *error = spare;
    if (spare && spare->capacity >= capacity && spare->holders == 1)
        spare->holders++;
    else if (!(error = blank_error(heap, capacity)))
        return out_of_memory();
    char *message = begin_text(error, code, place, message_size);
    *message = '\0';
    vsnprintf(message, message_size, format, arguments);
    write_report(error, message + message_size, report_size);
    return error;
}

kiln_error *make_error(const Heap *heap, kiln_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    kiln_error *error = word_error(heap, NULL, code, NOWHERE, format, arguments);
    va_end(arguments);
    return error;
}

kiln_error *make_error_at(const Heap *heap, kiln_code code, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    kiln_error *error = word_error(heap, NULL, code, place, format, arguments);
    va_end(arguments);
    return error;
}

kiln_error *system_error(const Heap *heap, const char *verb, const char *path) {
    char reason[128];
    kiln_code code = errno == ENOENT ? KILN_NOT_FOUND : KILN_SYSTEM_ERROR;
    return make_error(heap, code, "cannot %s '%s': %s", verb, path,
                      strerror_r(errno, reason, sizeof reason));
}

kiln_error *unreported_error(const Heap *heap, kiln_code code, Place place, const char *message,
                             size_t report_size) {
    place.file = place.file ? place.file : "";
    size_t message_size = strlen(message) + 1;
    kiln_error *error = blank_error(heap, strlen(place.file) + 1 + message_size + report_size);
    if (error)
        memcpy(begin_text(error, code, place, message_size), message, message_size);
    return error;
}

static bool ends_with(Text text, Text end) {
    return text.length >= end.length &&
           memcmp(text.data + text.length - end.length, end.data, end.length) == 0;
}

void add_notes(kiln_error *error, const char *notes) {
    static const char rest[] = "note: further callers are left out\n";
    Text report = text_of(error->report);
    if (!error->capacity || ends_with(report, text_of(notes)) || ends_with(report, text_of(rest)))
        return;
    char *end = (char *)report.data + report.length, *limit = (char *)(error + 1) + error->capacity;
    while (*notes && (size_t)(limit - end) >= sizeof rest) {
        size_t length = strcspn(notes, "\n") + 1;
        if ((size_t)(limit - end) < length + sizeof rest) {
            memcpy(end, rest, sizeof rest);
            return;
        }
        end = mempcpy(end, notes, length);
        *end = '\0';
        notes += length;
    }
}

void error_release(kiln_error *error) {
    if (error && error->capacity && --error->holders == 0)
        release_to(error->heap, error);
}
