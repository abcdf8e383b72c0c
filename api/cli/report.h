/* Shows errors and warnings at their places in what the user wrote. */
#pragma once

#include "jit/runtime/error.h"

/* A part of a text that is compiled. */
typedef struct Passage {
    Text text;
    Text written; /* what the user wrote for it, line for line */
    Place place;  /* where that starts; with no file if kiln wrote it */
    bool is_cut;  /* from a string, whose line may go on past it */
} Passage;

/* A text that is its passages, with a newline after each. A passage that starts in a later column
 * than the first has spaces before it. */
typedef struct Listing {
    const char *name;
    LIST(Passage) passages;
} Listing;

void add_passage(Arena *arena, Listing *listing, Passage passage);
Text listing_text(Arena *arena, const Listing *listing);
/* Where the user wrote a line and column of the listing's text. `*written` gets that line. */
Place written_place(const Listing *listing, uint32_t line, uint32_t column, Text *written);

/* To standard error. `listing` may be NULL. */
void report(const Listing *listing, const kiln_error *error);
/* The same for a file that was compiled as it stands. */
void report_in_file(const char *name, Text text, const kiln_error *error);

/* "WHAT: " and the error's message, in place of the error, at `place`. NULL stays NULL. */
MUST_USE kiln_error *reword(kiln_error *error, Place place, const char *what);
