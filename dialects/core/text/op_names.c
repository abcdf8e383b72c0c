/* Finds the op that a name in the text means, or says why there is none. */
#include "dialects/core/text/reader.h"

static const OpInfo *find_in_dialect(Parser *parser, const char *dialect, const char *name) {
    const char *full = arena_printf(parser->scratch, "%s.%s", dialect, name);
    return find_op_info(parser->context, text_of(full));
}

static const OpInfo *find_today(Parser *parser, const OpName *name) {
    if (strchr(name->spelt, '.'))
        return find_op_info(parser->context, todays_name(parser, text_of(name->spelt)));
    const OpInfo *info =
        name->default_dialect ? find_in_dialect(parser, name->default_dialect, name->spelt) : NULL;
    return info ? info : find_in_dialect(parser, "builtin", name->spelt);
}

static void find_spellings(Parser *parser, OpName *name) {
    const char *prefix = parser->upgrader->optional_prefix;
    const char *bare = todays_name(parser, text_of(name->spelt)).data;
    bare += strncmp(bare, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    for (const Spelling *it = parser->upgrader->spellings; it->name; it++) {
        if (it->name[0] != bare[0] || strcmp(it->name, bare) != 0)
            continue;
        if (name->info && it->code == name->info->code && !it->syntax && !it->parse)
            name->today = it;
        else
            PUSH(parser->scratch, &name->spellings, it);
    }
}

const OpName *look_up_op(Parser *parser, Text text) {
    const char *spelt = intern(parser->context, text);
    const Draft *outer = parser->draft->outer;
    const char *dialect = outer && !strchr(spelt, '.') ? outer->default_dialect : NULL;
    OpName *name = map_get(&parser->op_names, spelt);
    if (name && name->default_dialect == dialect)
        return name;
    name = NEW(parser->scratch, OpName);
    *name = (OpName){.spelt = spelt, .default_dialect = dialect};
    name->info = find_today(parser, name);
    if (name->info && name->info->def->traits & OP_INTERNAL && !parser->context->allows_internal)
        name->info = NULL;
    if (parser->upgrader)
        find_spellings(parser, name);
    map_put(&parser->op_names, spelt, name);
    return name;
}

static Text without_dialect(Text name) {
    const char *dot = memchr(name.data, '.', name.length);
    return dot ? (Text){dot + 1, name.length - (size_t)(dot + 1 - name.data)} : name;
}

/* The same name in another dialect, where that is surer than a near miss. */
static Suggestion nearest_op(const Context *context, Text name) {
    Suggestion whole = {.wanted = name};
    Text elsewhere = {0};
    for (size_t d = 0; d < context->registry.count; d++) {
        const Dialect *dialect = context->registry.dialects[d];
        for (const OpDef *def = dialect->ops; def != dialect->ops + dialect->op_count; def++) {
            if (!def->name || def->traits & OP_INTERNAL)
                continue;
            Text candidate = text_of(def->name);
            suggest(&whole, candidate);
            if (!elsewhere.data && text_equal(without_dialect(candidate), without_dialect(name)))
                elsewhere = candidate;
        }
    }
    bool is_misspelt_dialect =
        whole.best.data && text_equal(without_dialect(whole.best), without_dialect(name));
    if (elsewhere.data && !is_misspelt_dialect && (!whole.best.data || whole.distance > 1))
        whole.best = elsewhere;
    return whole;
}

Status refuse_unknown_op(Parser *parser, Text name) {
    Context *context = parser->context;
    const Foreign *foreign = find_foreign(parser, name);
    if (foreign)
        return refuse_foreign(parser, name, foreign);
    if (find_op_info(context, name))
        return parse_error(parser, "'%.*s' is internal to kiln, and not for use in input",
                           TEXT_ARG(name));
    Suggestion suggestion = nearest_op(context, name);
    const char *hint = hint_text(context, "", &suggestion);
    const char *dot = memchr(name.data, '.', name.length);
    Text dialect = {name.data, dot ? (size_t)(dot - name.data) : 0};
    if (!dot || find_dialect(context->registry, dialect))
        return parse_error(parser, "unknown op '%.*s'%s", TEXT_ARG(name), hint);
    return parse_error(parser, "unknown op '%.*s': there is no dialect '%.*s'%s", TEXT_ARG(name),
                       TEXT_ARG(dialect), hint);
}

Status parse_op_name(Parser *parser, const OpInfo **out) {
    Token token = parser->lexer.token;
    if (token.kind != TOKEN_STRING && token.kind != TOKEN_KEYWORD)
        return parse_expected(parser, "an op's name");
    Text text = token.kind == TOKEN_STRING ? unquote(parser, token.text) : token.text;
    const OpName *name = look_up_op(parser, text);
    const Spelling *older = name->spellings.count ? name->spellings.items[0] : NULL;
    if (!name->info && !(older && older->code && !older->rewrite))
        return refuse_unknown_op(parser, text);
    *out = name->info ? name->info : op_info(parser->context, older->code);
    take_token(parser);
    return STATUS_OK;
}
