/* Takes definitions from files, and again when they change. */
#include "api/cli/analysis.h"
#include "api/cli/files.h"
#include "api/cli/repl/session.h"
#include "dialects/core/bytecode/bytecode.h"
#include "dialects/core/verify/verifier.h"

void settle(Session *session, kiln_error *error) {
    if (error)
        report(&session->listing, error);
    session->has_failed |= error != NULL;
    kiln_error_free(error);
    session->listing = (Listing){.name = LISTING};
    arena_free(session->scratch);
    (void)fflush(stdout);
}

static Status print_module(Op *module, void *text) {
    TRY(verify(module));
    print_ir(text, module, (PrintOptions){0});
    return STATUS_OK;
}

/* A session's definitions are text, so bytecode is printed. */
static kiln_error *keep_text(Session *session, const Input *input, Buffer *out) {
    if (is_bytecode(input->text))
        return with_module(&session->host.settings, input->name, input->text, print_module, out);
    buffer_append(out, input->text);
    return NULL;
}

kiln_error *load_file(Session *session, const char *path) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (is_value_path(path))
        return bad_value("'%s' holds an array; try :read %%a %s", path, path);
    Input input;
    CHECK(read_input(path, MAX_TEXT_BYTES, &input));
    Buffer buffer = {.arena = session->arena};
    kiln_error *error = keep_text(session, &input, &buffer);
    const char *name = arena_string(session->arena, text_of(input.name));
    free_input(&input);
    CHECK(error);
    Text kept = buffer_text(&buffer);
    size_t skipped = starts_with(kept.data, byte_order_mark) ? strlen(byte_order_mark) : 0;
    Text text = {kept.data + skipped, kept.length - skipped};
    Passage whole = {text, text, {name, 1, 1}, true};
    session->may_go_on = false;
    return add_definitions(session, whole, true);
}

kiln_error *load_and_watch(Session *session, const char *path) {
    WatchedFile file = {.path = intern(session->context, text_of(path))};
    if (stat(path, &file.loaded) != 0)
        return system_error(NULL, "read", path);
    size_t i = 0;
    while (i < session->watched.count && session->watched.items[i].path != file.path)
        i++;
    if (i == session->watched.count)
        PUSH(session->arena, &session->watched, file);
    session->watched.items[i] = file;
    return load_file(session, path);
}

/* An editor that is saving may leave it absent or empty for a moment. */
static bool has_changed(const WatchedFile *file) {
    struct stat now;
    const struct stat *then = &file->loaded;
    return stat(file->path, &now) == 0 && now.st_size > 0 &&
           (now.st_ino != then->st_ino || now.st_size != then->st_size ||
            memcmp(&now.st_mtim, &then->st_mtim, sizeof now.st_mtim) != 0);
}

bool has_changed_files(const Session *session) {
    for (size_t i = 0; i < session->watched.count; i++)
        if (has_changed(&session->watched.items[i]))
            return true;
    return false;
}

void reload_changed_files(Session *session) {
    for (size_t i = 0; i < session->watched.count; i++)
        if (has_changed(&session->watched.items[i]))
            settle(session, load_and_watch(session, session->watched.items[i].path));
}
