/* `@f(%a, 3, [[1, 2], [3, 4]])`. */
#include "api/cli/repl/session.h"

typedef struct ReplCall {
    Session *session;
    const Statement *statement;
    Definition *function;
    LIST(Passage) arguments;
    Callable callable;
    Step *step;
} ReplCall;

static kiln_error *split_arguments(ReplCall *call, Parser *tokens) {
    Session *session = call->session;
    Passage rest = call->statement->rest;
    if (!next_is(tokens, "("))
        return refuse_at(session, rest, next_text(tokens).data, "expected '(' and the arguments");
    const char *start = end_of(next_text(tokens));
    for (int depth = 1; depth > 0;) {
        take_token(tokens);
        const char *at = next_text(tokens).data;
        if (next_kind(tokens) == TOKEN_END || (depth + nesting_of(tokens) == 0 && *at != ')'))
            return refuse_at(session, rest, at, "expected ')'");
        depth += nesting_of(tokens);
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        Passage argument = part_of_passage(rest, start, at);
        if (argument.text.length || depth)
            PUSH(session->scratch, &call->arguments, argument);
        start = at + 1;
    }
    take_token(tokens);
    if (next_kind(tokens) == TOKEN_END)
        return NULL;
    return refuse_at(session, rest, next_text(tokens).data, "expected nothing after the arguments");
}

static kiln_error *pass_variable(ReplCall *call, size_t index, StepResult *origin) {
    Session *session = call->session;
    Passage argument = call->arguments.items[index];
    const kiln_type *type = call->callable.info->arguments[index];
    Parser tokens = tokens_of(session, argument);
    Datum datum;
    CHECK(take_datum(session, argument, &tokens, &datum));
    if (next_kind(&tokens) != TOKEN_END)
        return refuse_at(session, argument, next_text(&tokens).data, "expected ',' or ')'");
    CHECK(blame(session, argument, argument.text.data, check_datum(&datum, type)));
    *origin = datum.origin;
    call->callable.arguments[index] = share_value(&datum.value);
    return NULL;
}

static kiln_error *pass_argument(ReplCall *call, size_t index) {
    Session *session = call->session;
    Passage argument = call->arguments.items[index];
    const kiln_type *type = call->callable.info->arguments[index];
    kiln_value *value = &call->callable.arguments[index];
    StepResult origin = {0};
    if (argument.text.length && argument.text.data[0] == '%') {
        CHECK(pass_variable(call, index, &origin));
    } else {
        CHECK(blame(session, argument, argument.text.data,
                    make_value(unquoted(session, argument.text), type, &session->random, value)));
        CHECK(session->is_timing ? NULL : record_value(session, value, type->text, &origin));
    }
    origin.type = arena_string(session->arena, text_of(type->text));
    PUSH(session->arena, &call->step->operands, origin);
    const char *name = arena_printf(session->arena, "%%%zu", index);
    PUSH(session->arena, &call->step->inputs, (Variable){.name = name, .count = 1});
    if ((type->flags & (KILN_TENSOR | KILN_WRITTEN)) != (KILN_TENSOR | KILN_WRITTEN))
        return NULL;
    kiln_value shared = *value; /* a tensor keeps its contents, whatever the function may do */
    kiln_error *error = copy_value(&shared, value);
    kiln_value_release(&shared);
    return error;
}

/* The op that does the same. */
static void write_step(ReplCall *call, Text symbol) {
    Session *session = call->session;
    const kiln_function_info *info = call->callable.info;
    Buffer op = {.arena = session->arena};
    buffer_printf(&op, "func.call %.*s(", TEXT_ARG(symbol));
    for (size_t i = 0; i < info->argument_count; i++)
        buffer_printf(&op, "%s%%%zu", i ? ", " : "", i);
    buffer_printf(&op, ") : %s", call->function->type);
    Text text = buffer_text(&op);
    Place place = call->statement->whole.place;
    call->step->op =
        note_mentions(session, (Passage){text, text, {place.file, place.line, 1}, false});
    for (size_t i = 0; i < info->result_count; i++)
        PUSH(session->arena, &call->step->result_types,
             arena_string(session->arena, text_of(info->results[i]->text)));
}

static kiln_error *make_call(ReplCall *call) {
    Session *session = call->session;
    Passage rest = call->statement->rest;
    Parser tokens = tokens_of(session, rest);
    Text symbol = next_text(&tokens), text;
    CHECK(take_function(session, rest, &tokens, &call->function));
    CHECK(split_arguments(call, &tokens));
    CHECK(open_definition(session, call->function, (Surroundings){0}, call->function->name + 1,
                          &call->callable, &text));
    const kiln_function_info *info = call->callable.info;
    if (strstr(info->signature, "vector<"))
        return refuse_at(session, rest, rest.text.data,
                         "'%s' takes or gives vectors; call it with func.call",
                         call->function->name);
    CHECK(blame(session, rest, rest.text.data, check_argument_count(info, call->arguments.count)));
    CHECK(check_result_count(session, call->statement, info->result_count));
    for (size_t i = 0; i < call->arguments.count; i++)
        CHECK(pass_argument(call, i));
    write_step(call, symbol);
    return perform(session, call->statement, call->step, &call->callable, text, true);
}

kiln_error *run_call(Session *session, const Statement *statement) {
    ReplCall call = {session, statement, .step = NEW(session->arena, Step)};
    size_t step_count = session->steps.count;
    kiln_error *error = make_call(&call);
    close_callable(&call.callable);
    while (error && session->steps.count > step_count)
        kiln_value_release(&session->steps.items[--session->steps.count]->value);
    return error;
}
