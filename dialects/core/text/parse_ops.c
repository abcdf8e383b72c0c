/* Reads one op, in the generic form or its own, and makes it. */
#include "dialects/core/text/reader.h"

static Status draft_error(Parser *parser, const char *message) {
    const OpState *state = &parser->draft->state;
    return error_at(parser->context, STATUS_INVALID, state->location, "'%s' %s", state->info->name,
                    message);
}

Status add_operand(Parser *parser, size_t group, Operand operand, const Type *type) {
    Value *value;
    assert(group < MAX_PARTS);
    TRY(resolve_operand(parser, operand, type, &value));
    PUSH(parser->scratch, &parser->draft->groups[group], value);
    return STATUS_OK;
}

Status add_operands(Parser *parser, size_t group, OperandList operands, Types types) {
    if (operands.count != types.count)
        return draft_error(parser,
                           arena_printf(parser->scratch, "has %zu operand%s, but %zu type%s",
                                        operands.count, operands.count == 1 ? "" : "s", types.count,
                                        types.count == 1 ? "" : "s"));
    for (size_t i = 0; i < operands.count; i++)
        TRY(add_operand(parser, group, operands.items[i], types.items[i]));
    return STATUS_OK;
}

Status parse_op_type(Parser *parser, OperandList operands) {
    const Type *type;
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    add_results(parser, type->results);
    return add_operands(parser, 0, operands, type->inputs);
}

Status add_operands_of_type(Parser *parser, size_t group, OperandList operands, const Type *type) {
    for (size_t i = 0; i < operands.count; i++)
        TRY(add_operand(parser, group, operands.items[i], type));
    return STATUS_OK;
}

void add_result(Parser *parser, const Type *type) {
    PUSH(parser->scratch, &parser->draft->results, type);
}

void add_results(Parser *parser, Types types) {
    for (size_t i = 0; i < types.count; i++)
        add_result(parser, types.items[i]);
}

void add_attr(Parser *parser, const char *name, const Attr *value) {
    NamedAttrList *list = &parser->draft->attributes;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            list->items[i--] = list->items[--list->count];
    if (value)
        PUSH(parser->scratch, list, (NamedAttr){intern(parser->context, text_of(name)), value});
}

NamedAttrs added_attrs(Parser *parser) { return NAMED_OF(parser->draft->attributes); }

const Attr *added_attr(Parser *parser, const char *name) {
    NamedAttrs all = added_attrs(parser);
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].name, name) == 0)
            return all.items[i].value;
    return NULL;
}

void add_successor(Parser *parser, Block *block) {
    PUSH(parser->scratch, &parser->draft->successors, block);
}

Status parse_attr_dict(Parser *parser) {
    return parse_named_attrs(parser, &parser->draft->attributes);
}

Status parse_attr_dict_with_keyword(Parser *parser) {
    if (!consume(parser, "attributes"))
        return STATUS_OK;
    return next_is(parser, "{") ? parse_attr_dict(parser) : parse_expected(parser, "'{'");
}

static void begin_draft(Parser *parser, const OpInfo *info, Location location, bool is_custom) {
    Draft *draft = parser->draft;
    draft->state = (OpState){.info = info, .location = location};
    draft->is_custom = is_custom;
    draft->has_begun_region = false;
    draft->default_dialect = info->def->default_dialect || !draft->outer
                                 ? info->def->default_dialect
                                 : draft->outer->default_dialect;
    for (size_t i = 0; i < MAX_PARTS; i++)
        draft->groups[i].count = 0;
    draft->results.count = draft->attributes.count = draft->successors.count = 0;
    draft->region_count = 0;
}

static const Attr *take_segment_sizes(Parser *parser) {
    static const char *const names[] = {SEGMENT_SIZES, "operand_segment_sizes"};
    const Attr *sizes = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !sizes; i++)
        if ((sizes = added_attr(parser, names[i])))
            add_attr(parser, names[i], NULL);
    return sizes;
}

/* Deals the generic form's operands, which are all in group 0, out to their groups. */
static Status split_segments(Parser *parser) {
    Draft *draft = parser->draft;
    size_t count = draft->state.info->parts[PART_OPERAND].count;
    const Attr *attr = take_segment_sizes(parser);
    bool is_list = attr_is(attr, ATTR_DENSE_ARRAY) ||
                   (attr_is(attr, ATTR_DENSE) && is_integer(attr->type->element) &&
                    element_count(attr->type) <= MAX_PARTS);
    Ints sizes = is_list ? attr_ints(attr) : (Ints){0};
    if (!sizes.count || sizes.count > count) /* groups that were added later may be missing */
        return draft_error(
            parser,
            arena_printf(parser->scratch, "needs '" SEGMENT_SIZES "', with %zu sizes", count));
    ValueList *all = &draft->groups[0];
    size_t taken = 0;
    for (size_t group = 0; group < sizes.count && taken <= all->count; group++) {
        size_t size = (size_t)sizes.items[group];
        for (size_t i = 0; group && i < size && taken + i < all->count; i++)
            PUSH(parser->scratch, &draft->groups[group], all->items[taken + i]);
        taken += size > all->count ? all->count + 1 : size;
    }
    if (taken != all->count)
        return draft_error(parser, "has an '" SEGMENT_SIZES "' that disagrees with its operands");
    all->count = (size_t)sizes.items[0];
    return STATUS_OK;
}

static Status push_successor(Parser *parser, UNUSED void *data) {
    Block *block;
    TRY(parse_successor(parser, &block));
    add_successor(parser, block);
    return STATUS_OK;
}

static Status push_region(Parser *parser, UNUSED void *data) {
    return parse_region(parser, region_at(parser, parser->draft->region_count), NULL);
}

static Status parse_properties(Parser *parser, bool is_foreign) {
    if (!consume(parser, "<"))
        return STATUS_OK;
    if (is_foreign)
        TRY(parse_attr(parser, NULL, &parser->draft->state.properties));
    else
        TRY(next_is(parser, "{") ? parse_attr_dict(parser) : parse_expected(parser, "'{'"));
    return expect(parser, ">");
}

static Status parse_generic_form(Parser *parser, bool is_foreign) {
    OperandList operands = {0};
    TRY(parse_operands(parser, PARENS, &operands));
    TRY(parse_list(parser, OPTIONAL_SQUARES, push_successor, NULL));
    TRY(parse_properties(parser, is_foreign));
    TRY(parse_list(parser, OPTIONAL_PARENS, push_region, NULL));
    TRY(parse_attr_dict(parser));
    TRY(parse_op_type(parser, operands));
    return parser->draft->state.info->has_segments ? split_segments(parser) : STATUS_OK;
}

static Status parse_custom_form(Parser *parser, const Spelling *spelling) {
    OpState *state = &parser->draft->state;
    const OpInfo *info = state->info;
    if (spelling && spelling->parse)
        TRY(spelling->parse(parser, state));
    else if (spelling && spelling->syntax)
        TRY(parse_by_older_syntax(parser, spelling->syntax));
    else if (info->def->parse)
        TRY(info->def->parse(parser, state));
    else if (info->def->syntax)
        TRY(parse_by_syntax(parser, state));
    else
        return draft_error(parser, "has no custom form; write it in the generic form");
    if (info->has_segments)
        take_segment_sizes(parser);
    const Parts *regions = &info->parts[PART_REGION];
    if (regions->count > regions->variable_count)
        region_at(parser, regions->count - regions->variable_count - 1);
    return STATUS_OK;
}

static const OpInfo *info_of(Parser *parser, const OpName *name, const Spelling *spelling) {
    if (spelling ? spelling->code : name->info != NULL)
        return spelling ? op_info(parser->context, spelling->code) : name->info;
    return unregistered_op_info(parser->context, text_of(name->spelt));
}

static bool is_further(Location a, Location b) {
    return a.line > b.line || (a.line == b.line && a.column > b.column);
}

/* Tries today's form and then each older one. If all fail, the error is today's, unless an older
 * form fitted for longer. */
static Status parse_any_custom_form(Parser *parser, const OpName *name, Location location,
                                    const Spelling **used) {
    Diagnostic *error = &parser->context->diagnostics.error, best = {0};
    Lexer start = parser->lexer;
    Location furthest = {0};
    for (size_t i = name->info ? 0 : 1; i <= name->spellings.count; i++) {
        *used = i ? name->spellings.items[i - 1] : NULL;
        begin_draft(parser, info_of(parser, name, *used), location, true);
        Status status = parse_custom_form(parser, *used);
        if (status == STATUS_OK || parser->draft->has_begun_region)
            return status;
        if (!best.status || is_further(parser_location(parser), furthest)) {
            best = *error;
            furthest = parser_location(parser);
        }
        clear_error(parser->context);
        parser->lexer = start;
        parser->depth = 0;
    }
    *error = best;
    return best.status ? best.status : STATUS_INTERNAL;
}

static void upgrade_attributes(Parser *parser) {
    Draft *draft = parser->draft;
    const Parts *parts = &draft->state.info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < draft->attributes.count; i++) {
        NamedAttr *entry = &draft->attributes.items[i];
        for (size_t j = 0; j < parts->count; j++)
            if (parts->items[j].name == entry->name)
                entry->value = parser->upgrader->upgrade_attr(draft->state.info, &parts->items[j],
                                                              entry->value);
    }
}

/* An op may carry any attribute, so a misspelt optional one would otherwise pass unnoticed. */
static void warn_of_near_misses(const Op *op) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < op->attributes.count; i++) {
        const char *name = op->attributes.items[i].name;
        if (strchr(name, '.') || find_part(op->info, text_of(name)))
            continue;
        Suggestion suggestion = {.wanted = text_of(name)};
        for (size_t j = 0; j < parts->count; j++)
            if (parts->items[j].arity != ARITY_ONE && !op_attr(op, parts->items[j].name))
                suggest(&suggestion, text_of(parts->items[j].name));
        if (suggestion.best.data)
            warning_at(context_of(op), op->location, "'%s' ignores the attribute '%s'%s",
                       op_name(op), name, hint_text(context_of(op), "", &suggestion));
    }
}

static void gather_operands(Parser *parser, OpState *state, Values groups[MAX_PARTS]) {
    ValueList *lists = parser->draft->groups;
    for (size_t group = 0; group < MAX_PARTS; group++) {
        groups[group] = VALUES_OF(lists[group]);
        if (group && groups[group].count && !state->info->has_segments)
            push_values(parser->scratch, &lists[0], groups[group]);
    }
    if (state->info->has_segments)
        state->groups = (Groups){groups, state->info->parts[PART_OPERAND].count};
    else
        state->operands = VALUES_OF(lists[0]);
}

static Op *make_op(Parser *parser) {
    Draft *draft = parser->draft;
    OpState state = draft->state;
    Values groups[MAX_PARTS];
    if (!state.operands.count && !state.groups.count)
        gather_operands(parser, &state, groups);
    if (!state.result_types.count)
        state.result_types = TYPES_OF(draft->results);
    for (size_t i = 0; i < state.attributes.count; i++)
        add_attr(parser, state.attributes.items[i].name, state.attributes.items[i].value);
    if (parser->upgrader)
        upgrade_attributes(parser);
    state.attributes = NAMED_OF(draft->attributes);
    if (!state.successor_count) {
        state.successors = draft->successors.items;
        state.successor_count = draft->successors.count;
    }
    if (!state.regions)
        state.region_count = draft->region_count;
    Op *op = op_create(&state);
    for (size_t i = 0; !state.regions && i < draft->region_count; i++)
        move_blocks(draft->regions.items[i], &op->regions[i]);
    for (size_t i = 0; i < op->operands.count; i++)
        if (defined_value(op->operands.items[i]) != op->operands.items[i])
            set_operand(op, i, defined_value(op->operands.items[i]));
    return op;
}

static Status push_result_name(Parser *parser, UNUSED void *data) {
    Operand name;
    int64_t count = 1;
    TRY(parse_operand(parser, &name));
    if (consume(parser, ":"))
        TRY(parse_integer(parser, &count));
    if (name.number || count < 1 || count > UINT32_MAX)
        return error_at(parser->context, STATUS_SYNTAX, name.location,
                        "expected a result such as '%%name', or '%%name:2' for several");
    name.number = (uint32_t)count;
    PUSH(parser->scratch, &parser->draft->result_names, name);
    return STATUS_OK;
}

static Status name_results(Parser *parser, const Op *op) {
    const Draft *draft = parser->draft;
    size_t named = 0;
    for (size_t i = 0; i < draft->result_names.count; i++)
        named += draft->result_names.items[i].number;
    if (named && named != op->results.count)
        return op_error(op, "has %zu result%s, but %zu %s named", op->results.count,
                        op->results.count == 1 ? "" : "s", named, named == 1 ? "is" : "are");
    for (size_t i = 0, first = 0; i < draft->result_names.count; i++) {
        Operand name = draft->result_names.items[i];
        TRY(define_values(parser, name, values_slice(op->results, first, name.number)));
        first += name.number;
    }
    return STATUS_OK;
}

static bool next_may_start_op(const Parser *parser) {
    Token token = parser->lexer.token;
    if (token.kind == TOKEN_KEYWORD)
        return memchr(token.text.data, '.', token.text.length) || next_is(parser, "module") ||
               next_is(parser, "func") || next_is(parser, "return");
    return token.kind == TOKEN_VALUE || token.kind == TOKEN_STRING || token.kind == TOKEN_HASH ||
           token.kind == TOKEN_BANG || token.kind == TOKEN_BLOCK || next_is(parser, "{-#");
}

void warn_of_script(Parser *parser, Location location, Text name) {
    warning_at(parser->context, location,
               "skipping '%.*s': kiln schedules code itself, and runs no transform script",
               TEXT_ARG(name));
}

/* Its syntax is unknown, so it ends with its block or where a line starts as an op would. */
static Status skip_script(Parser *parser, Text name) {
    warn_of_script(parser, parser_location(parser), name);
    for (size_t depth = 0;;) {
        take_token(parser);
        const Lexer *lexer = &parser->lexer;
        if (next_kind(parser) == TOKEN_END)
            return depth ? parse_expected(parser, "the rest of the transform script") : STATUS_OK;
        bool closes = next_is(parser, "}") || next_is(parser, ")") || next_is(parser, "]");
        if (!depth &&
            (closes || (lexer->token.line > lexer->previous_line && next_may_start_op(parser))))
            return STATUS_OK;
        depth =
            depth - closes + (next_is(parser, "{") || next_is(parser, "(") || next_is(parser, "["));
    }
}

static bool admits_unregistered(const Parser *parser, Text name) {
    const char *dot = memchr(name.data, '.', name.length);
    return parser->context->allows_unregistered && name.length &&
           !memchr(name.data, 0, name.length) &&
           !(dot &&
             find_dialect(parser->context->registry, (Text){name.data, (size_t)(dot - name.data)}));
}

bool is_script(Parser *parser, Text name, bool is_generic) {
    const Foreign *foreign = find_foreign(parser, name);
    return foreign && foreign->kind == FOREIGN_SCRIPT &&
           !(is_generic && admits_unregistered(parser, name));
}

static const Spelling *generic_spelling(const OpName *name) {
    return name->info || !name->spellings.count ? NULL : name->spellings.items[0];
}

Status generic_op_info(Parser *parser, Text text, const OpName **name, const OpInfo **out) {
    *name = look_up_op(parser, text);
    if (!(*name)->info && !(*name)->spellings.count && !admits_unregistered(parser, text))
        return refuse_unknown_op(parser, text);
    *out = info_of(parser, *name, generic_spelling(*name));
    return STATUS_OK;
}

Status make_generic_op(Parser *parser, const OpState *state, Op **out) {
    Draft *draft = parser->draft;
    begin_draft(parser, state->info, state->location, false);
    draft->state.properties = state->properties;
    draft->state.successors = state->successors;
    draft->state.successor_count = state->successor_count;
    draft->state.result_types = state->result_types;
    push_values(parser->scratch, &draft->groups[0], state->operands);
    for (size_t i = 0; i < state->attributes.count; i++)
        PUSH(parser->scratch, &draft->attributes, state->attributes.items[i]);
    if (state->region_count)
        region_at(parser, state->region_count - 1);
    if (state->info->has_segments)
        TRY(split_segments(parser));
    *out = make_op(parser);
    return STATUS_OK;
}

void finish_op(Parser *parser, Op *op, const OpName *name, const Spelling *spelling) {
    warn_of_near_misses(op);
    spelling = spelling ? spelling : generic_spelling(name);
    PendingRewrite pending = {op, spelling ? spelling : name->today};
    if (pending.spelling && pending.spelling->rewrite)
        PUSH(parser->scratch, &parser->pending_rewrites, pending);
}

static Status parse_named_op(Parser *parser, Block *block) {
    Token token = parser->lexer.token;
    bool is_generic = token.kind == TOKEN_STRING;
    if (!is_generic && token.kind != TOKEN_KEYWORD) {
        parser->lexer.previous_line = token.line; /* the fault is this token */
        return parse_expected(parser, "an op");
    }
    Text text = is_generic ? unquote(parser, token.text) : token.text;
    const OpName *name = look_up_op(parser, text);
    bool is_foreign = !name->info && !name->spellings.count;
    if (is_foreign && is_script(parser, text, is_generic))
        return skip_script(parser, text);
    if (is_foreign && !(is_generic && admits_unregistered(parser, text)))
        return refuse_unknown_op(parser, text);
    Location location = parser_location(parser);
    const Spelling *spelling = generic_spelling(name);
    take_token(parser);
    if (is_generic) {
        begin_draft(parser, info_of(parser, name, spelling), location, false);
        TRY(parse_generic_form(parser, is_foreign));
    } else {
        TRY(parse_any_custom_form(parser, name, location, &spelling));
    }
    Op *op = make_op(parser);
    op_insert(op, block, NULL);
    finish_op(parser, op, name, spelling);
    TRY(parse_trailing_location(parser, op));
    return name_results(parser, op);
}

Status parse_op(Parser *parser, Block *block) {
    Draft *outer = parser->draft;
    if (!outer->inner) {
        outer->inner = NEW(parser->scratch, Draft);
        outer->inner->outer = outer;
    }
    parser->draft = outer->inner;
    parser->draft->result_names.count = 0;
    if (next_kind(parser) == TOKEN_VALUE) {
        TRY(parse_list(parser, BARE, push_result_name, NULL));
        TRY(expect(parser, "="));
    }
    TRY(parse_named_op(parser, block));
    parser->draft = outer;
    return STATUS_OK;
}
