#include "engine/load/build.h"

#include "dialects/core/ir/symbols.h"
#include "dialects/core/support/suggest.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/func/func.h"
#include "dialects/llvm/llvm.h"
#include "dialects/memref/memref.h"
#include "dialects/ml_program/ml_program.h"
#include "engine/link/hosts.h"
#include "engine/load/describe.h"
#include "engine/weights/weights.h"
#include "passes/load/known.h"
#include "passes/load/load_function.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

/* In operations of the load function. LLVM's optimizer would take longer than it saves on fewer. */
enum { WORTH_OPTIMIZING = 200 << 20 };

typedef struct Build {
    Version *draft;
    Op *module;
    Context *context;
    const kiln_load_options *options;
    const Cpu *cpu;
    Map written;
} Build;

static bool is_global(const Op *op) {
    return op->code == MEMREF_GLOBAL || op->code == ML_PROGRAM_GLOBAL;
}

static Status refuse_name(Build *build, const char *what, const Suggestion *near) {
    build->draft->names_nothing = true;
    if (near->best.data)
        return error_at(build->context, STATUS_INVALID, (Location){0},
                        "there is no %s '%.*s'; did you mean '%.*s'?", what, TEXT_ARG(near->wanted),
                        TEXT_ARG(near->best));
    return error_at(build->context, STATUS_INVALID, (Location){0}, "there is no %s '%.*s'", what,
                    TEXT_ARG(near->wanted));
}

static Status expose(Build *build, Symbols *symbols, Text name) {
    Op *function = find_entry(symbols, build->module, name);
    if (function) {
        set_attr(function, "sym_visibility", NULL);
        return STATUS_OK;
    }
    Suggestion near = {.wanted = name};
    FOR_EACH_OP (op, body_of(build->module, 0))
        if (op->code == FUNC_FUNC && !is_declaration(op))
            suggest(&near, symbol_name(op));
    return refuse_name(build, "function", &near);
}

/* A resource with no bytes stands for the host's memory, and no pass can fold it. */
static void bind_global(Build *build, Op *global) {
    const Type *type = op_attr(global, "type")->type;
    if (!is_ranked(type))
        return;
    Attr resource = {.context = build->context, .kind = ATTR_RESOURCE, .text = symbol_name(global)};
    resource.type = tensor_type(type->shape, type->element);
    set_attr(global, global->code == MEMREF_GLOBAL ? "initial_value" : "value",
             attr_get(&resource));
}

static Status bind_memory(Build *build) {
    Context *context = build->context;
    Map seen = {.arena = context->scratch};
    LIST(Text) names = {0};
    WALK (op, build->module) {
        if (is_global(op) && table_find_text(&build->options->bindings_by_name, symbol_name(op)))
            bind_global(build, op);
        if (is_global(op))
            PUSH(context->scratch, &names, symbol_name(op));
        for (size_t i = 0; i < op->attributes.count; i++)
            if (attr_is(op->attributes.items[i].value, ATTR_RESOURCE))
                PUSH(context->scratch, &names, op->attributes.items[i].value->text);
    }
    for (size_t i = 0; i < names.count; i++)
        map_put(&seen, names.items[i].data, &seen);
    for (const Binding *binding = build->options->bindings; binding; binding = binding->next) {
        if (binding->file || map_get(&seen, intern(context, binding->key.name)))
            continue;
        Suggestion near = {.wanted = binding->key.name};
        for (size_t i = 0; i < names.count; i++)
            suggest(&near, names.items[i]);
        return refuse_name(build, "resource or global", &near);
    }
    return STATUS_OK;
}

static bool are_c_scalars(Types types) {
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (!(is_int_or_index(type) || is_float(type) || is_pointer(type)) ||
            (type->width != 32 && type->width != 64))
            return false;
    }
    return true;
}

static void mark_if_direct(Build *build, Op *declaration, Written *written) {
    kiln_engine *engine = build->draft->engine;
    const Type *type = written->type;
    if (type->results.count > 1 || !are_c_scalars(type->inputs) || !are_c_scalars(type->results))
        return;
    written->has_c_types = true;
    Provider provider = find_provider(engine, symbol_name(declaration), written->convention);
    if (can_call_directly(engine, symbol_name(declaration), &provider))
        set_attr(declaration, DIRECT_CALL, unit_attr(build->context));
}

static const char **argument_names_of(const Op *function) {
    const Block *body = body_of(function, 0);
    size_t count = signature_of(function)->inputs.count;
    const char **names = NEW_ARRAY(context_of(function)->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = argument(body, i)->name;
    return names;
}

static Status note_symbol(void *data, Op *op) {
    Build *build = data;
    if (op_attr(op, ON_LOAD) || op_attr(op, COMPUTED))
        return op_unsupported(op, "has an attribute that only kiln's own passes may set");
    if ((op->code != FUNC_FUNC && !is_global(op)) || (is_global(op) && op_attr(op, UNLISTED)))
        return STATUS_OK;
    Written *written = NEW(build->context->arena, Written);
    const Type *type = is_global(op) ? op_attr(op, "type")->type : signature_of(op);
    TRY(machine_form_of(type, op->location, &written->type));
    if (op_attr(op, "llvm.emit_c_interface"))
        written->convention = DESCRIPTOR_POINTERS;
    else if (op_attr(op, C_DECLARATION) || (op->code == FUNC_FUNC && passes_pointers(type)))
        written->convention = LOWERED_FIELDS;
    map_put(&build->written, op, written);
    if (parent_of(op) == build->module)
        map_put(&build->written, symbol_name(op).data, written);
    set_attr(op, DIRECT_CALL, NULL);
    /* Nothing else can define a private global, so one that is to be written is scratch memory. */
    if (op->code == MEMREF_GLOBAL && !is_public(op) && !op_attr(op, "constant") &&
        !op_attr(op, "initial_value"))
        set_attr(op, "initial_value", unit_attr(build->context));
    /* The host and later versions see its contents, even if this text never uses it. */
    if (op->code == MEMREF_GLOBAL ? !op_attr(op, "constant") : op_attr(op, "is_mutable") != NULL)
        set_attr(op, "sym_visibility", NULL);
    if (op->code == FUNC_FUNC && is_declaration(op))
        mark_if_direct(build, op, written);
    else if (op->code == FUNC_FUNC)
        written->argument_names = argument_names_of(op);
    return STATUS_OK;
}

static Status apply_options(Build *build) {
    Symbols symbols = {0};
    for (const Binding *exposed = build->options->exposed; exposed; exposed = exposed->next)
        TRY(expose(build, &symbols, exposed->key.name));
    for (const Fixing *fixing = build->options->fixings; fixing; fixing = fixing->next)
        TRY(expose(build, &symbols, fixing->function));
    return build->options->bindings ? bind_memory(build) : STATUS_OK;
}

static CodeOptions code_options(const Build *build, int opt_level, CodeForm form) {
    const Version *draft = build->draft;
    return (CodeOptions){.opt_level = opt_level,
                         .cpu = *build->cpu,
                         .form = form,
                         .debug_info = draft->settings.debug_info,
                         .has_lines = draft->settings.perf_map,
                         .threads = draft->engine->runtime.threads,
                         .machines = draft->engine->machines};
}

static void keep_objects(Version *draft, CompiledPieces objects, CompiledPieces *out) {
    for (size_t i = 0; i < objects.count; i++) {
        Text object = objects.items[i];
        object.data = arena_copy(&draft->arena, object.data, object.length, 1);
        PUSH(&draft->arena, out, object);
    }
}

static Status prepare_module(Build *build) {
    Context *context = build->context;
    const kiln_load_options *options = build->options;
    for (const Binding *binding = options->bindings; binding; binding = binding->next) {
        map_put(&context->resources, intern(context, binding->key.name), NULL);
        if (options->settings.fixes_weights)
            promise_unchanging(context, binding->key.name);
    }
    TRY(verify(build->module));
    /* The options look for the functions and globals that those of the llvm dialect become. */
    TRY(run_pass(build->module, &(PassOptions){0}, &legalize_llvm_pass));
    TRY(apply_options(build));
    arena_free(context->scratch);
    return STATUS_OK;
}

static Status lower(Build *build, Goal goal) {
    Settings settings = build->draft->settings;
    PassOptions passes = {
        .opt_level = settings.opt_level,
        .bounds_checks = settings.bounds_checks,
        .strict_fp = settings.strict_fp,
        .refuses_raw_accesses = settings.refuses_raw_accesses,
        .target = build->cpu->target,
        .verify_each = settings.verify_each,
        .profile = settings.profile,
        .fixings = with_weights(build->context->arena, build->options, build->options->fixings),
        .note_symbol = note_symbol,
        .user = build};
    return run_pipeline(build->module, &passes, goal);
}

Status emit_module(Version *draft, Op *module, const kiln_load_options *options, const Cpu *cpu,
                   const Emission *emission) {
    Context *context = context_of(module);
    Build build = {draft, module, context, options, cpu, {.arena = context->arena}};
    kiln_stage stage = emission->stage;
    TRY(prepare_module(&build));
    if (stage != KILN_STAGE_MLIR)
        TRY(lower(&build, stage == KILN_STAGE_BUFFERIZED ? GOAL_BUFFERIZED : GOAL_LOWERED));
    CompiledPieces pieces = {0};
    if (stage >= KILN_STAGE_LLVM) {
        int64_t work;
        (void)split_off_load_function(module, &work);
        CodeOptions code = code_options(&build, draft->settings.opt_level,
                                        stage == KILN_STAGE_LLVM ? CODE_LLVM_IR : CODE_ASSEMBLY);
        TRY(compile_module(module, &code, &pieces));
    } else {
        Buffer text = {.arena = context->arena};
        print_ir(&text, module, (PrintOptions){0});
        PUSH(context->arena, &pieces, buffer_text(&text));
    }
    for (size_t i = 0; i < pieces.count; i++)
        emission->print(emission->user, pieces.items[i].data, pieces.items[i].length);
    return STATUS_OK;
}

Status build_artifact(Version *draft, Op *module, const kiln_load_options *options,
                      const Cpu *cpu) {
    Context *context = context_of(module);
    Build build = {draft, module, context, options, cpu, {.arena = context->arena}};
    Settings settings = draft->settings;
    TRY(prepare_module(&build));
    TRY(lower(&build, GOAL_LOWERED));
    int64_t work;
    Op *at_load = split_off_load_function(module, &work);
    int load_level = at_load && work > WORTH_OPTIMIZING ? settings.opt_level : 0;
    CodeRequest requests[] = {
        {module, .options = code_options(&build, settings.opt_level, CODE_OBJECT)},
        {at_load, .options = code_options(&build, load_level, CODE_OBJECT)}};
    TRY(compile_modules(requests, at_load ? 2 : 1));
    keep_objects(draft, requests[0].pieces, &draft->code.objects);
    keep_objects(draft, requests[1].pieces, &draft->load_code.objects);
    return describe_module(draft, module, at_load, &build.written);
}
