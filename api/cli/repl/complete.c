#include "api/cli/repl/complete.h"

#include "api/cli/repl/commands.h"

#include <glob.h>
#include <stdlib.h>

static Text last_word(Text line, const char *breaks) {
    const char *start = end_of(line);
    while (start > line.data && !strchr(breaks, start[-1]))
        start--;
    return (Text){start, (size_t)(end_of(line) - start)};
}

static Strings file_names(const Session *session, Text word) {
    Strings names = {0};
    glob_t found = {0};
    if (glob(arena_printf(session->scratch, "%.*s*", TEXT_ARG(word)), GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            PUSH(session->scratch, &names,
                 arena_string(session->scratch, text_of(found.gl_pathv[i])));
    globfree(&found);
    return names;
}

static Strings command_names(const Session *session) {
    Strings names = {0};
    for (const ColonCommand *command = colon_commands; command->name; command++)
        PUSH(session->scratch, &names, command->name);
    return names;
}

/* Until a dot is typed, the dialects stand for their ops. */
static Strings op_or_dialect_names(const Session *session, Text word) {
    Strings names = op_names(session);
    for (size_t i = 0; !memchr(word.data, '.', word.length) && i < names.count; i++)
        names.items[i] = arena_string(session->scratch,
                                      (Text){names.items[i], strcspn(names.items[i], ".") + 1});
    return names;
}

/* After `ins(%a, %b :` the types of all; after `arith.addf %a, %b :` that of the first operand, or
 * of the array that is indexed; after `->` that of the last. NULL anywhere else. */
static const char *operand_types(const Session *session, Text line) {
    Parser tokens = tokens_of(session, (Passage){.text = line});
    Buffer listed = {.arena = session->scratch};
    const char *chosen = NULL, *last = NULL, *answer = NULL;
    for (int depth = 0; next_kind(&tokens) != TOKEN_END; take_token(&tokens)) {
        const Variable *variable =
            next_kind(&tokens) == TOKEN_VALUE ? find_variable(session, next_text(&tokens)) : NULL;
        depth += nesting_of(&tokens);
        if (variable) {
            last = variable->items[0].origin.type;
            chosen = chosen ? chosen : last;
            buffer_printf(&listed, "%s%s", listed.length ? ", " : "", last);
        } else if (next_is(&tokens, "(")) {
            listed.length = 0;
        } else if (next_is(&tokens, "=") && !depth) {
            chosen = NULL;
        } else if (next_is(&tokens, "[")) {
            chosen = last;
        }
        answer = next_is(&tokens, "->")   ? last
                 : !next_is(&tokens, ":") ? NULL
                 : depth && listed.length ? buffer_text(&listed).data
                                          : chosen;
    }
    return answer;
}

static Strings candidates(const Session *session, Text line, Text *word) {
    const ColonCommand *command = line.length && line.data[0] == ':' ? find_command(line) : NULL;
    Text spaced = last_word(line, " ");
    *word = last_word(line, " \t,()[]{}<>=:");
    if (spaced.data == line.data && line.length && line.data[0] == ':') {
        *word = spaced;
        return command_names(session);
    }
    if (word->length && word->data[0] == '%')
        return session->variable_names;
    if (word->length && strchr("@#!", word->data[0]))
        return session->definition_names;
    if (command && command->offer == OFFER_FILES)
        return file_names(session, *word = spaced);
    if (command && command->offer == OFFER_STAGES)
        return stage_names(session);
    const char *types = word->length ? NULL : operand_types(session, line);
    if (!types)
        return op_or_dialect_names(session, *word);
    Strings only = {0};
    PUSH(session->scratch, &only,
         arena_printf(session->scratch, "%s%s", spaced.length ? " " : "", types));
    return only;
}

static int alphabetically(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Completions complete(Session *session, Text line) {
    Text word;
    Strings all = candidates(session, line, &word), words = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.items[i];
        bool is_repeated = words.count && strcmp(words.items[words.count - 1], name) == 0;
        bool is_gone = name[0] == '%' && !find_variable(session, text_of(name));
        if (strncmp(name, word.data, word.length) == 0 && !is_repeated && !is_gone)
            PUSH(session->scratch, &words, name);
    }
    if (words.count)
        qsort((void *)words.items, words.count, sizeof *words.items, alphabetically);
    return (Completions){words, word.length};
}
