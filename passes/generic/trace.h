/* Tells a person what the patterns and passes of one compilation did, and did not. */
#pragma once

#include "dialects/core/edit/rewriter.h"

typedef struct TraceOptions {
    bool of_host_patterns, of_own_patterns, of_all_passes;
    const char *passes; /* NULL, or names with commas between: the IR is shown after those */
    void (*print)(void *user, const char *text, size_t length); /* NULL: no trace */
    void *user;
} TraceOptions;

/* Sets the context's trace. Without one, the other functions do nothing. */
void begin_trace(const Op *module, TraceOptions options);
/* Accounts for the patterns that never fired. It allocates nothing, so it needs no guard. */
void end_trace(Context *context);

/* A driver is about to apply `patterns` within `root`. */
void trace_driver(const Op *root, Patterns patterns);
/* It has come to `op`. */
void trace_visit(const Op *op);
void trace_attempt(const Rewriter *rw, const Op *op, Match match);
void trace_pass(const char *name, const Op *module);

/* Takes the next name off a list with commas between. */
bool next_name(const char **list, Text *out);
