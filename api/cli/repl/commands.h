/* The inputs that start with a colon. */
#pragma once

#include "api/cli/repl/session.h"

/* What Tab offers for a command's arguments, besides the names that have a sigil. */
typedef enum Offer { OFFER_OPS, OFFER_FILES, OFFER_STAGES } Offer;

typedef struct ColonCommand {
    const char *name, *arguments, *summary;
    kiln_error *(*run)(Session *session, Passage arguments);
    Offer offer;
} ColonCommand;

/* Ends with a NULL name. */
extern const ColonCommand colon_commands[];

/* The one that the text's first word names, or is the only one to begin with; or NULL. */
const ColonCommand *find_command(Text text);
MUST_USE kiln_error *run_command_line(Session *session, Passage passage);
/* A definition or a value; with no name, all of them in brief. */
MUST_USE kiln_error *list_named(Session *session, Passage arguments);
/* An error unless the tokens are at their end. */
MUST_USE kiln_error *expect_end(Session *session, Passage passage, const Parser *tokens);

/* help.c */
MUST_USE kiln_error *show_help(Session *session, Passage topic);
/* Of the ops that users may write. */
Strings op_names(const Session *session);

/* examples.c: lines that can be typed as they are; NULL if the op has none. */
const char *example_of(const Session *session, const OpInfo *info);

/* revise.c */
MUST_USE kiln_error *reset_session(Session *session, Passage arguments);
MUST_USE kiln_error *delete_names(Session *session, Passage arguments);
MUST_USE kiln_error *edit_definition(Session *session, Passage arguments);
/* Frees the values and the globals' contents. */
void release_contents(Session *session);

/* inspect.c: each is of a function, or else of the last op that ran. */
MUST_USE kiln_error *show_ir(Session *session, Passage arguments);
MUST_USE kiln_error *show_assembly(Session *session, Passage arguments);
MUST_USE kiln_error *show_copies(Session *session, Passage arguments);
Strings stage_names(const Session *session);

/* save.c */
MUST_USE kiln_error *save_session(Session *session, const char *path);
