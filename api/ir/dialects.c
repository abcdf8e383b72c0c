/* Checks a host's definition of a dialect, and makes rows of kiln's own op table from it. Each has
 * a context of its own, which holds its memory, and in which its rows are tried out. */
#include "api/ir/hooks.h"
#include "api/require.h"
#include "dialects/core/text/reader.h"
#include "engine/link/hosts.h"
#include "passes/pipeline.h"

#include <dlfcn.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

typedef struct Definer {
    Context *home;
    kiln_ir *ir;
    const kiln_dialect_def *given;
    DialectDefinition *made;
} Definer;

static const char *kept(const Definer *d, const char *string) {
    return string ? intern(d->home, text_of(string)) : NULL;
}

static void *user_of(const Definer *d, void *own) { return own ? own : d->given->user; }

static bool is_name(const char *name, const char *later_characters) {
    return name && *name && strchr(LETTERS, *name) && !name[strspn(name, later_characters)];
}

static Status check_member_name(const Definer *d, const char *noun, size_t index,
                                const char *name) {
    size_t length = strlen(d->given->name);
    if (name && strncmp(name, d->given->name, length) == 0 && name[length] == '.' &&
        is_name(name + length + 1, LETTERS DIGITS "."))
        return STATUS_OK;
    return misuse(d->ir, "%s #%zu needs its size, and a name such as '%s.name'", noun, index,
                  d->given->name);
}

static Status read_dependencies(const Definer *d) {
    PUSH(d->home->arena, &d->made->visible, &d->made->host.dialect);
    for (const char *at = d->given->depends; at && *(at += strspn(at, " "));) {
        Text name = {at, strcspn(at, " ")};
        const Dialect *dialect = find_dialect(d->home->registry, name);
        if (!dialect)
            return misuse(d->ir, "it depends on '%.*s', which is not defined", TEXT_ARG(name));
        PUSH(d->home->arena, &d->made->visible, dialect);
        at += name.length;
    }
    return STATUS_OK;
}

static Status read_types(const Definer *d) {
    for (size_t i = 0; i < d->given->type_count; i++) {
        const kiln_type_def *row = ROW_AT(d->given->types, i);
        TRY(check_member_name(d, "type", i, row ? row->name : NULL));
        kiln_type_def copy = {sizeof copy, kept(d, row->name), kept(d, row->machine), row->lower,
                              user_of(d, row->user)};
        if (!copy.machine == !copy.lower)
            return misuse(d->ir, "'%s' needs one of `machine` and `lower`", row->name);
        for (size_t j = 0; j < i; j++)
            if (d->made->types.items[j].name == copy.name)
                return misuse(d->ir, "the type '%s' is defined twice", row->name);
        PUSH(d->home->arena, &d->made->types, copy);
    }
    for (size_t i = 0; i < d->made->types.count; i++)
        if (d->made->types.items[i].machine)
            TRY(find_machine_type(opaque_type(d->home, text_of(d->made->types.items[i].name)),
                                  (Location){0}, &(const Type *){0}));
    return STATUS_OK;
}

/* A rule for each type that its rows may name. */
static const Rule *make_rules(const Definer *d) {
    Arena *arena = d->home->arena;
    LIST(Rule) rules = {0};
    for (size_t v = 0; v < d->made->visible.count; v++) {
        const Dialect *dialect = d->made->visible.items[v];
        const DialectDefinition *other = (const DialectDefinition *)dialect;
        for (size_t i = 0; dialect->machine_type && i < other->types.count; i++) {
            const kiln_type_def *type = &other->types.items[i];
            const char *name = arena_printf(arena, "!%s", type->name);
            PUSH(arena, &rules,
                 (Rule){name, name, .opaque = type->name, .has_parameters = type->lower != NULL});
        }
    }
    PUSH(arena, &rules, (Rule){0});
    return rules.items;
}

static Status read_traits(const Definer *d, const kiln_op_def *given, uint32_t *out) {
    static const struct {
        uint32_t given;
        Trait own;
    } traits[] = {
        {KILN_OP_PURE, OP_NO_EFFECTS},
        {KILN_OP_READS, OP_READS},
        {KILN_OP_WRITES, OP_WRITES},
        {KILN_OP_REGION_EFFECTS, OP_REGION_EFFECTS},
        {KILN_OP_MAY_FAIL, OP_MAY_TRAP},
        {KILN_OP_CONSTANT, OP_CONSTANT | OP_NO_EFFECTS},
        {KILN_OP_COMMUTATIVE, OP_COMMUTATIVE},
        {KILN_OP_ELEMENTWISE, OP_ELEMENTWISE},
        {KILN_OP_TERMINATOR, OP_TERMINATOR},
        {KILN_OP_ISOLATED, OP_ISOLATED},
        {KILN_OP_SINGLE_BLOCK, OP_SINGLE_BLOCK},
        {KILN_OP_NO_TERMINATOR, OP_NO_TERMINATOR},
    };
    uint32_t left = given->traits;
    for (size_t i = 0; i < COUNT_OF(traits); left &= ~traits[i++].given)
        *out |= given->traits & traits[i].given ? traits[i].own : 0;
    return left ? misuse(d->ir, "'%s' has traits that this release does not know", given->name)
                : STATUS_OK;
}

static Status read_op(const Definer *d, const kiln_op_def *given, OpDef *out) {
    HostOp *op = NEW(d->home->arena, HostOp);
    *op =
        (HostOp){{given->function || given->callback, kept(d, given->signature)}, *given, d->made};
    op->def.user = user_of(d, given->user);
    *out = (OpDef){.name = kept(d, given->name),
                   .summary = "",
                   .operands = kept(d, given->operands),
                   .results = kept(d, given->results),
                   .attributes = kept(d, given->attributes),
                   .regions = kept(d, given->regions),
                   .parents = kept(d, given->parents),
                   .syntax = kept(d, given->syntax),
                   .verify = verify_host_op,
                   .fold = given->fold ? fold_host_op : NULL,
                   .data = op};
    if (given->function && given->callback)
        return misuse(d->ir, "'%s' has both a function and a callback", given->name);
    return read_traits(d, given, &out->traits);
}

static bool has_one(const OpInfo *info, PartKind kind) {
    return info->parts[kind].count == 1 && !info->parts[kind].variable_count;
}

/* NULL if there is nothing. */
static const char *fault_in(const OpInfo *info) {
    const OpDef *def = info->def;
    const Bound *bound = def->data;
    if (info->row_error)
        return info->row_error;
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++)
        if (info->parts[kind].count > MAX_PARTS)
            return "it has more than 16 parts of one kind";
    if (info->parts[PART_RESULT].variable_count > 1 || info->parts[PART_REGION].variable_count > 1)
        return "only one group of results, and one of regions, may vary in length";
    if (def->syntax && (strstr(def->syntax, "custom<") || strstr(def->syntax, "ref(")))
        return "its syntax cannot have custom directives";
    const Part *value = find_part(info, text_of("value"));
    if (def->traits & OP_CONSTANT &&
        !(value && value->kind == PART_ATTRIBUTE && value->arity == ARITY_ONE &&
          has_one(info, PART_RESULT) && !def->operands && !def->regions))
        return "a constant has the attribute 'value', one result, and no operands or regions";
    if (def->fold && !has_one(info, PART_RESULT))
        return "only an op with one result can fold";
    if (def->regions && def->traits & OP_ELEMENTWISE)
        return "an elementwise op has no regions";
    if (bound->is_bound ? def->regions || def->traits & OP_TERMINATOR : bound->signature != NULL)
        return "only an op with a function has a signature, and it has no regions and ends no "
               "block";
    return syntax_error(info);
}

static Status check_op(const Definer *d, const OpInfo *info) {
    const char *fault = fault_in(info), *signature = ((const Bound *)info->def->data)->signature;
    if (fault)
        return misuse(d->ir, "in '%s': %s", info->name, fault);
    const Parts *attributes = &info->parts[PART_ATTRIBUTE];
    for (const Part *part = attributes->items; part != attributes->items + attributes->count;
         part++)
        if (part->default_text && !default_attr(info, part))
            return note_at(d->home, (Location){0}, "in the default of '%s' in '%s'", part->name,
                           info->name);
    const Type *type;
    if (signature && type_from_text(d->home, text_of(signature), &type) != STATUS_OK)
        return note_at(d->home, (Location){0}, "in the signature of '%s'", info->name);
    if (signature && type->kind != TYPE_FUNCTION)
        return misuse(d->ir, "the signature of '%s' is not a function type", info->name);
    return STATUS_OK;
}

static Status read_ops(const Definer *d) {
    size_t count = d->given->op_count;
    if (count > ROW(UINT32_MAX))
        return error_at(d->home, STATUS_LIMIT, (Location){0}, "a dialect has at most %u ops",
                        ROW(UINT32_MAX));
    OpDef *rows = NEW_ARRAY(d->home->arena, OpDef, count);
    for (size_t i = 0; i < count; i++) {
        const kiln_op_def *row = ROW_AT(d->given->ops, i);
        TRY(check_member_name(d, "op", i, row ? row->name : NULL));
        TRY(read_op(d, row, &rows[i]));
    }
    d->made->host.dialect.ops = rows;
    d->made->host.dialect.op_count = count;
    for (size_t i = 0; i < count; i++) {
        const OpInfo *info = find_op_info(d->home, text_of(rows[i].name));
        if (info->def != &rows[i])
            return misuse(d->ir, "the op '%s' is defined twice", info->name);
        TRY(check_op(d, info));
    }
    return STATUS_OK;
}

static Status read_canonicalizations(const Definer *d) {
    Dialect *dialect = &d->made->host.dialect;
    PatternSet given = {d->given->canonicalizations, d->given->canonicalization_count,
                        d->given->user, .dialect = d->made};
    TRY(read_patterns(d->ir, d->home->arena, given, &dialect->canonicalizations));
    for (size_t i = 0; i < given.count; i++) {
        const Pattern *pattern = &dialect->canonicalizations.items[i];
        if (!pattern->root || op_info(d->home, pattern->root)->dialect != dialect)
            return misuse(d->ir, "the canonicalization '%s' must be for an op of '%s'",
                          pattern->name, dialect->name);
    }
    return STATUS_OK;
}

static Status read_passes(const Definer *d) {
    static const PipelinePoint points[] = {[KILN_BY_NAME] = POINT_NONE,
                                           [KILN_AT_START] = POINT_START,
                                           [KILN_BEFORE_BUFFERIZATION] = POINT_BEFORE_BUFFERIZATION,
                                           [KILN_AFTER_BUFFERIZATION] = POINT_AFTER_BUFFERIZATION};
    for (size_t i = 0; i < d->given->pass_count; i++) {
        const kiln_pass_def *row = ROW_AT(d->given->passes, i);
        if (!row || !is_name(row->name, LETTERS DIGITS ".-") || !row->run ||
            (size_t)row->point >= COUNT_OF(points))
            return misuse(d->ir, "pass #%zu needs its size, a name, a point and a function", i);
        if (find_pass(d->home->registry, text_of(row->name)))
            return misuse(d->ir, "there is a pass '%s' already", row->name);
        PassHook *hook = NEW(d->home->arena, PassHook);
        PassDef def = {kept(d, row->name), "A plugin's pass.", .on_module = run_host_pass};
        *hook = (PassHook){{def, points[row->point]}, row->run, user_of(d, row->user), d->made};
        PUSH(d->home->arena, &d->made->host.passes, &hook->pass);
    }
    return STATUS_OK;
}

static Status read_dialect(void *data) {
    Definer *d = data;
    Context *home = d->home;
    d->ir = view_of(home);
    if (find_dialect(home->registry, text_of(d->given->name)))
        return misuse(d->ir, "there is a dialect '%s' already", d->given->name);
    d->made = NEW(home->arena, DialectDefinition);
    d->made->host = (HostDialect){{.name = kept(d, d->given->name),
                                   .materialize = materialize_for_host,
                                   .machine_type = find_machine_type},
                                  .version = kept(d, d->given->version)};
    TRY(read_dependencies(d));

    LIST(const Dialect *) with_it = {0};
    for (size_t id = 0; id < home->registry.count; id++)
        PUSH(home->arena, &with_it, home->registry.dialects[id]);
    PUSH(home->arena, &with_it, &d->made->host.dialect);
    home->registry = (Registry){with_it.items, with_it.count};

    TRY(read_types(d));
    d->made->host.dialect.rules = make_rules(d);
    TRY(read_ops(d));
    TRY(read_canonicalizations(d));
    TRY(read_passes(d));
    arena_free(home->scratch);
    return STATUS_OK;
}

static kiln_error *bind_ops(kiln_engine *engine, const Dialect *dialect) {
    for (size_t i = 0; i < dialect->op_count; i++) {
        const kiln_op_def *def = &((const HostOp *)dialect->ops[i].data)->def;
        if (def->function)
            CHECK(kiln_define_function(engine, dialect->ops[i].name, NULL, def->function));
        if (def->callback)
            CHECK(
                kiln_define_callback(engine, dialect->ops[i].name, NULL, def->callback, def->user));
    }
    return NULL;
}

static kiln_error *define_dialect(kiln_engine *engine, const kiln_dialect_def *given) {
    Registry registry = registry_of(engine);
    if (registry.count == COUNT_OF(engine->dialects.all))
        return make_error(engine->heap, KILN_LIMIT, "an engine takes at most %d dialects",
                          MAX_HOST_DIALECTS);
    Definer d = {context_create(engine->heap, registry, given->name, (Text){0}), .given = given};
    if (!d.home)
        return out_of_memory();
    kiln_error *error = context_guard(d.home, read_dialect, &d) == STATUS_OK
                            ? bind_ops(engine, &d.made->host.dialect)
                            : diagnostic_error(engine->heap, d.home, &d.home->diagnostics.error);
    if (error)
        context_destroy(d.home);
    else
        add_dialect(&engine->dialects, &d.made->host, d.home);
    return error;
}

kiln_error *kiln_define_dialect(kiln_engine *engine, const kiln_dialect_def *dialect) {
    REQUIRE(engine != NULL && dialect != NULL && dialect->size >= sizeof(kiln_dialect_def));
    if (!is_name(dialect->name, LETTERS DIGITS))
        return make_error(NULL, KILN_BAD_ARGUMENT,
                          "a dialect needs a name of letters, digits and underscores");
    pthread_mutex_lock(&engine->dialects.adding);
    kiln_error *error = define_dialect(engine, dialect);
    pthread_mutex_unlock(&engine->dialects.adding);
    return error;
}

kiln_error *kiln_add_plugin(kiln_engine *engine, const char *path) {
    REQUIRE(engine != NULL && path != NULL && path[0] != '\0');
    void *library;
    CHECK(open_library(engine, path, KILN_ABI_C, &library));
    __typeof__(kiln_plugin_init) *init =
        (__typeof__(kiln_plugin_init) *)dlsym(library, "kiln_plugin_init");
    if (!init)
        return make_error(engine->heap, KILN_NOT_FOUND,
                          "'%s' is no plugin: it does not define kiln_plugin_init", path);
    return init(engine);
}
