/* Finds an op's example in examples.txt, whose first lines give its format. */
#include "api/cli/examples_text.h"
#include "api/cli/repl/commands.h"
#include "dialects/linalg/form.h"

static const char table[] = EXAMPLES_TEXT;

static const char *next_line(const char *line) { return strchr(line, '\n') + 1; }

/* Whether a line `= DIALECT OP...` names the op. */
static bool is_heading_of(Arena *arena, const char *line, const char *op) {
    const char *dot = strchr(op, '.');
    const char *words = arena_printf(arena, "%.*s ", (int)strcspn(line, "\n"), line);
    const char *dialect = arena_printf(arena, "= %.*s ", (int)(dot - op), op);
    return starts_with(words, dialect) &&
           strstr(words + strlen(dialect) - 1, arena_printf(arena, " %s ", dot + 1));
}

static Text entry_of(Arena *arena, const char *op) {
    const char *line = table;
    while (*line && !(*line == '=' && is_heading_of(arena, line, op)))
        line = next_line(line);
    while (*line == '=')
        line = next_line(line);
    Buffer entry = {.arena = arena};
    for (; *line && *line != '=' && *line != '\n'; line = next_line(line))
        for (const char *at = line, *end = next_line(line); at < end; at++)
            buffer_append(&entry, *at == '$' ? text_of(op) : (Text){at, 1});
    return buffer_text(&entry);
}

static bool mentions(const Session *session, Text text, Text name) {
    Parser tokens = tokens_of(session, (Passage){.text = text});
    while (next_kind(&tokens) != TOKEN_END && !text_equal(next_text(&tokens), name))
        take_token(&tokens);
    return next_kind(&tokens) != TOKEN_END;
}

/* Of one operand's map. Each loop has two steps, except that beside windows the batches and
 * channels have one, so that the result is short. */
static const char *type_for_map(Arena *arena, const Form *form, Text map) {
    Buffer type = {.arena = arena};
    buffer_puts(&type, "tensor<");
    for (const char *at = map.data; at < end_of(map); at += *at == '[' ? strlen("[hH]") : 1) {
        const char *window = strchr(form->maps, '[');
        bool is_long = !window;
        for (; window; window = strchr(window + 1, '['))
            is_long |= memchr(window + 1, *at, 2) != NULL;
        buffer_puts(&type, *at == '[' ? "3x" : is_long ? "2x" : "1x");
    }
    const char *element = form->body == BODY_QUANTIZED || form->function == FN_MAX_UNSIGNED ||
                                  form->function == FN_MIN_UNSIGNED
                              ? "i32"
                              : "f32";
    bool is_zero_point = !map.length && form->body == BODY_QUANTIZED;
    return is_zero_point ? element : arena_printf(arena, "%s%s>", buffer_text(&type).data, element);
}

static const char *example_from_maps(Arena *arena, const OpInfo *info) {
    const Form *form = form_of(info);
    Buffer text = {.arena = arena}, names = {.arena = arena}, types = {.arena = arena};
    const char *map = form->maps;
    for (int i = 0; strchr(map, ','); i++, map = strchr(map, ',') + 1) {
        const char *type = type_for_map(arena, form, (Text){map, strcspn(map, ",")});
        buffer_printf(&text, "%%in%d = random : %s\n", i, type);
        buffer_printf(&names, "%s%%in%d", i ? ", " : "", i);
        buffer_printf(&types, "%s%s", i ? ", " : "", type);
    }
    const char *type = type_for_map(arena, form, text_of(map));
    buffer_printf(&text, "%%init = random : %s\n%s ins(%s : %s)\n  outs(%%init : %s) -> %s\n", type,
                  info->name, buffer_text(&names).data, buffer_text(&types).data, type, type);
    return buffer_text(&text).data;
}

const char *example_of(const Session *session, const OpInfo *info) {
    Text entry = entry_of(session->scratch, info->name);
    if (!entry.length) {
        bool is_spelt = starts_with(info->name, "linalg.") && info->def->data &&
                        form_of(info)->family == FAMILY_SPELT;
        return is_spelt ? example_from_maps(session->scratch, info) : NULL;
    }
    Buffer example = {.arena = session->scratch};
    for (const char *line = table; *line != '\n'; line = next_line(line)) {
        const char *name = strpbrk(line, "%@");
        if (*line != '/' && mentions(session, entry, (Text){name, strcspn(name, " (")}))
            buffer_append(&example, (Text){line, (size_t)(next_line(line) - line)});
    }
    buffer_append(&example, entry);
    return buffer_text(&example).data;
}
