/* What a session remembers. An input is compiled with only the definitions and values that it
 * mentions, so its cost does not grow with the session. */
#pragma once

#include "api/cli/host.h"
#include "api/cli/values/arguments.h"
#include "dialects/core/text/reader.h"

#include <sys/stat.h>

/* The name under which listings are compiled. No message shows it. */
#define LISTING "<listing>"

typedef struct Definition Definition;
typedef struct Step Step;

/* A use of @name, #name or !name. An alias keeps the meaning that it had; a symbol takes its
 * latest.
 */
typedef struct Mention {
    Text token;
    const char *name;
    const Definition *then; /* what it meant when it was written, or NULL */
} Mention;

/* A function, global, alias or section of resources; or any other text that mentions them. */
struct Definition {
    const char *name; /* interned, with its sigil; or NULL */
    size_t serial;    /* rises in the order of writing */
    Passage passage;
    LIST(Mention) mentions;
    bool uses_resources;
    const Definition *resources;
    const char *type; /* of a function or global */
    bool is_function, has_body;
    kiln_value storage; /* the bytes of a mutable global, which every listing shares */
    kiln_module *module;
    uint64_t module_print; /* of the definitions that `module` was compiled from */
};

/* A result of a step, as it was used or named. */
typedef struct StepResult {
    const Step *step;
    size_t index;
    const char *type;
} StepResult;

typedef struct Datum {
    StepResult origin;
    kiln_value value; /* a vector is held as a tensor */
} Datum;

/* %name, or %name:count. With a count of 0 it is undefined. */
typedef struct Variable {
    const char *name; /* interned, with its sigil */
    size_t count;
    Datum *items;
} Variable;

typedef LIST(Variable) VariableList;

/* An op that ran, or a value that came from outside, for :save to write down. */
struct Step {
    Definition *op; /* with no names for its results; NULL for a value */
    kiln_value value;
    VariableList inputs, outputs; /* for their names and counts */
    LIST(StepResult) operands;
    Strings result_types;
};

typedef struct WatchedFile {
    const char *path;
    struct stat loaded;
} WatchedFile;

typedef struct Session {
    Host host;
    Context *context;       /* for its interned names and its arenas */
    Arena *arena, *scratch; /* the second is emptied after each input */
    Map definitions, variables;
    Strings definition_names, variable_names; /* in the order of first appearance */
    LIST(Definition *) all_definitions;       /* those that were replaced too */
    size_t serial;
    LIST(Step *) steps;
    LIST(WatchedFile) watched;
    Text refused_edit; /* what :edit last gave, if it had an error */
    Random random;
    Listing listing; /* what the lines of an error count in */
    bool is_timing;  /* the input in hand is timed, and nothing is kept of it */
    bool may_go_on;  /* more lines can be asked for */
    bool wants_more; /* the error in hand might go away with them */
    bool has_failed, is_over;
} Session;

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* passages.c */
static inline const char *end_of(Text text) { return text.data + text.length; }
/* The part between two of its bytes, with no blanks at either end. */
Passage part_of_passage(Passage whole, const char *start, const char *end);
static inline Passage rest_of(Passage whole, const char *start) {
    return part_of_passage(whole, start, end_of(whole.text));
}
Parser tokens_of(const Session *session, Passage passage);
static inline Text next_text(const Parser *tokens) { return tokens->lexer.token.text; }
/* Whether the token after the next has that spelling. */
bool precedes(const Parser *tokens, const char *spelling);
/* 1 if the next token opens a bracket other than `<`, -1 if it closes one, and otherwise 0. */
int nesting_of(const Parser *tokens);
/* Moves the error to `at`, a byte of the passage's text. NULL stays NULL. */
MUST_USE kiln_error *blame(Session *session, Passage passage, const char *at, kiln_error *error);
#define refuse_at(session, passage, at, ...) blame(session, passage, at, bad_value(__VA_ARGS__))
/* Blames the passage's start for an error that has no place in what the user wrote. */
MUST_USE kiln_error *with_place(Session *session, Passage passage, kiln_error *error);
/* The byte of the passage that an error in the session's listing points at; its end for a syntax
 * error past it; or NULL. */
const char *blamed_byte(const Session *session, Passage passage, const kiln_error *error);

/* definitions.c */
static inline Definition *find_definition(const Session *session, const char *name) {
    return map_get(&session->definitions, name);
}
/* Takes the next token, a symbol, and finds its function, which has a body. */
MUST_USE kiln_error *take_function(Session *session, Passage passage, Parser *tokens,
                                   Definition **out);
bool starts_definition(const Parser *tokens);
/* Takes the next token, a symbol or an alias, and finds its definition. */
MUST_USE kiln_error *take_definition(Session *session, Passage passage, Parser *tokens,
                                     Definition **out);
/* For text that defines nothing. */
Definition *note_mentions(Session *session, Passage passage);
/* All that the passage defines, or else none of it. */
MUST_USE kiln_error *add_definitions(Session *session, Passage passage, bool is_file);

/* listings.c */
typedef LIST(Definition *) Definitions;
/* The roots and all that they mention, in the order of writing. */
Definitions gather(const Session *session, Definitions roots, bool follows_symbols);
/* What kiln writes before and after a definition. Either may be NULL. */
typedef struct Surroundings {
    const char *head, *tail;
} Surroundings;
/* Makes them the session's listing. `frames`, which may be NULL, takes some of them to a
 * Surroundings. */
Text list_definitions(Session *session, Definitions definitions, const Map *frames);
/* The same for one root and what it mentions. */
Text list_in_frame(Session *session, Definition *root, Surroundings frame, bool follows_symbols);
/* Compiles the root, unless its module is up to date, and opens the function `entry`. */
MUST_USE kiln_error *open_definition(Session *session, Definition *root, Surroundings frame,
                                     const char *entry, Callable *out, Text *text);

/* variables.c */
/* NULL if it is undefined. */
Variable *find_variable(const Session *session, Text name);
/* The one that a misspelt name was meant to be, or NULL. */
Variable *nearest_variable(const Session *session, Text name);
/* Takes `%name` or `%name#1`. */
MUST_USE kiln_error *take_datum(Session *session, Passage passage, Parser *tokens, Datum *out);
/* Names the data, which it takes, and shows them. With no `names`, they are %_. */
void assign(Session *session, VariableList names, const Datum *data, size_t count,
            bool shows_contents);
void forget(Variable *variable);
void show_variable(const Variable *variable, bool shows_contents);

/* An input that gives values: `%a, %b:2 = rest`, or the rest alone. */
typedef struct Statement {
    Passage whole, rest;
    VariableList names;
} Statement;

/* statements.c */
MUST_USE kiln_error *run_statement(Session *session, Passage passage);
MUST_USE kiln_error *check_result_count(Session *session, const Statement *statement, size_t count);
/* Takes `%a, %b:2 =`, if the tokens start so. */
VariableList take_names(Session *session, Parser *tokens);
/* Calls, records the step and assigns its results; or times the call. */
MUST_USE kiln_error *perform(Session *session, const Statement *statement, Step *step,
                             Callable *callable, Text text, bool shows_contents);
typedef kiln_error *(*MakeValue)(const char *text, const kiln_type *wanted, Random *random,
                                 kiln_value *out);
/* `%name = text : type`, where the type may be empty. With no `make`, the text is a variable. */
MUST_USE kiln_error *run_value(Session *session, const Statement *statement, MakeValue make,
                               const char *text, Passage stated_type);
/* In scratch memory, without the quotes that may surround it. */
const char *unquoted(const Session *session, Text text);
/* Records a value from outside, and says where it came from. */
MUST_USE kiln_error *record_value(Session *session, const kiln_value *value, const char *type,
                                  StepResult *out);
/* An error unless a value of the datum's can stand for one of the type. */
MUST_USE kiln_error *check_datum(const Datum *datum, const kiln_type *type);

/* call.c */
MUST_USE kiln_error *run_call(Session *session, const Statement *statement);

/* op.c */
#define STEP_NAME "<op>"
MUST_USE kiln_error *run_op(Session *session, const Statement *statement);

/* frames.c: each gives the text of a function around the step's op. */
/* With no results, and no terminator. */
Surroundings frame_for_reading(Arena *arena, const Step *step);
/* `for_host` passes each vector as a tensor. */
Surroundings frame_for_calling(Arena *arena, const Step *step, const char *name, bool for_host);

/* loading.c */
MUST_USE kiln_error *load_file(Session *session, const char *path);
MUST_USE kiln_error *load_and_watch(Session *session, const char *path);
bool has_changed_files(const Session *session);
void reload_changed_files(Session *session);
/* Reports and frees an error, if there is one. */
void settle(Session *session, kiln_error *error);
