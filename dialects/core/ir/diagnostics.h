/* Places in the user's text, and the errors and warnings that point at them. */
#pragma once

#include "dialects/core/support/base.h"

typedef struct Location {
    uint32_t line, column; /* in the context's source, from 1; 0 where there is no text */
    const Attr *stated;    /* the op's own loc(...), or NULL */
} Location;

/* A location as the user reads it. */
typedef struct Place {
    const char *file;
    uint32_t line, column;
} Place;

typedef struct Diagnostic {
    Status status; /* STATUS_OK in a warning */
    Location location;
    const char *message;
    struct Diagnostic *note; /* the next one attached */
} Diagnostic;

/* The first error is the one kept: later ones are its consequences. */
typedef struct Diagnostics {
    Diagnostic error;
    void (*warn)(void *user, Context *context, const Diagnostic *warning);
    void *user;
    size_t warning_count;
} Diagnostics;

PRINTF_LIKE(4, 5)
Status error_at(Context *context, Status status, Location location, const char *format, ...);
PRINTF_LIKE(4, 0)
Status verror_at(Context *context, Status status, Location location, const char *format,
                 va_list arguments);
/* STATUS_INVALID and STATUS_UNSUPPORTED, with the op's quoted name before the message. */
PRINTF_LIKE(2, 3) Status op_error(const Op *op, const char *format, ...);
PRINTF_LIKE(2, 3) Status op_unsupported(const Op *op, const char *format, ...);
/* Attaches a note to the error, and returns the error's status. */
PRINTF_LIKE(3, 4) Status note_at(Context *context, Location location, const char *format, ...);
PRINTF_LIKE(3, 4) void warning_at(Context *context, Location location, const char *format, ...);
void clear_error(Context *context);

/* The file, line and column of the op's loc(...) where it has them, else those in the text. */
Place place_of(const Context *context, Location location);

/* Writes "file:line:col: error: message", the line with a caret, and the notes. Works as snprintf
 * does and allocates nothing, so it can report a lack of memory. */
size_t render_diagnostic(const Context *context, const Diagnostic *diagnostic, char *out,
                         size_t size);
