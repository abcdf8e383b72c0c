#include "engine/compiler.h"

#include "engine/load/compile.h"
#include "engine/load/describe.h"
#include "engine/stored/export.h"

static Status find_host_cpu(void *data) {
    kiln_engine *engine = data;
    return find_cpu(engine->cpu_context, NULL, &engine->cpu);
}

static kiln_error *start_compiler(kiln_engine *engine) {
    const Heap *heap = engine->heap;
    start_dialects(&engine->dialects);
    CHECK(linker_create(heap, &engine->linker));
    engine->machines = machines_create(heap);
    Context *context = engine->cpu_context =
        context_create(heap, registry_of(engine), "", (Text){0});
    if (!engine->machines || !context)
        return out_of_memory();
    if (context_guard(context, find_host_cpu, engine) != STATUS_OK)
        return diagnostic_error(heap, context, &context->diagnostics.error);
    return NULL;
}

static void finish_compiler(kiln_engine *engine) {
    finish_dialects(&engine->dialects);
    linker_destroy(engine->linker);
    if (engine->machines)
        machines_destroy(engine->machines);
    if (engine->cpu_context)
        context_destroy(engine->cpu_context);
}

typedef struct TypeSpelling {
    Context *context;
    const char *text;
} TypeSpelling;

static Status respell(void *data) {
    TypeSpelling *spelling = data;
    Context *context = spelling->context;
    const Type *type;
    TRY(type_from_text(context, context->source, &type));
    if (type->kind != TYPE_FUNCTION)
        return error_at(context, STATUS_SYNTAX, (Location){0}, "'%s' is not a function type",
                        context->source.data);
    spelling->text = spell_type(context->arena, type);
    return STATUS_OK;
}

static kiln_error *copy_signature(kiln_engine *engine, const char *name, const char *written,
                                  const char **out) {
    Context *context = context_create(engine->heap, registry_of(engine), name, text_of(written));
    if (!context)
        return out_of_memory();
    TypeSpelling spelling = {.context = context};
    kiln_error *error = NULL;
    if (context_guard(context, respell, &spelling) != STATUS_OK)
        error = diagnostic_error(engine->heap, context, &context->diagnostics.error);
    else if (!(*out = heap_string(engine->heap, text_of(spelling.text))))
        error = out_of_memory();
    context_destroy(context);
    return error;
}

static Status add_bridge(Version *draft, const Cpu *cpu, const Import *import) {
    Text object;
    TRY(compile_bridge(&draft->arena, draft->engine->machines, cpu, ffi_type_of(import->interface),
                       import->bridge, &object));
    PUSH(&draft->arena, &draft->code.objects, object);
    return STATUS_OK;
}

static const CompilerTable table = {
    .start = start_compiler,
    .finish = finish_compiler,
    .compile = compile_draft,
    .export = export_source,
    .respell = copy_signature,
    .add_bridge = add_bridge,
    .link = link_image,
    .unlink = unlink_image,
};

const CompilerTable *const compiler = &table;
