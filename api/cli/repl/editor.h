/* Reads lines from a terminal, with editing, history and completion, and makes Ctrl-C cancel. */
#pragma once

#include "api/cli/repl/session.h"

#include <histedit.h>

typedef struct Editor {
    Session *session;
    EditLine *line;
    History *history;
    FILE *history_file; /* or NULL */
    const char *prompt;
} Editor;

typedef enum Keyed { KEYED_LINE, KEYED_INTERRUPT, KEYED_END } Keyed;

MUST_USE kiln_error *open_editor(Editor *editor, Session *session);
void close_editor(Editor *editor);
/* `*out` has no newline, and lasts until the next call. */
Keyed edit_line(Editor *editor, const char *prompt, Text *out);
/* Adds one line to the history. */
void remember(Editor *editor, const char *line);
