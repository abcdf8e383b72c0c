/* The errors that reach the host. */
#pragma once

#include "dialects/core/ir/context.h"
#include "kiln/kiln.h"

#include <stdatomic.h>

struct kiln_error {
    kiln_code code;
    Place place;
    const char *message, *report;
    atomic_int holders;
    Heap heap;
    size_t capacity; /* of the text that follows; 0 in the one error that is never freed */
};

#define NOWHERE ((Place){0})

#define CHECK(call)                                                                                \
    do {                                                                                           \
        kiln_error *checked_ = (call);                                                             \
        if (checked_)                                                                              \
            return checked_;                                                                       \
    } while (0)

/* None of these returns NULL: with no memory, each gives out_of_memory(). */
MUST_USE kiln_error *out_of_memory(void);
PRINTF_LIKE(3, 4)
MUST_USE kiln_error *make_error(const Heap *heap, kiln_code code, const char *format, ...);
PRINTF_LIKE(4, 5)
MUST_USE kiln_error *make_error_at(const Heap *heap, kiln_code code, Place place,
                                   const char *format, ...);
/* "cannot VERB 'PATH': " and what errno says. */
MUST_USE kiln_error *system_error(const Heap *heap, const char *verb, const char *path);
MUST_USE kiln_error *diagnostic_error(const Heap *heap, const Context *context,
                                      const Diagnostic *diagnostic);

/* An error whose report the caller is to write, or NULL. */
kiln_error *unreported_error(const Heap *heap, kiln_code code, Place place, const char *message,
                             size_t report_size);
/* An error to be worded later, or NULL. Its creator holds it. */
kiln_error *spare_error(const Heap *heap);
/* Words the error in `spare`, without allocating, if it fits and nobody else holds that. */
PRINTF_LIKE(5, 0)
MUST_USE kiln_error *word_error(const Heap *heap, kiln_error *spare, kiln_code code, Place place,
                                const char *format, va_list arguments);

/* Adds whole lines to the report as far as it has room, unless it ends in them, as in a recursion.
 */
void add_notes(kiln_error *error, const char *notes);

void error_release(kiln_error *error);
