/* Reads the lists of parts in an op's row. */
#include "dialects/core/ops/rules.h"

typedef struct Link {
    PartKind kind;
    size_t position;
    Text source;
} Link;

typedef struct Reader {
    OpInfo *info;
    const char *at;
    LIST(Link) links; /* derived types, resolved once all parts are known */
} Reader;

static void complain(Reader *reader, const char *problem, Text about) {
    OpInfo *info = reader->info;
    if (!info->row_error)
        info->row_error = arena_printf(info->context->arena, "%s '%.*s'", problem, TEXT_ARG(about));
}

static bool accept(Reader *reader, const char *mark) {
    reader->at += strspn(reader->at, " ");
    bool found = strncmp(reader->at, mark, strlen(mark)) == 0;
    reader->at += found ? strlen(mark) : 0;
    return found;
}

static Text read_until(Reader *reader, const char *stops) {
    reader->at += strspn(reader->at, " ");
    Text text = {reader->at, strcspn(reader->at, stops)};
    reader->at += text.length;
    return text;
}

static Text read_word(Reader *reader) { return read_until(reader, " ,:|().?="); }

/* A dialect's type has dots within its name: !geo.point... is any number of !geo.point. */
static Text read_rule_name(Reader *reader) {
    Text name = read_word(reader);
    while (name.length && *name.data == '!' && *reader->at == '.' && reader->at[1] != '.') {
        reader->at++;
        name.length += 1 + read_word(reader).length;
    }
    return name;
}

static const EnumDef *find_enum_in(const Dialect *dialect, Text name, bool by_mnemonic) {
    for (const EnumDef *const *def = dialect ? dialect->enums : NULL; def && *def; def++) {
        const char *spelling = by_mnemonic ? (*def)->mnemonic : (*def)->name;
        if (spelling && text_is(name, spelling))
            return *def;
    }
    return NULL;
}

static const EnumDef *find_enum(Registry registry, Text name, bool by_mnemonic) {
    const EnumDef *def = NULL;
    for (size_t i = 0; !def && i < registry.count; i++)
        def = find_enum_in(registry.dialects[i], name, by_mnemonic);
    return def;
}

const EnumDef *find_enum_by_mnemonic(Registry registry, Text mnemonic) {
    return find_enum(registry, mnemonic, true);
}

static void read_rule(Reader *reader, Part *part) {
    const OpInfo *info = reader->info;
    Context *context = info->context;
    Text name = read_rule_name(reader);
    const Rule *rule = find_rule(info->dialect, part->kind, name);
    if (rule) {
        PUSH(context->arena, &part->rules, rule);
    } else if (part->kind == PART_ATTRIBUTE) {
        part->enum_def = find_enum_in(info->dialect, name, false);
        part->enum_def =
            part->enum_def ? part->enum_def : find_enum(context->registry, name, false);
    }
    if (!rule && !part->enum_def)
        complain(reader, "no rule is called", name);
    if (!rule || !rule->derive)
        return;
    bool opens = accept(reader, "(");
    PUSH(context->scratch, &reader->links, (Link){part->kind, part->position, read_word(reader)});
    if (!opens || !accept(reader, ")") || part->rules.count > 1 || accept(reader, "|"))
        complain(reader, "one part's name, and no other rule, must go with", name);
}

static Part read_part(Reader *reader, PartKind kind, size_t position) {
    Context *context = reader->info->context;
    Text name = read_word(reader);
    Part part = {.name = intern(context, name), .kind = kind, .position = position};
    if (kind != PART_REGION && kind != PART_SUCCESSOR) {
        if (!accept(reader, ":"))
            complain(reader, "a rule must follow", name);
        do
            read_rule(reader, &part);
        while (accept(reader, "|"));
    }
    part.arity = accept(reader, "...") ? ARITY_ANY
                 : accept(reader, "?") ? ARITY_OPTIONAL
                                       : ARITY_ONE;
    if (accept(reader, "=")) {
        part.arity = ARITY_OPTIONAL;
        part.default_text = arena_string(context->arena, read_until(reader, ","));
    }
    return part;
}

static void read_parts(Reader *reader, PartKind kind, const char *list) {
    if (!list || !*list)
        return;
    LIST(Part) read = {0};
    Parts *parts = &reader->info->parts[kind];
    reader->at = list;
    do {
        PUSH(reader->info->context->arena, &read, read_part(reader, kind, read.count));
        parts->variable_count += read.items[read.count - 1].arity != ARITY_ONE;
    } while (accept(reader, ","));
    if (*reader->at)
        complain(reader, "cannot read", text_of(reader->at));
    parts->items = read.items;
    parts->count = read.count;
}

static void read_row(OpInfo *info) {
    const OpDef *def = info->def;
    const char *const lists[PART_KIND_COUNT] = {def->operands, def->results, def->attributes,
                                                def->regions, def->successors};
    Reader reader = {.info = info};
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++)
        read_parts(&reader, kind, lists[kind]);
    for (size_t i = 0; i < reader.links.count; i++) {
        Link link = reader.links.items[i];
        Part *part = &info->parts[link.kind].items[link.position];
        part->source = find_part(info, link.source);
        if (!part->source || part->source == part || part->source->kind > PART_ATTRIBUTE)
            complain(&reader, "no other operand, result or attribute is called", link.source);
    }
    info->has_segments =
        info->parts[PART_OPERAND].variable_count > 1 && !(def->traits & OP_EQUAL_GROUPS);
}

const OpInfo *op_info(Context *context, OpCode code) {
    const Dialect *dialect = context->registry.dialects[DIALECT_OF(code)];
    assert(ROW(code) < dialect->op_count && dialect->ops[ROW(code)].name);
    const OpDef *def = &dialect->ops[ROW(code)];
    OpInfo *info = map_get(&context->op_infos, def);
    if (info)
        return info;
    info = NEW(context->arena, OpInfo);
    *info = (OpInfo){.context = context,
                     .name = intern(context, text_of(def->name)),
                     .code = code,
                     .dialect = dialect,
                     .def = def};
    read_row(info);
    map_put(&context->op_infos, def, info);
    map_put(&context->op_infos, info->name, info);
    return info;
}

static size_t dialect_id(Registry registry, Text name) {
    size_t id = 0;
    while (id < registry.count && !text_is(name, registry.dialects[id]->name))
        id++;
    return id;
}

const Dialect *find_dialect(Registry registry, Text name) {
    size_t id = dialect_id(registry, name);
    return id < registry.count ? registry.dialects[id] : NULL;
}

const OpInfo *find_op_info(Context *context, Text name) {
    const OpInfo *known = map_get(&context->op_infos, intern(context, name));
    if (known)
        return known->code ? known : NULL;
    const char *dot = name.length ? memchr(name.data, '.', name.length) : NULL;
    Registry registry = context->registry;
    size_t id = dot ? dialect_id(registry, (Text){name.data, (size_t)(dot - name.data)}) : SIZE_MAX;
    for (size_t row = 0; id < registry.count && row < registry.dialects[id]->op_count; row++) {
        const char *spelling = registry.dialects[id]->ops[row].name;
        if (spelling && text_is(name, spelling))
            return op_info(context, (OpCode)(FIRST_CODE(id) + row));
    }
    return NULL;
}

const OpInfo *unregistered_op_info(Context *context, Text name) {
    static const OpDef empty_row = {0};
    const char *interned = intern(context, name);
    OpInfo *info = map_get(&context->op_infos, interned);
    if (!info) {
        info = NEW(context->arena, OpInfo);
        *info = (OpInfo){.context = context, .name = interned, .def = &empty_row};
        map_put(&context->op_infos, interned, info);
    }
    return info;
}

const Part *find_part(const OpInfo *info, Text name) {
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++)
        for (size_t i = 0; i < info->parts[kind].count; i++)
            if (text_is(name, info->parts[kind].items[i].name))
                return &info->parts[kind].items[i];
    return NULL;
}

Range group_range(const Parts *parts, const uint32_t *segments, size_t total, size_t group) {
    assert(group < parts->count);
    if (!parts->variable_count)
        return (Range){group, 1};
    size_t fixed = parts->count - parts->variable_count;
    size_t share = total > fixed ? (total - fixed) / parts->variable_count : 0;
    Range range = {0};
    for (size_t i = 0; i <= group; i++) {
        range.first += range.count;
        range.count = segments ? segments[i] : parts->items[i].arity == ARITY_ONE ? 1 : share;
    }
    return range;
}
