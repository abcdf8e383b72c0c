#include "api/cli/fixed.h"

#include "api/cli/analysis.h"
#include "api/cli/report.h"
#include "api/cli/values/arguments.h"
#include "dialects/core/verify/verifier.h"
#include "engine/load/host_types.h"
#include "engine/stored/open.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

bool take_argument_option(Arena *arena, int option, Invocation *invocation) {
    if (option == 'e')
        invocation->entry = optarg + (*optarg == '@');
    else if (option >= OPTION_ARGUMENT && option < FIRST_OPTION_AFTER_ARGUMENTS)
        PUSH(arena, &invocation->arguments, (Given){optarg, option});
    else
        return false;
    return true;
}

bool fixes_any(const Invocation *invocation) {
    for (size_t i = 0; i < invocation->arguments.count; i++)
        if (invocation->arguments.items[i].option != OPTION_ARGUMENT)
            return true;
    return false;
}

typedef struct Query {
    const CommandSettings *settings;
    kiln_function_info function;
    kiln_type *types;
} Query;

/* As the outside sees them, which is without weights, and for StableHLO without tuples. */
static Status read_parameters(Op *module, void *data) {
    Query *query = data;
    Arena *arena = query->settings->arena;
    PassOptions options = pass_options(query->settings, (Target){0});
    TRY(verify(module));
    Op *function = find_entry(&(Symbols){0}, module, text_of(query->function.name));
    if (!function)
        return error_at(context_of(module), STATUS_MISUSE, (Location){0},
                        "there is no function '%s'", query->function.name);
    set_attr(function, "sym_visibility", NULL);
    TRY(run_pass(module, &options, &legalize_frontends_pass));
    TRY(run_pass(module, &options, &fix_arguments_pass));
    const Type *signature =
        signature_of(find_entry(&(Symbols){0}, module, text_of(query->function.name)));
    query->function.signature = spell_type(arena, signature);
    query->function.argument_count = signature->inputs.count;
    query->types = NEW_ARRAY(arena, kiln_type, signature->inputs.count);
    for (size_t i = 0; i < signature->inputs.count; i++) {
        const Type *type = signature->inputs.items[i];
        bool is_array = is_tensor(type) || is_memref(type);
        query->types[i] =
            (kiln_type){spell_type(arena, type), is_array ? KILN_ARRAY : KILN_SCALAR,
                        element_for(is_array ? type->element : type),
                        type->is_unranked ? KILN_UNRANKED : (int32_t)rank_of(type),
                        .sizes = COPY_ARRAY(arena, int64_t, type->shape.items, rank_of(type))};
    }
    return STATUS_OK;
}

/* NULL if it is not known, which the load then explains. */
static const kiln_type *type_in_exported(Arena *arena, Text file, Text resource) {
    const kiln_value *value = find_fixed_argument(arena, file, resource);
    if (!value)
        return NULL;
    const char *text = element_name(value->element);
    if (value->kind == KILN_ARRAY)
        text = arena_printf(arena, "an array of %s of sizes %s", text,
                            sizes_text((char[SIZES_TEXT_ROOM]){0}, value->rank, value->sizes));
    kiln_type type = {text, value->kind, value->element, value->rank, .sizes = value->sizes};
    return COPY_ARRAY(arena, kiln_type, &type, 1);
}

kiln_error *make_fixings(const CommandSettings *settings, const char *name, Text text,
                         Invocation *invocation) {
    if (!fixes_any(invocation))
        return NULL;
    GivenList arguments = invocation->arguments;
    Query query = {settings, .function.name = invocation->entry};
    bool is_exported = is_elf_file(text);
    if (!is_exported)
        CHECK(with_module(settings, name, text, read_parameters, &query));
    if (!is_exported && arguments.count > query.function.argument_count)
        return check_argument_count(&query.function, arguments.count);
    Fixing *fixings = invocation->fixings = NEW_ARRAY(settings->arena, Fixing, arguments.count);
    Random random = FIRST_RANDOM;
    for (size_t i = 0; i < arguments.count; i++) {
        Given *given = &arguments.items[i];
        if (is_exported && given->option != OPTION_FIX) {
            given->option = OPTION_ARGUMENT; /* whose sizes the export has settled */
            continue;
        }
        Text what =
            text_of(arena_printf(settings->arena, "argument %zu of @%s", i, invocation->entry));
        fixings[i] =
            (Fixing){text_of(invocation->entry), i, given->option == OPTION_FIX, .resource = what};
        const kiln_type *type =
            is_exported ? type_in_exported(settings->arena, text, what) : &query.types[i];
        kiln_error *error = make_value(given->text, type, &random, &fixings[i].value);
        if (error)
            return reword(
                error, NOWHERE,
                arena_printf(settings->arena, "argument %zu of '@%s'", i, invocation->entry));
    }
    for (size_t i = arguments.count; i-- > 1;)
        fixings[i - 1].next =
            arguments.items[i].option == OPTION_ARGUMENT ? fixings[i].next : &fixings[i];
    return NULL;
}

const Fixing *first_fixing(const Invocation *invocation) {
    const Fixing *first = invocation->fixings;
    return first && invocation->arguments.items[0].option == OPTION_ARGUMENT ? first->next : first;
}

void release_fixings(Invocation *invocation) {
    for (size_t i = 0; invocation->fixings && i < invocation->arguments.count; i++)
        kiln_value_release(&invocation->fixings[i].value);
    invocation->fixings = NULL;
}
