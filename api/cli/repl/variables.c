/* The session's named values. */
#include "api/cli/repl/session.h"
#include "api/cli/values/pretty.h"

Variable *find_variable(const Session *session, Text name) {
    Variable *variable = map_get(&session->variables, intern(session->context, name));
    return variable && variable->count ? variable : NULL;
}

Variable *nearest_variable(const Session *session, Text name) {
    Suggestion near = {.wanted = {name.data + 1, name.length - 1}};
    for (size_t i = 0; i < session->variable_names.count; i++)
        if (find_variable(session, text_of(session->variable_names.items[i])))
            suggest(&near, text_of(session->variable_names.items[i] + 1));
    return near.best.data ? find_variable(session, text_of(near.best.data - 1)) : NULL;
}

kiln_error *take_datum(Session *session, Passage passage, Parser *tokens, Datum *out) {
    Text name = next_text(tokens);
    Operand operand;
    if (next_kind(tokens) != TOKEN_VALUE || parse_operand(tokens, &operand) != STATUS_OK)
        return refuse_at(session, passage, name.data, "expected a value, such as '%%name'");
    const Variable *variable = find_variable(session, name);
    if (variable && operand.number >= variable->count)
        return refuse_at(session, passage, name.data, "'%s' has no result #%" PRIu32,
                         variable->name, operand.number);
    if (variable) {
        *out = variable->items[operand.number];
        return NULL;
    }
    const Variable *near = nearest_variable(session, name);
    Suggestion hint = {.best = near ? text_of(near->name) : (Text){0}};
    return refuse_at(session, passage, name.data, "use of undefined value '%.*s'%s", TEXT_ARG(name),
                     hint_text(session->context, "", &hint));
}

void forget(Variable *variable) {
    for (size_t i = 0; i < variable->count; i++)
        kiln_value_release(&variable->items[i].value);
    variable->count = 0;
}

void show_variable(const Variable *variable, bool shows_contents) {
    for (size_t i = 0; i < variable->count; i++) {
        const Datum *datum = &variable->items[i];
        const kiln_value *value = &datum->value;
        paint(stdout, CYAN, variable->count > 1 ? "%s#%zu" : "%s", variable->name, i);
        paint(stdout, FAINT, " : %s", datum->origin.type);
        bool is_dynamic = value->rank && strpbrk(datum->origin.type, "?*");
        for (int d = 0; is_dynamic && d < value->rank; d++)
            paint(stdout, FAINT, "%s%" PRId64 "%s", d ? "x" : " (", value->sizes[d],
                  d == value->rank - 1 ? ")" : "");
        if (shows_contents || value->kind == KILN_SCALAR) {
            printf(value->rank && count_elements(value) ? " =\n" : " = ");
            print_pretty(stdout, value);
        }
        putchar('\n');
    }
}

static Variable *variable_named(Session *session, const char *name) {
    Variable *variable = map_get(&session->variables, name);
    if (variable)
        return variable;
    variable = NEW(session->arena, Variable);
    variable->name = name;
    map_put(&session->variables, name, variable);
    PUSH(session->arena, &session->variable_names, name);
    return variable;
}

void assign(Session *session, VariableList names, const Datum *data, size_t count,
            bool shows_contents) {
    if (count && !names.count)
        PUSH(session->scratch, &names,
             (Variable){.name = intern(session->context, text_of("%_")), .count = count});
    for (size_t i = 0; i < names.count; data += names.items[i++].count) {
        Variable *variable = variable_named(session, names.items[i].name);
        forget(variable);
        variable->count = names.items[i].count;
        variable->items = COPY_ARRAY(session->arena, Datum, data, variable->count);
        show_variable(variable, shows_contents);
    }
}
