/* kiln repl: joins lines into whole inputs, and runs each. */
#include "api/cli/repl/commands.h"
#include "api/cli/repl/editor.h"
#include "api/cli/values/cursor.h"
#include "dialects/registry.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Repl {
    Session session;
    Strings files;
    Editor editor; /* is open only on a terminal */
    char *line;    /* for getline */
    size_t line_room;
    uint32_t line_count;

    /* The input so far. */
    Buffer text;
    size_t length; /* to the end of its last token */
    uint32_t first_line;
    int braces, other_brackets; /* that are open */
} Repl;

static bool is_interactive(const Repl *repl) { return repl->editor.line; }

static void drop_input(Repl *repl) {
    repl->text.length = repl->length = 0;
    repl->braces = repl->other_brackets = 0;
}

/* With one space for any gap between tokens, so that the Up key brings all of it back. */
static const char *on_one_line(const Session *session, Passage input) {
    Buffer line = {.arena = session->scratch};
    const char *end = input.text.data;
    for (Parser tokens = tokens_of(session, input); next_kind(&tokens) != TOKEN_END;
         take_token(&tokens)) {
        buffer_puts(&line, next_text(&tokens).data == end ? "" : " ");
        buffer_append(&line, next_text(&tokens));
        end = end_of(next_text(&tokens));
    }
    return buffer_text(&line).data;
}

static kiln_error *evaluate(Repl *repl, Passage input) {
    Session *session = &repl->session;
    Parser tokens = tokens_of(session, input);
    if (repl->braces < 0)
        return refuse_at(session, input, memrchr(input.text.data, '}', input.text.length),
                         "this '}' closes nothing");
    if (next_is(&tokens, ":"))
        return run_command_line(session, input);
    if (text_is(input.text, "help") || text_is(input.text, "quit") || text_is(input.text, "exit"))
        return refuse_at(session, input, input.text.data, "commands start with a colon: try %s",
                         input.text.data[0] == 'h' ? ":help" : ":quit");
    if (next_kind(&tokens) == TOKEN_SYMBOL && text_equal(next_text(&tokens), input.text))
        return list_named(session, input);
    return starts_definition(&tokens) ? add_definitions(session, input, false)
                                      : run_statement(session, input);
}

/* Leaves the input as it is if it may go on, and more of it might mend it. */
static void run_input(Repl *repl, bool may_go_on) {
    Session *session = &repl->session;
    if (!repl->length) {
        drop_input(repl);
        return;
    }
    reload_changed_files(session);
    Text text = {arena_string(session->arena, buffer_text(&repl->text)), repl->length};
    Passage input =
        rest_of((Passage){text, text, {"<stdin>", repl->first_line, 1}, true}, text.data);
    session->may_go_on = may_go_on;
    session->wants_more = false;
    kiln_error *error = evaluate(repl, input);
    if (error && session->wants_more && session->may_go_on) {
        kiln_error_free(error);
        return;
    }
    if (is_interactive(repl) && memchr(text.data, '\n', text.length))
        remember(&repl->editor, on_one_line(session, input));
    if (is_interactive(repl) && kiln_error_code(error) == KILN_CANCELLED)
        putchar('\n'); /* after the terminal's ^C */
    settle(session, with_place(session, input, error));
    drop_input(repl);
}

/* Whether the line gives up on the input so far. Within braces, only a command does. */
static bool starts_afresh(Repl *repl, Text line) {
    Cursor cursor = cursor_over(line);
    Text rest = skip_spaces(&cursor);
    if (rest.length > 2 && find_command(rest))
        return true;
    if (repl->braces > 0 || (repl->other_brackets > 0 && rest.length && rest.data != line.data))
        return false;
    Parser tokens = tokens_of(&repl->session, (Passage){.text = rest});
    if (!rest.length || take_names(&repl->session, &tokens).count)
        return true;
    Text first = next_text(&tokens);
    if (repl->text.data[repl->length - 1] == '=')
        return false;
    if (next_kind(&tokens) == TOKEN_KEYWORD)
        return starts_definition(&tokens) || memchr(first.data, '.', first.length);
    return next_kind(&tokens) == TOKEN_SYMBOL
               ? precedes(&tokens, "(")
               : starts_definition(&tokens) && precedes(&tokens, "=");
}

static void add_line(Repl *repl, Text line) {
    repl->first_line = repl->text.length ? repl->first_line : repl->line_count;
    Parser tokens = tokens_of(&repl->session, (Passage){.text = line});
    Cursor cursor = cursor_over(line);
    const ColonCommand *command = repl->length ? NULL : find_command(skip_spaces(&cursor));
    if (command && command->offer == OFFER_FILES) { /* a path is not made of tokens */
        repl->length = line.length;
        tokens = tokens_of(&repl->session, (Passage){0});
    }
    for (; next_kind(&tokens) != TOKEN_END; take_token(&tokens)) {
        Text token = next_text(&tokens);
        *(strchr("{}#", token.data[0]) ? &repl->braces : &repl->other_brackets) +=
            nesting_of(&tokens);
        repl->length = repl->text.length + (size_t)(end_of(token) - line.data);
    }
    buffer_append(&repl->text, line);
    buffer_putc(&repl->text, '\n');
}

static void take_line(Repl *repl, Text line) {
    repl->line_count++;
    line.length -= line.length && end_of(line)[-1] == '\r';
    Cursor cursor = cursor_over(line);
    if (is_interactive(repl) && skip_spaces(&cursor).length)
        remember(&repl->editor, arena_string(repl->session.scratch, line));
    if (repl->length && starts_afresh(repl, line))
        run_input(repl, false);
    add_line(repl, line);
    bool has_closed_body = repl->length && repl->text.data[repl->length - 1] == '}';
    if (repl->braces < 0 || (!repl->braces && (repl->other_brackets <= 0 || has_closed_body)))
        run_input(repl, true);
}

static Keyed next_line(Repl *repl, Text *out) {
    if (is_interactive(repl))
        return edit_line(&repl->editor, repl->length ? "  ... " : "kiln> ", out);
    ssize_t length = getline(&repl->line, &repl->line_room, stdin);
    if (length <= 0)
        return KEYED_END;
    *out = (Text){repl->line, (size_t)length - (repl->line[length - 1] == '\n')};
    return KEYED_LINE;
}

static Status converse(void *data) {
    Repl *repl = data;
    Session *session = &repl->session;
    kiln_error *error = start_host(&session->host);
    session->context->registry = session->host.settings.registry; /* with the plugins' ops */
    if (!error && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        error = open_editor(&repl->editor, session);
    if ((session->is_over = error != NULL))
        settle(session, error);
    else if (is_interactive(repl))
        printf("kiln %s. Type an op to run it, or :help.\n", kiln_library_version());
    for (size_t i = 0; !session->is_over && i < repl->files.count; i++)
        settle(session, load_file(session, repl->files.items[i]));
    Text line;
    for (Keyed keyed; !session->is_over && (keyed = next_line(repl, &line)) != KEYED_END;)
        if (keyed == KEYED_LINE)
            take_line(repl, line);
        else
            drop_input(repl);
    run_input(repl, false);
    return STATUS_OK;
}

/* Not of the function that the REPL wrote around an op. */
static void warn(void *user, const kiln_error *warning) {
    const Session *session = user;
    Text line;
    if (strcmp(kiln_error_file(warning), LISTING) != 0 ||
        written_place(&session->listing, kiln_error_line(warning), 1, &line).file)
        report(&session->listing, warning);
}

static void close_repl(Repl *repl) {
    Session *session = &repl->session;
    close_editor(&repl->editor);
    stop_host(&session->host);
    release_contents(session);
    context_destroy(session->context);
    free(repl->line);
}

static int take_option(void *settings, int option, char **argv) {
    return take_common_option(&repl_command, option, argv, settings);
}

static int repl(Arena *arena, int argc, char **argv) {
    Repl repl = {.session = {.listing = {.name = LISTING}, .random = FIRST_RANDOM}};
    Session *session = &repl.session;
    session->host = (Host){
        .settings = default_settings(arena), .takes_output = true, .warn = warn, .user = session};
    int status = take_options(&repl_command, argc, argv, take_option, &session->host.settings);
    if (status != GO_ON)
        return status;
    repl.files = (Strings){(const char **)argv + optind, (size_t)(argc - optind), 0};
    if (!(session->context = context_create(NULL, built_in_registry(), LISTING, (Text){0})))
        return fail("out of memory");
    session->arena = repl.text.arena = session->context->arena;
    session->scratch = session->context->scratch;
    session->definitions.arena = session->variables.arena = session->arena;
    if (context_guard(session->context, converse, &repl) != STATUS_OK)
        status = fail("out of memory");
    else
        status = session->has_failed && !is_interactive(&repl) ? EXIT_BAD_INPUT : EXIT_OK;
    close_repl(&repl);
    return status;
}

static const struct option options[] = {ENGINE_OPTIONS, {0}};

const Command repl_command = {
    .name = "repl",
    .arguments = "[FILE]... [OPTION]...",
    .summary = "Runs ops and calls as they are typed, after loading the files.",
    .letters = COMMON_LETTERS,
    .options = options,
    .help = ENGINE_HELP,
    .examples = "  kiln repl\n"
                "  kiln repl model.mlir\n"
                "  echo '@blur(photo.npy, 3)' | kiln repl blur.mlir\n",
    .run = repl,
};
