/* Inputs that give values. */
#include "api/cli/analysis.h"
#include "api/cli/repl/session.h"
#include "api/cli/timing.h"
#include "api/cli/values/cursor.h"
#include "dialects/core/ir/symbols.h"
#include "engine/load/host_types.h"
#include "jit/runtime/signature.h"

#include <ctype.h>

kiln_error *check_result_count(Session *session, const Statement *statement, size_t count) {
    size_t named = 0;
    for (size_t i = 0; i < statement->names.count; i++)
        named += statement->names.items[i].count;
    if (!named || named == count)
        return NULL;
    return refuse_at(session, statement->whole, statement->whole.text.data,
                     "there %s %zu result%s, but %zu %s named", count == 1 ? "is" : "are", count,
                     count == 1 ? "" : "s", named, named == 1 ? "is" : "are");
}

kiln_error *perform(Session *session, const Statement *statement, Step *step, Callable *callable,
                    Text text, bool shows_contents) {
    Host *host = &session->host;
    if (host->settings.profile) {
        int64_t calls;
        CHECK(profile_calls(host, callable, 0.5, &calls));
        print_profile(host, calls, &session->listing);
        return NULL;
    }
    if (session->is_timing) {
        Timing timing;
        CHECK(time_calls(host, callable, text, NULL, 0.5, &timing));
        print_timing(&timing);
        return NULL;
    }
    kiln_error *error = invoke(host, callable);
    if (host->is_within_line)
        putchar('\n');
    host->is_within_line = false;
    CHECK(error);
    step->outputs = statement->names;
    PUSH(session->arena, &session->steps, step);
    size_t count = step->result_types.count;
    Datum *data = NEW_ARRAY(session->scratch, Datum, count);
    for (size_t i = 0; i < count; i++)
        data[i] =
            (Datum){{step, i, step->result_types.items[i]}, share_value(&callable->results[i])};
    assign(session, statement->names, data, count, shows_contents);
    return NULL;
}

kiln_error *record_value(Session *session, const kiln_value *value, const char *type,
                         StepResult *out) {
    Step *step = NEW(session->arena, Step);
    if (starts_with(type, "memref"))
        CHECK(copy_value(value, &step->value));
    else
        step->value = share_value(value);
    type = arena_string(session->arena, text_of(type));
    PUSH(session->arena, &step->result_types, type);
    PUSH(session->arena, &session->steps, step);
    *out = (StepResult){step, 0, type};
    return NULL;
}

kiln_error *check_datum(const Datum *datum, const kiln_type *type) {
    const char *own = datum->origin.type;
    size_t kind_length = strcspn(own, "<") + 1;
    if (strncmp(own, type->text, kind_length) == 0 && datum->value.element == type->element &&
        has_shape_of(&datum->value, type))
        return NULL;
    char sizes[SIZES_TEXT_ROOM] = "";
    if (strpbrk(own, "?*"))
        sizes_text(sizes, datum->value.rank, datum->value.sizes);
    return bad_value("expected %s, but the value is %s%s%s", type->text, own,
                     *sizes ? " of sizes " : "", sizes);
}

typedef struct TypeReading {
    Arena *arena;
    kiln_type type;
} TypeReading;

static Status describe_result(Op *module, void *data) {
    TypeReading *reading = data;
    const Op *function = body_of(module, 0)->last;
    if (body_of(module, 0)->first != function || signature_of(function)->results.count != 1)
        return error_at(context_of(module), STATUS_SYNTAX, (Location){0}, "expected one type");
    const Type *type = signature_of(function)->results.items[0];
    reading->type =
        (kiln_type){.text = spell_type(reading->arena, type),
                    .kind = is_shaped(type) ? KILN_ARRAY : KILN_SCALAR,
                    .element = element_for(element_of(type)),
                    .rank = type->is_unranked ? KILN_UNRANKED : (int)rank_of(type),
                    .sizes = COPY_ARRAY(reading->arena, int64_t, type->shape.items, rank_of(type))};
    return STATUS_OK;
}

static kiln_error *read_type(Session *session, Passage passage, kiln_type *out) {
    Surroundings frame = {"func.func private @type() -> (", ")"};
    Text text = list_in_frame(session, note_mentions(session, passage), frame, false);
    TypeReading reading = {.arena = session->arena};
    kiln_error *error =
        with_module(&session->host.settings, LISTING, text, describe_result, &reading);
    *out = reading.type;
    if (!error || blamed_byte(session, passage, error) != end_of(passage.text))
        return error;
    kiln_error_free(error);
    session->wants_more = true;
    return refuse_at(session, passage, end_of(passage.text), "expected the rest of the type");
}

static const char *own_type(Arena *arena, const kiln_value *value) {
    Buffer text = {.arena = arena};
    for (int d = 0; d < value->rank; d++)
        buffer_printf(&text, "%s%" PRId64 "x", d ? "" : "tensor<", value->sizes[d]);
    buffer_printf(&text, "%s%s", element_name(value->element), value->rank ? ">" : "");
    return buffer_text(&text).data;
}

static kiln_error *name_again(Session *session, const Statement *statement, const kiln_type *type) {
    Datum datum;
    Passage rest = statement->rest;
    Parser tokens = tokens_of(session, rest);
    const Variable *whole = find_variable(session, next_text(&tokens));
    if (whole && !type && !statement->names.count && text_is(rest.text, whole->name)) {
        show_variable(whole, true);
        return NULL;
    }
    CHECK(take_datum(session, rest, &tokens, &datum));
    if (next_kind(&tokens) != TOKEN_END && !next_is(&tokens, ":"))
        return refuse_at(session, rest, next_text(&tokens).data,
                         "expected '=' and an op, as in '%%c = arith.addf %%a, %%b : f32'");
    CHECK(type ? blame(session, rest, rest.text.data, check_datum(&datum, type)) : NULL);
    datum.origin.type = type ? type->text : datum.origin.type;
    datum.value = share_value(&datum.value);
    assign(session, statement->names, &datum, 1, true);
    return NULL;
}

kiln_error *run_value(Session *session, const Statement *statement, MakeValue make,
                      const char *text, Passage stated_type) {
    Passage rest = statement->rest;
    kiln_type type;
    const kiln_type *wanted = stated_type.text.length ? &type : NULL;
    CHECK(check_result_count(session, statement, 1));
    CHECK(wanted ? read_type(session, stated_type, &type) : NULL);
    if (session->is_timing)
        return refuse_at(session, rest, rest.text.data, "expected an op or a call to time");
    if (!make)
        return name_again(session, statement, wanted);
    Datum datum = {0};
    CHECK(blame(session, rest, rest.text.data, make(text, wanted, &session->random, &datum.value)));
    kiln_error *error =
        record_value(session, &datum.value,
                     wanted ? type.text : own_type(session->scratch, &datum.value), &datum.origin);
    if (error) {
        kiln_value_release(&datum.value);
        return error;
    }
    session->steps.items[session->steps.count - 1]->outputs = statement->names;
    assign(session, statement->names, &datum, 1, true);
    return NULL;
}

VariableList take_names(Session *session, Parser *tokens) {
    Parser ahead = *tokens;
    VariableList names = {0};
    do {
        Text name = next_text(&ahead);
        int64_t count = 1;
        if (next_kind(&ahead) != TOKEN_VALUE)
            return (VariableList){0};
        take_token(&ahead);
        Cursor after = {next_text(&ahead).data, ahead.lexer.end};
        if (take_word(&after, ":") && take_size(&after, &count) && count > 0 && count <= UINT16_MAX)
            lex_from(&ahead, after.at);
        PUSH(session->arena, &names,
             (Variable){.name = intern(session->context, name), .count = (size_t)count});
    } while (consume(&ahead, ","));
    if (!consume(&ahead, "="))
        return (VariableList){0};
    *tokens = ahead;
    return names;
}

/* The colon of `random:8` starts no type. */
static const char *find_type_colon(Text text) {
    for (const char *at = text.data; at < end_of(text); at++)
        if (*at == ':' && (at + 1 == end_of(text) || !isdigit((unsigned char)at[1])))
            return at;
    return end_of(text);
}

static bool is_op(const Parser *tokens, const char *value) {
    static const char *const words[] = {"random", "dense", "true", "false",
                                        "True",   "False", "nan",  "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (next_is(tokens, words[i]))
            return false;
    return (next_kind(tokens) == TOKEN_KEYWORD || next_kind(tokens) == TOKEN_STRING) &&
           !is_value_path(value);
}

const char *unquoted(const Session *session, Text text) {
    if (text.length >= 2 && strchr("\"'", text.data[0]) && end_of(text)[-1] == text.data[0])
        text = (Text){text.data + 1, text.length - 2};
    return arena_string(session->scratch, text);
}

kiln_error *run_statement(Session *session, Passage passage) {
    Parser tokens = tokens_of(session, passage);
    Statement statement = {.whole = passage, .names = take_names(session, &tokens)};
    const char *end = end_of(passage.text);
    if (next_kind(&tokens) == TOKEN_END) {
        session->wants_more = statement.names.count > 0;
        return refuse_at(session, passage, end, "expected an op, a call or a value");
    }
    Passage rest = statement.rest = rest_of(passage, next_text(&tokens).data);
    if (next_kind(&tokens) == TOKEN_SYMBOL)
        return run_call(session, &statement);
    const char *colon = find_type_colon(rest.text);
    const char *value = unquoted(session, part_of_passage(rest, rest.text.data, colon).text);
    if (is_op(&tokens, value))
        return run_op(session, &statement);
    bool is_word = next_kind(&tokens) == TOKEN_KEYWORD || next_kind(&tokens) == TOKEN_VALUE;
    if (!is_word && !is_value_path(value) && !strchr("[(+-.0123456789", rest.text.data[0]))
        return refuse_at(session, passage, rest.text.data,
                         "expected an op, a call, a value or a command; :help has examples");
    if ((session->wants_more = colon + 1 == end))
        return refuse_at(session, passage, end, "expected a type");
    return run_value(session, &statement, next_kind(&tokens) == TOKEN_VALUE ? NULL : make_value,
                     value, rest_of(rest, colon < end ? colon + 1 : end));
}
