/* Takes back what a session holds: :reset, :del and :edit. */
#include "api/cli/files.h"
#include "api/cli/repl/commands.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void release_contents(Session *session) {
    for (size_t i = 0; i < session->variable_names.count; i++)
        forget(map_get(&session->variables, session->variable_names.items[i]));
    for (size_t i = 0; i < session->steps.count; i++)
        kiln_value_release(&session->steps.items[i]->value);
    for (size_t i = 0; i < session->all_definitions.count; i++)
        kiln_value_release(&session->all_definitions.items[i]->storage);
}

/* Its code goes too, since declarations would still bind to it. */
static void drop_definition(Session *session, const char *name) {
    for (size_t i = 0; i < session->all_definitions.count; i++) {
        Definition *definition = session->all_definitions.items[i];
        if (definition->name == name && definition->module)
            kiln_error_free(kiln_unload(definition->module));
    }
    map_put(&session->definitions, name, NULL);
    Strings *names = &session->definition_names;
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i] != name)
            names->items[kept++] = names->items[i];
    names->count = kept;
}

kiln_error *reset_session(Session *session, Passage arguments) {
    Parser tokens = tokens_of(session, arguments);
    CHECK(expect_end(session, arguments, &tokens));
    while (session->definition_names.count)
        drop_definition(session,
                        session->definition_names.items[session->definition_names.count - 1]);
    release_contents(session);
    session->all_definitions.count = session->steps.count = session->watched.count = 0;
    session->refused_edit = (Text){0};
    session->random = FIRST_RANDOM;
    puts("the session is empty");
    return NULL;
}

/* A definition that stays, and uses the symbol of one that is to go; or NULL. */
static const Definition *find_user(const Session *session, const Map *doomed, const char *name) {
    for (size_t i = 0; name[0] == '@' && i < session->definition_names.count; i++) {
        const Definition *user = find_definition(session, session->definition_names.items[i]);
        for (size_t m = 0; !map_get(doomed, user->name) && m < user->mentions.count; m++)
            if (user->mentions.items[m].name == name)
                return user;
    }
    return NULL;
}

static kiln_error *take_name(Session *session, Passage passage, Parser *tokens, const char **out) {
    if (next_kind(tokens) != TOKEN_VALUE) {
        Definition *definition;
        CHECK(take_definition(session, passage, tokens, &definition));
        *out = definition->name;
        return NULL;
    }
    Datum datum;
    *out = intern(session->context, next_text(tokens));
    return take_datum(session, passage, tokens, &datum);
}

/* All of them, or none. */
kiln_error *delete_names(Session *session, Passage arguments) {
    Parser tokens = tokens_of(session, arguments);
    Strings names = {0};
    Map doomed = {.arena = session->scratch}; /* names, to where they were typed */
    do {
        const char *name = NULL, *at = next_text(&tokens).data;
        CHECK(take_name(session, arguments, &tokens, &name));
        if (!map_get(&doomed, name))
            PUSH(session->scratch, &names, name);
        map_put(&doomed, name, at);
    } while (consume(&tokens, ",") || next_kind(&tokens) != TOKEN_END);
    for (size_t i = 0; i < names.count; i++) {
        const Definition *user = find_user(session, &doomed, names.items[i]);
        if (user)
            return refuse_at(session, arguments, map_get(&doomed, names.items[i]),
                             "'%s' is used by '%s'; name both to delete them", names.items[i],
                             user->name);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] == '%')
            forget(find_variable(session, text_of(names.items[i])));
        else
            drop_definition(session, names.items[i]);
        printf("deleted %s\n", names.items[i]);
    }
    return NULL;
}

/* The shell reads the variable, which may hold options. The path is an argument, and so stays text.
 */
static kiln_error *run_editor(const char *path) {
    const char *words[] = {"sh", "-c", "eval \"${VISUAL:-${EDITOR:-vi}}\" '\"$1\"'",
                           "sh", path, NULL};
    pid_t child;
    int status = 0;
    (void)fflush(stdout);
    if (posix_spawn(&child, "/bin/sh", NULL, NULL, (char *const *)words, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
        return bad_value("the editor failed, so nothing has changed; $VISUAL or $EDITOR names it");
    return NULL;
}

static void write_line(FILE *out, const void *data) {
    const Text *text = data;
    (void)fprintf(out, "%.*s%s", TEXT_ARG(*text), text->length ? "\n" : "");
}

static kiln_error *edit_in_file(Session *session, const char *path, Text *text) {
    CHECK(write_whole_file(path, write_line, text));
    CHECK(run_editor(path));
    Input input;
    CHECK(read_input(path, MAX_TEXT_BYTES, &input));
    *text = (Text){arena_string(session->arena, input.text), input.text.length};
    free_input(&input);
    return NULL;
}

static kiln_error *edit_text(Session *session, Text *text) {
    const char *folder = getenv("TMPDIR");
    char *path = (char *)arena_printf(session->scratch, "%s/kiln-XXXXXX.mlir",
                                      folder && *folder ? folder : "/tmp");
    int file = mkstemps(path, strlen(".mlir"));
    if (file < 0)
        return system_error(NULL, "write", path);
    close(file);
    kiln_error *error = edit_in_file(session, path, text);
    unlink(path);
    return error;
}

kiln_error *edit_definition(Session *session, Passage arguments) {
    Text before = session->refused_edit.data ? session->refused_edit : text_of("");
    if (arguments.text.length) {
        Parser tokens = tokens_of(session, arguments);
        Definition *definition;
        CHECK(take_definition(session, arguments, &tokens, &definition));
        CHECK(expect_end(session, arguments, &tokens));
        before = definition->passage.written;
    }
    Text text = before;
    CHECK(edit_text(session, &text));
    Passage edited = rest_of((Passage){text, text, {"<edit>", 1, 1}, true}, text.data);
    if (!edited.text.length || (arguments.text.length && text_equal(edited.text, before))) {
        puts("nothing has changed");
        return NULL;
    }
    session->may_go_on = false;
    kiln_error *error = add_definitions(session, edited, false);
    session->refused_edit = error ? edited.text : (Text){0};
    return error;
}
