#include "api/cli/repl/editor.h"

#include "api/cli/repl/complete.h"
#include "api/cli/values/cursor.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { HISTORY_LINES = 1000, WATCH_MILLISECONDS = 200 };

/* A signal handler has no other way to them. */
static kiln_context *_Atomic cancellable;
static atomic_bool is_interrupted;

static void interrupt(UNUSED int signal) {
    is_interrupted = true;
    kiln_context_cancel(cancellable); // NOLINT(bugprone-signal-handler): it is made for this
}

static Editor *editor_of(EditLine *line) {
    void *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *prompt_of(EditLine *line) { return (char *)editor_of(line)->prompt; }

/* False at Ctrl-C. Watched files are loaded while nothing is typed. */
static bool wait_for_key(Editor *editor) {
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!is_interrupted && poll(&keyboard, 1, WATCH_MILLISECONDS) <= 0) {
        if (!has_changed_files(editor->session))
            continue;
        printf(ERASE_LINE);
        reload_changed_files(editor->session);
        el_set(editor->line, EL_REFRESH);
    }
    return !is_interrupted;
}

static int read_character(EditLine *line, wchar_t *out) {
    for (mbstate_t state = {0};;) {
        char byte;
        *out = L'\0';
        if (!wait_for_key(editor_of(line)))
            return -1;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            return 0;
        size_t length = mbrtowc(out, &byte, 1, &state);
        if (length <= 1)
            return 1;
        if (length == (size_t)-1)
            state = (mbstate_t){0};
    }
}

static void print_in_columns(Strings words) {
    size_t width = 0;
    for (size_t i = 0; i < words.count; i++)
        width = (size_t)max_i64((int64_t)width, (int64_t)strlen(words.items[i]) + 2);
    size_t columns = (size_t)max_i64(terminal_width() / (int64_t)width, 1);
    size_t rows = (words.count + columns - 1) / columns;
    for (size_t row = 0; row < rows; row++) {
        putchar('\n');
        for (size_t i = row; i < words.count; i += rows)
            printf("%-*s", i + rows < words.count ? (int)width : 0, words.items[i]);
    }
    putchar('\n');
}

/* Types what all the completions share; or, if that is nothing, lists them. */
static unsigned char on_tab(EditLine *line, UNUSED int key) {
    Session *session = editor_of(line)->session;
    const LineInfo *info = el_line(line);
    Text typed = {info->buffer, (size_t)(info->cursor - info->buffer)};
    Cursor cursor = cursor_over(typed);
    if (!skip_spaces(&cursor).length) /* pasted text is often indented with tabs */
        return el_insertstr(line, "  ") == 0 ? CC_REFRESH : CC_ERROR;
    Completions found = complete(session, typed);
    if (!found.words.count)
        return CC_ERROR;
    const char *first = found.words.items[0], *last = found.words.items[found.words.count - 1];
    size_t shared = found.typed;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    if (shared == found.typed && found.words.count > 1) {
        print_in_columns(found.words);
        el_set(line, EL_REFRESH);
        return CC_NORM;
    }
    bool takes_space = first == last && first[0] == ':';
    el_insertstr(line, arena_printf(session->scratch, "%.*s%s", (int)(shared - found.typed),
                                    first + found.typed, takes_space ? " " : ""));
    return CC_REFRESH;
}

/* The file has an entry on each line, as it was typed: libedit's own format would escape it. */
static void open_history(Editor *editor) {
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    const char *home = getenv("HOME");
    const char *path = arena_printf(editor->session->scratch, "%s/.kiln_history", home ? home : "");
    int descriptor = home ? open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (descriptor < 0 || !(editor->history_file = fdopen(descriptor, "a+")))
        return;
    rewind(editor->history_file);
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, editor->history_file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        history(editor->history, &event, H_ENTER, line);
    }
    free(line);
}

void remember(Editor *editor, const char *line) {
    HistEvent event;
    if (history(editor->history, &event, H_ENTER, line) <= 0 || !editor->history_file)
        return;
    (void)fprintf(editor->history_file, "%s\n", line);
    (void)fflush(editor->history_file);
}

kiln_error *open_editor(Editor *editor, Session *session) {
    (void)setlocale(LC_CTYPE, "");
    *editor = (Editor){.session = session,
                       .line = el_init("kiln", stdin, stdout, stderr),
                       .history = history_init()};
    if (!editor->line || !editor->history)
        return out_of_memory();
    open_history(editor);
    EditLine *line = editor->line;
    el_set(line, EL_CLIENTDATA, editor);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_SIGNAL, 1);
    el_set(line, EL_PROMPT, prompt_of);
    el_set(line, EL_GETCFN, read_character);
    el_set(line, EL_HIST, history, editor->history);
    el_set(line, EL_ADDFN, "complete", "Complete a name", on_tab);
    static const char *const keys[][2] = {{"^I", "complete"},
                                          {"^R", "em-inc-search-prev"},
                                          {"^W", "ed-delete-prev-word"},
                                          {"\\e[3~", "ed-delete-next-char"},
                                          {"\\e[1;5C", "em-next-word"},
                                          {"\\e[1;5D", "ed-prev-word"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        el_set(line, EL_BIND, keys[i][0], keys[i][1], NULL);
    el_source(line, NULL);
    cancellable = session->host.context;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    return NULL;
}

void close_editor(Editor *editor) {
    (void)signal(SIGINT, SIG_DFL);
    if (editor->history_file)
        (void)fclose(editor->history_file);
    if (editor->history)
        history_end(editor->history);
    if (editor->line)
        el_end(editor->line);
}

Keyed edit_line(Editor *editor, const char *prompt, Text *out) {
    int length;
    editor->prompt = prompt;
    is_interrupted = false;
    el_set(editor->line, EL_PREP_TERM, 1); /* or keys that come just after the prompt are echoed */
    const char *line = el_gets(editor->line, &length);
    if (!line || is_interrupted) {
        puts(is_interrupted ? "^C" : "");
        return is_interrupted ? KEYED_INTERRUPT : KEYED_END;
    }
    kiln_context_resume(editor->session->host.context);
    *out = (Text){line, strcspn(line, "\n")};
    return KEYED_LINE;
}
