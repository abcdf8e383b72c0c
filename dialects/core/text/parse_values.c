/* Reads the names of values, and keeps what each stands for. */
#include "dialects/core/text/reader.h"

/* What a name stands for. One that has gone out of scope is kept for the next to take the name. */
typedef struct NameBinding {
    const char *name;
    bool is_live;
    size_t position; /* in the parser's `bound` */
    Value *first;
    Value *const *values; /* if there are several */
    uint32_t count, line, column;
    struct Forward *forwards;
    struct NameBinding *shadowed;
} NameBinding;

/* Stands in for a value that is used before its definition. */
typedef struct Forward {
    Value stand_in;
    Value *actual;
    Operand use;
    size_t position; /* in the parser's `forwards` */
    struct Forward *next;
} Forward;

static NameBinding *binding_of(Parser *parser, const char *name) {
    NameBinding *binding = map_get(&parser->bindings, name);
    if (!binding) {
        binding = NEW(parser->scratch, NameBinding);
        binding->name = name;
        map_put(&parser->bindings, name, binding);
    }
    return binding;
}

static bool is_visible(const Parser *parser, const NameBinding *binding) {
    return binding->is_live && binding->position >= parser->first_visible;
}

Value *defined_value(Value *value) {
    bool is_forward = !value->op && !value->block;
    return is_forward && ((Forward *)value)->actual ? ((Forward *)value)->actual : value;
}

void open_names(Parser *parser, NameScope *scope, bool is_isolated) {
    *scope = (NameScope){.outer = parser->scope,
                         .first_binding = parser->bound.count,
                         .outer_visible = parser->first_visible,
                         .outer_forward = parser->first_forward,
                         .outer_named = parser->first_named,
                         .is_isolated = is_isolated,
                         .labels = {.arena = parser->scratch}};
    parser->scope = scope;
    if (is_isolated) {
        parser->first_visible = parser->bound.count;
        parser->first_forward = parser->forwards.count;
        parser->first_named = parser->named.count;
    }
}

static Status refuse_undefined(Parser *parser, Operand use) {
    Context *context = parser->context;
    Suggestion suggestion = {.wanted = use.name};
    const char *name = intern(context, use.name);
    bool is_elsewhere = binding_of(parser, name)->is_live;
    for (size_t i = parser->first_named; i < parser->named.count; i++) {
        is_elsewhere |= parser->named.items[i] == name;
        if (use.name.data[0] > '9')
            suggest(&suggestion, text_of(parser->named.items[i]));
    }
    if (is_elsewhere)
        return error_at(context, STATUS_SYNTAX, use.location,
                        "'%%%s' is undefined here: its definition is in another region", name);
    return error_at(context, STATUS_SYNTAX, use.location, "use of undefined value '%%%s'%s", name,
                    hint_text(context, "%", &suggestion));
}

Status close_names(Parser *parser) {
    NameScope *scope = parser->scope;
    while (parser->bound.count > scope->first_binding) {
        NameBinding *binding = parser->bound.items[--parser->bound.count];
        binding->is_live = false;
        if (binding->shadowed)
            map_put(&parser->bindings, binding->name, binding->shadowed);
    }
    parser->scope = scope->outer;
    if (!scope->is_isolated)
        return STATUS_OK;
    for (size_t i = parser->first_forward; i < parser->forwards.count; i++)
        if (!parser->forwards.items[i]->actual)
            return refuse_undefined(parser, parser->forwards.items[i]->use);
    parser->forwards.count = parser->first_forward;
    parser->named.count = parser->first_named;
    parser->first_visible = scope->outer_visible;
    parser->first_forward = scope->outer_forward;
    parser->first_named = scope->outer_named;
    return STATUS_OK;
}

static Status pick_value(Parser *parser, const NameBinding *binding, Operand use, const Type *type,
                         Value **out) {
    Context *context = parser->context;
    if (use.number >= binding->count)
        return error_at(context, STATUS_INVALID, use.location, "'%%%s' has no result #%" PRIu32,
                        binding->name, use.number);
    *out = use.number ? binding->values[use.number] : binding->first;
    if ((*out)->type == type)
        return STATUS_OK;
    error_at(context, STATUS_INVALID, use.location, "'%%%s' has type '%s', but is used as '%s'",
             binding->name, type_text((*out)->type), type_text(type));
    return note_at(context, (Location){binding->line, binding->column, NULL}, "defined here");
}

Status define_values(Parser *parser, Operand name, Values values) {
    NameBinding *binding = binding_of(parser, intern(parser->context, name.name));
    if (is_visible(parser, binding)) {
        error_at(parser->context, STATUS_INVALID, name.location, "redefinition of '%%%s'",
                 binding->name);
        return note_at(parser->context, (Location){binding->line, binding->column, NULL},
                       "first defined here");
    }
    Forward **forwards = &binding->forwards;
    if (binding->is_live) {
        NameBinding *outer = binding;
        map_put(&parser->bindings, outer->name, NULL);
        binding = binding_of(parser, outer->name);
        binding->shadowed = outer;
    }
    binding->is_live = true;
    binding->position = parser->bound.count;
    binding->first = values.items[0];
    binding->values = values.items;
    binding->count = (uint32_t)values.count;
    binding->line = name.location.line;
    binding->column = name.location.column;
    PUSH(parser->scratch, &parser->bound, binding);
    PUSH(parser->scratch, &parser->named, binding->name);
    for (size_t i = 0; i < values.count; i++)
        values.items[i]->name = binding->name;
    for (; *forwards && (*forwards)->position >= parser->first_forward;
         *forwards = (*forwards)->next) {
        Forward *forward = *forwards;
        TRY(pick_value(parser, binding, forward->use, forward->stand_in.type, &forward->actual));
        replace_uses(&forward->stand_in, forward->actual);
    }
    return STATUS_OK;
}

Status resolve_operand(Parser *parser, Operand operand, const Type *type, Value **out) {
    NameBinding *binding = binding_of(parser, intern(parser->context, operand.name));
    if (is_visible(parser, binding))
        return pick_value(parser, binding, operand, type, out);
    Forward *forward = NEW(parser->scratch, Forward);
    *forward = (Forward){.stand_in = {.type = type},
                         .use = operand,
                         .position = parser->forwards.count,
                         .next = binding->forwards};
    binding->forwards = forward;
    PUSH(parser->scratch, &parser->forwards, forward);
    *out = &forward->stand_in;
    return STATUS_OK;
}

Status parse_operand(Parser *parser, Operand *out) {
    Text text = parser->lexer.token.text;
    *out = (Operand){.location = parser_location(parser)};
    if (next_kind(parser) != TOKEN_VALUE)
        return parse_expected(parser, "a value such as '%name'");
    out->name = (Text){text.data + 1, text.length - 1};
    take_token(parser);
    text = parser->lexer.token.text;
    if (next_kind(parser) != TOKEN_HASH || text.data[1] < '0' || text.data[1] > '9')
        return STATUS_OK;
    for (size_t i = 1; i < text.length; i++)
        out->number = (uint32_t)min_i64(out->number * 10LL + (text.data[i] - '0'), UINT32_MAX);
    take_token(parser);
    return STATUS_OK;
}

static Status push_operand(Parser *parser, void *list) {
    Operand operand;
    TRY(parse_operand(parser, &operand));
    PUSH(parser->scratch, (OperandList *)list, operand);
    return STATUS_OK;
}

static bool consume_comma_before_value(Parser *parser) {
    if (!next_is(parser, ","))
        return false;
    Lexer comma = parser->lexer;
    take_token(parser);
    if (next_kind(parser) == TOKEN_VALUE)
        return true;
    parser->lexer = comma;
    return false;
}

Status parse_operands(Parser *parser, Delimiter delimiter, OperandList *out) {
    if (delimiter != BARE)
        return parse_list(parser, delimiter, push_operand, out);
    if (next_kind(parser) != TOKEN_VALUE)
        return STATUS_OK;
    do
        TRY(push_operand(parser, out));
    while (consume_comma_before_value(parser));
    return STATUS_OK;
}

Status parse_typed_operands(Parser *parser, OperandList *operands, TypeList *types) {
    if (next_kind(parser) != TOKEN_VALUE)
        return STATUS_OK;
    TRY(parse_operands(parser, BARE, operands));
    TRY(expect(parser, ":"));
    return next_is_type(parser) ? parse_types(parser, BARE, types)
                                : parse_expected(parser, "a type");
}

typedef struct ParsedMixedList {
    OperandList *operands;
    IntList statics;
} ParsedMixedList;

static Status push_mixed(Parser *parser, void *data) {
    ParsedMixedList *list = data;
    int64_t value = DYNAMIC;
    if (next_kind(parser) == TOKEN_VALUE)
        TRY(push_operand(parser, list->operands));
    else if (next_kind(parser) == TOKEN_INTEGER || next_is(parser, "-"))
        TRY(parse_integer(parser, &value));
    else
        return parse_expected(parser, "a value or an integer");
    PUSH(parser->scratch, &list->statics, value);
    return STATUS_OK;
}

Status parse_mixed_list(Parser *parser, Delimiter delimiter, OperandList *operands,
                        const Attr **statics) {
    int64_t few[MAX_RANK];
    ParsedMixedList list = {operands, {few, 0, COUNT_OF(few)}};
    TRY(parse_list(parser, delimiter, push_mixed, &list));
    *statics = i64_array_attr(parser->context, INTS_OF(list.statics));
    return STATUS_OK;
}

Status parse_argument(Parser *parser, const Type *type, ArgumentList *out) {
    Argument argument = {.type = type};
    TRY(parse_operand(parser, &argument.name));
    if (!type) {
        NamedAttrList attributes = {0};
        TRY(parse_colon_type(parser, &argument.type));
        TRY(parse_named_attrs(parser, &attributes));
        if (attributes.count)
            argument.attributes = dictionary_attr(parser->context, NAMED_OF(attributes));
    }
    PUSH(parser->scratch, out, argument);
    return skip_location(parser);
}

typedef struct Arguments {
    ArgumentList *list;
    const Type *type;
    OperandList *values;
} Arguments;

static Status push_argument(Parser *parser, void *data) {
    Arguments *arguments = data;
    return parse_argument(parser, arguments->type, arguments->list);
}

Status parse_arguments(Parser *parser, Delimiter delimiter, const Type *type, ArgumentList *out) {
    if (delimiter == BARE && next_kind(parser) != TOKEN_VALUE)
        return STATUS_OK;
    return parse_list(parser, delimiter, push_argument, &(Arguments){out, type, NULL});
}

static Status push_assignment(Parser *parser, void *data) {
    Arguments *arguments = data;
    Argument argument = {0};
    TRY(parse_operand(parser, &argument.name));
    TRY(skip_location(parser));
    TRY(expect(parser, "="));
    PUSH(parser->scratch, arguments->list, argument);
    return push_operand(parser, arguments->values);
}

Status parse_assignments(Parser *parser, ArgumentList *arguments, OperandList *values) {
    return parse_list(parser, PARENS, push_assignment, &(Arguments){arguments, NULL, values});
}

Status type_arguments(Parser *parser, ArgumentList *arguments, size_t first, Types types) {
    if (arguments->count - first != types.count)
        return error_at(parser->context, STATUS_SYNTAX, parser->draft->state.location,
                        "'%s' assigns %zu values, but gives %zu types",
                        parser->draft->state.info->name, arguments->count - first, types.count);
    for (size_t i = 0; i < types.count; i++)
        arguments->items[first + i].type = types.items[i];
    return STATUS_OK;
}
