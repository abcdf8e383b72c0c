#include "api/cli/repl/commands.h"

#include "api/cli/values/heat_map.h"

#include <ctype.h>
#include <stdlib.h>

kiln_error *expect_end(Session *session, Passage passage, const Parser *tokens) {
    if (next_kind(tokens) == TOKEN_END)
        return NULL;
    return refuse_at(session, passage, next_text(tokens).data, "expected nothing more");
}

/* All of the passage, so that a path needs no quotes. */
static kiln_error *read_path(Session *session, Passage passage, const char **out) {
    const char *path = unquoted(session, passage.text), *home = getenv("HOME");
    if (!*path || strcmp(path, "-") == 0)
        return refuse_at(session, passage, passage.text.data, "expected the name of a file");
    *out = home && starts_with(path, "~/") ? arena_printf(session->scratch, "%s%s", home, path + 1)
                                           : path;
    return NULL;
}

static kiln_error *load(Session *session, Passage arguments) {
    const char *path;
    CHECK(read_path(session, arguments, &path));
    return load_file(session, path);
}

static kiln_error *watch(Session *session, Passage arguments) {
    const char *path;
    CHECK(read_path(session, arguments, &path));
    return load_and_watch(session, path);
}

static kiln_error *save(Session *session, Passage arguments) {
    const char *path;
    CHECK(read_path(session, arguments, &path));
    return save_session(session, path);
}

/* `%name REST`, `%name = REST` or `%name : REST`. */
static kiln_error *read_target(Session *session, Passage arguments, Statement *out) {
    Parser tokens = tokens_of(session, arguments);
    Text name = next_text(&tokens);
    if (next_kind(&tokens) != TOKEN_VALUE)
        return refuse_at(session, arguments, name.data, "expected a name, such as '%%a'");
    take_token(&tokens);
    if (!consume(&tokens, "="))
        consume(&tokens, ":");
    *out = (Statement){.whole = arguments, .rest = rest_of(arguments, next_text(&tokens).data)};
    PUSH(session->arena, &out->names,
         (Variable){.name = intern(session->context, name), .count = 1});
    return NULL;
}

static kiln_error *make_at_random(Session *session, Passage arguments) {
    Statement statement;
    CHECK(read_target(session, arguments, &statement));
    Passage type = statement.rest;
    if (!type.text.length)
        return refuse_at(session, type, type.text.data, "expected a type, such as tensor<4x4xf32>");
    return run_value(session, &statement, make_value, "random", type);
}

static kiln_error *make_from_file(const char *path, const kiln_type *wanted, UNUSED Random *random,
                                  kiln_value *out) {
    return read_value_file(path, wanted, out);
}

static kiln_error *read_array(Session *session, Passage arguments) {
    Statement statement;
    const char *path;
    CHECK(read_target(session, arguments, &statement));
    Passage rest = statement.rest;
    const char *colon = memmem(rest.text.data, rest.text.length, " : ", 3),
               *end = end_of(rest.text);
    CHECK(read_path(session, part_of_passage(rest, rest.text.data, colon ? colon : end), &path));
    return run_value(session, &statement, make_from_file, path,
                     rest_of(rest, colon ? colon + 2 : end));
}

static kiln_error *write_array(Session *session, Passage arguments) {
    Parser tokens = tokens_of(session, arguments);
    Datum datum;
    const char *path;
    CHECK(take_datum(session, arguments, &tokens, &datum));
    CHECK(read_path(session, rest_of(arguments, next_text(&tokens).data), &path));
    CHECK(write_value_file(path, &datum.value));
    printf("wrote %s\n", path);
    return NULL;
}

static kiln_error *show(Session *session, Passage arguments) {
    Parser tokens = tokens_of(session, arguments);
    Datum datum;
    CHECK(take_datum(session, arguments, &tokens, &datum));
    CHECK(expect_end(session, arguments, &tokens));
    return blame(session, arguments, arguments.text.data, draw_heat_map(&datum.value));
}

static void list_everything(const Session *session) {
    for (size_t i = 0; i < session->definition_names.count; i++) {
        const Definition *definition = find_definition(session, session->definition_names.items[i]);
        if (!definition->type)
            continue;
        paint(stdout, CYAN, "%s", definition->name);
        paint(stdout, FAINT, " : %s", definition->type);
        putchar('\n');
    }
    for (size_t i = 0; i < session->variable_names.count; i++)
        show_variable(map_get(&session->variables, session->variable_names.items[i]), false);
}

kiln_error *list_named(Session *session, Passage arguments) {
    if (!arguments.text.length) {
        list_everything(session);
        return NULL;
    }
    Definition *definition = find_definition(session, intern(session->context, arguments.text));
    Parser tokens = tokens_of(session, arguments);
    if (next_kind(&tokens) == TOKEN_VALUE)
        return run_statement(session, arguments);
    CHECK(definition ? NULL : take_function(session, arguments, &tokens, &definition));
    Passage passage = definition->passage;
    printf("%*s%.*s\n", (int)passage.place.column - 1, "", TEXT_ARG(passage.written));
    return NULL;
}

static kiln_error *time_statement(Session *session, Passage arguments) {
    session->is_timing = true;
    kiln_error *error = run_statement(session, arguments);
    session->is_timing = false;
    return error;
}

static kiln_error *profile_statement(Session *session, Passage arguments) {
    session->host.settings.profile = true;
    kiln_error *error = time_statement(session, arguments);
    session->host.settings.profile = false;
    return error;
}

static kiln_error *quit(Session *session, UNUSED Passage arguments) {
    session->is_over = true;
    return NULL;
}

const ColonCommand colon_commands[] = {
    {":load", "FILE", "take a file's functions, globals and aliases", load, OFFER_FILES},
    {":watch", "FILE", "the same, and again whenever it is saved", watch, OFFER_FILES},
    {":save", "FILE", "write the session as a module for kiln run", save, OFFER_FILES},
    {":list", "[@f]", "list the functions and values, or print a definition", list_named,
     OFFER_OPS},
    {":edit", "[@f]", "edit a definition, or write new ones, in $EDITOR", edit_definition,
     OFFER_OPS},
    {":del", "NAME...", "forget values and definitions", delete_names, OFFER_OPS},
    {":reset", "", "forget everything", reset_session, OFFER_OPS},
    {":random", "%a TYPE", "make a value at random", make_at_random, OFFER_OPS},
    {":read", "%a FILE.npy", "read an array", read_array, OFFER_FILES},
    {":write", "%a FILE.npy", "write one", write_array, OFFER_FILES},
    {":show", "%a", "draw a matrix as a heat map", show, OFFER_OPS},
    {":time", "OP or CALL", "time it", time_statement, OFFER_OPS},
    {":profile", "OP or CALL", "show each kernel's share of its time", profile_statement,
     OFFER_OPS},
    {":ir", "STAGE [@f]", "the IR after a pass, or bufferized, lowered or llvm", show_ir,
     OFFER_STAGES},
    {":asm", "[@f]", "the machine code; with no @f, the last op's", show_assembly, OFFER_OPS},
    {":copies", "[@f]", "say why each copy of a tensor is made", show_copies, OFFER_OPS},
    {":help", "[OP or DIALECT]", "this list, an op's syntax and example, or a dialect's ops",
     show_help, OFFER_OPS},
    {":quit", "", "leave, as Ctrl-D does", quit, OFFER_OPS},
    {0},
};

static Text first_word(Text text) {
    size_t length = text.length > 0;
    while (length < text.length && isalpha((unsigned char)text.data[length]))
        length++;
    return (Text){text.data, length};
}

const ColonCommand *find_command(Text text) {
    Text word = first_word(text);
    const ColonCommand *found = NULL;
    for (const ColonCommand *command = colon_commands; command->name; command++) {
        if (strncmp(command->name, word.data, word.length) != 0)
            continue;
        if (found)
            return NULL;
        found = command;
    }
    return found;
}

kiln_error *run_command_line(Session *session, Passage passage) {
    Text word = first_word(passage.text);
    const ColonCommand *found = find_command(passage.text);
    if (found)
        return found->run(session, rest_of(passage, end_of(word)));
    Suggestion near = {.wanted = word};
    for (const ColonCommand *command = colon_commands; command->name; command++)
        suggest(&near, text_of(command->name));
    return refuse_at(session, passage, word.data, "unknown command '%.*s'%s", TEXT_ARG(word),
                     near.best.data ? hint_text(session->context, "", &near)
                                    : "; :help lists them");
}
