/* The entries that make, verify, trace and load a module of the host's own. */
#include "api/ir/view.h"
#include "api/require.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/upgrade/upgrade.h"
#include "engine/load/compile.h"
#include "passes/pipeline.h"

static Status read_module(void *data) {
    Context *context = data;
    context->source_name = arena_string(context->arena, text_of(context->source_name));
    context->source.data = arena_string(context->arena, context->source);
    Op *module;
    TRY(parse_source(context, &older_spellings, &module));
    TRY(verify(module));
    arena_free(context->scratch);
    if (!context->source.length)
        module->location = (Location){0};
    kiln_ir *ir = view_of(context);
    ir->module = module;
    ir->outermost.may_edit = true;
    ir->outermost.cursor = builder_at_end(context, body_of(module, 0), (Location){0});
    return STATUS_OK;
}

kiln_error *kiln_ir_create(kiln_engine *engine, const char *name, const char *text, size_t length,
                           kiln_ir **out) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0) && out != NULL);
    Source source = {name, .text = {text ? text : "", length}};
    CHECK(check_text_length(engine, &source));
    Context *context = context_create(engine->heap, registry_of(engine), name, source.text);
    if (!context)
        return out_of_memory();
    if (context_guard(context, read_module, context) != STATUS_OK) {
        kiln_error *error = diagnostic_error(engine->heap, context, &context->diagnostics.error);
        context_destroy(context);
        return error;
    }
    context->host_view->engine = engine;
    *out = context->host_view;
    return NULL;
}

/* Unwinds. */
static void need_outermost(kiln_ir *ir) {
    if (ir->hook != &ir->outermost)
        REFUSE(ir, "this is not for a hook");
}

static void refuse_to_destroy(kiln_ir *ir) {
    ENTER();
    self->entry = "kiln_ir_destroy";
    need_outermost(self);
}

void kiln_ir_destroy(kiln_ir *ir) {
    if (!ir || ir->hook != &ir->outermost) {
        refuse_to_destroy(ir);
        return;
    }
    end_trace(ir->context);
    arena_free(&ir->outermost.lists);
    context_destroy(ir->context);
}

kiln_error *kiln_ir_verify(kiln_ir *ir) {
    ENTER(hand_over(&entry));
    need_editing(self);
    must(self, verify(self->module));
    if (self->hook == &self->outermost)
        arena_free(self->context->scratch);
    return NULL;
}

static kiln_error *source_of(kiln_ir *ir, Source *out) {
    ENTER(hand_over(&entry));
    self->entry = "kiln_ir_load";
    need_outermost(self);
    Context *context = self->context;
    arena_free(context->scratch);
    must(self, verify(self->module));
    Buffer text = {.arena = context->scratch};
    if (self->engine->cache.folder)
        print_ir(&text, self->module, (PrintOptions){.is_generic = true, .has_locations = true});
    *out = (Source){context->source_name, context->source, .built = self->module,
                    .built_text = buffer_text(&text)};
    return NULL;
}

kiln_error *kiln_ir_load(kiln_ir *ir, const kiln_load_options *options, kiln_module **out) {
    Source source;
    CHECK(source_of(ir, &source));
    source.options = or_default(options);
    return load_source(ir->engine, &source, out);
}

kiln_error *kiln_emit(kiln_engine *engine, const char *name, const char *text, size_t length,
                      const kiln_load_options *options, kiln_stage stage, kiln_print_callback print,
                      void *user) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0) && print != NULL);
    REQUIRE(stage >= KILN_STAGE_MLIR && stage <= KILN_STAGE_ASSEMBLY);
    Source source = {name, {text ? text : "", length}, .options = or_default(options)};
    return emit_source(engine, &source, &(Emission){stage, print, user});
}

kiln_error *read_trace(const kiln_trace *trace, TraceOptions *out) {
    enum { ALL_FLAGS = 2 * KILN_TRACE_ALL_PASSES - 1 };
    if (trace && (!ROW_AT(trace, 0) || trace->flags > ALL_FLAGS))
        return make_error(NULL, KILN_BAD_ARGUMENT, "a kiln_trace needs its size, and known flags");
    *out = (TraceOptions){0};
    if (trace)
        *out = (TraceOptions){trace->flags & KILN_TRACE_HOST_PATTERNS,
                              trace->flags & KILN_TRACE_OWN_PATTERNS,
                              trace->flags & KILN_TRACE_ALL_PASSES,
                              trace->passes,
                              trace->print,
                              trace->user};
    return NULL;
}

kiln_error *kiln_load_options_set_trace(kiln_load_options *options, const kiln_trace *trace) {
    REQUIRE(options != NULL);
    TraceOptions read;
    CHECK(read_trace(trace, &read));
    return set_trace(options, read) ? NULL : out_of_memory();
}

kiln_error *kiln_ir_set_trace(kiln_ir *ir, const kiln_trace *trace) {
    ENTER(hand_over(&entry));
    need_outermost(self);
    TraceOptions read;
    CHECK(read_trace(trace, &read));
    must(self, check_pass_names(self->context, read.passes));
    end_trace(self->context);
    begin_trace(self->module, read);
    return NULL;
}
