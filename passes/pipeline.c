#include "passes/pipeline.h"

#include "dialects/core/support/clock.h"
#include "dialects/core/text/reader.h"
#include "dialects/core/verify/verifier.h"
#include "passes/generic/trace.h"
#include "passes/hosts/points.h"
#include "passes/passes.h"

typedef enum When {
    ALWAYS = 0,
    TUNED = 1 << 0,           /* not at opt_level 0 */
    LOWERING = 1 << 1,        /* not for GOAL_BUFFERIZED */
    BY_NAME = 1 << 2,         /* only when it is asked for */
    AFTER_HOSTS_TOO = 1 << 3, /* again at a later point, if a host has edited by then */
} When;

static const struct Step {
    const PassDef *pass; /* NULL at a point where hosts' passes run */
    unsigned when;       /* or that point */
} steps[] = {
    /* Signatures are final at the start point. Hosts' passes there may build StableHLO too. */
    {&legalize_llvm_pass, ALWAYS},
    {&legalize_frontends_pass, ALWAYS},
    {NULL, POINT_START},
    {&legalize_llvm_pass, AFTER_HOSTS_TOO},
    {&legalize_frontends_pass, AFTER_HOSTS_TOO},

    /* Fewer kinds of op. Shapes are checked before a rewrite can lose sight of one. */
    {&flatten_modules_pass, AFTER_HOSTS_TOO},
    {&symbol_dce_pass, ALWAYS},
    {&erase_signs_pass, LOWERING},
    {&simplify_casts_pass, AFTER_HOSTS_TOO},
    {&lower_affine_pass, AFTER_HOSTS_TOO},
    {&lower_masks_pass, AFTER_HOSTS_TOO},
    {&generalize_pass, AFTER_HOSTS_TOO},
    {&check_shapes_pass, AFTER_HOSTS_TOO | LOWERING},
    {&inline_pass, ALWAYS},
    {&keep_writes_pass, ALWAYS},
    {&zero_unwritten_pass, LOWERING},
    {&canonicalize_pass, ALWAYS},
    {&refine_shapes_pass, TUNED | LOWERING},
    {&cse_pass, ALWAYS},
    {&normalize_sums_pass, AFTER_HOSTS_TOO | LOWERING},

    /* Fewer and larger loop nests. A rewrite that makes work on weights comes before these. */
    {&raise_pass, TUNED | LOWERING},
    {&precompute_pass, TUNED | LOWERING},
    {&fuse_pass, TUNED},
    {&decompose_pass, AFTER_HOSTS_TOO},
    {&canonicalize_pass, TUNED},
    {&cse_pass, TUNED},

    /* Tensors become buffers. What is built after the checks is trusted. */
    {NULL, POINT_BEFORE_BUFFERIZATION},
    {&bufferize_pass, ALWAYS},
    {NULL, POINT_AFTER_BUFFERIZATION},
    {&canonicalize_pass, ALWAYS},
    {&check_buffers_pass, LOWERING},
    {&check_bounds_pass, LOWERING},

    /* Loop nests become loops. Tiling shrinks temporaries, so buffers are placed afterwards. */
    {&privatize_pass, TUNED | LOWERING},
    {&mark_kernels_pass, LOWERING},
    {&schedule_pass, TUNED | LOWERING},
    {&linalg_to_loops_pass, LOWERING},
    {&lower_affine_pass, TUNED | LOWERING},
    {&parallelize_pass, LOWERING},
    {&lower_scalars_pass, LOWERING},
    {&place_buffers_pass, ALWAYS},
    {&hold_buffers_pass, LOWERING},
    {&free_buffers_pass, ALWAYS},

    /* Down to the ops that jit/ takes. */
    {&lower_vectors_pass, LOWERING},
    {&canonicalize_pass, LOWERING},
    {&hoist_pass, TUNED | LOWERING},
    {&cse_pass, TUNED | LOWERING},
    {&reconcile_casts_pass, LOWERING},

    /* Loops written by hand, whose index arithmetic is now at its plainest. */
    {&widen_loops_pass, TUNED | LOWERING},
    {&hoist_pass, TUNED | LOWERING},
    {&cse_pass, TUNED | LOWERING},
    {&dce_pass, TUNED | LOWERING},

    {&fix_arguments_pass, BY_NAME}, /* part of the start point */
    {&results_to_out_params_pass, BY_NAME},
    {&lower_host_arrays_pass, BY_NAME},
    {&lower_hosts_pass, BY_NAME},
};

const PassDef *pass_at(Registry registry, size_t index) {
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        size_t first = 0;
        while (steps[first].pass != steps[i].pass)
            first++;
        if (steps[i].pass && first == i && index-- == 0)
            return steps[i].pass;
    }
    for (size_t id = BUILT_IN_DIALECT_COUNT; id < registry.count; id++) {
        const HostDialect *dialect = host_dialect(registry, id);
        if (index < dialect->passes.count)
            return &dialect->passes.items[index]->def;
        index -= dialect->passes.count;
    }
    return NULL;
}

const PassDef *find_pass(Registry registry, Text name) {
    const PassDef *def;
    for (size_t i = 0; (def = pass_at(registry, i)) && !text_is(name, def->name); i++) {
    }
    return def;
}

bool find_unknown_pass(Registry registry, const char *names, Suggestion *out) {
    *out = (Suggestion){0};
    while (next_name(&names, &out->wanted)) {
        if (find_pass(registry, out->wanted))
            continue;
        for (size_t i = 0; pass_at(registry, i); i++)
            suggest(out, text_of(pass_at(registry, i)->name));
        return true;
    }
    return false;
}

Status check_pass_names(Context *context, const char *names) {
    Suggestion near;
    if (!find_unknown_pass(context->registry, names, &near))
        return STATUS_OK;
    return error_at(context, STATUS_MISUSE, (Location){0}, "unknown pass '%.*s'%s",
                    TEXT_ARG(near.wanted), hint_text(context, "", &near));
}

static Status run_on_functions(Pass *pass, Op *root, const PassDef *def) {
    for (Op *op = walk_next(root, root); op;) {
        bool is_function = has_trait(op, OP_FUNCTION);
        if (is_function && body_of(op, 0))
            TRY(def->on_function(pass, op));
        op = is_function ? walk_past(root, op) : walk_next(root, op);
    }
    return STATUS_OK;
}

static Status verify_after(Op *module, const PassDef *def, bool blames_host) {
    Context *context = context_of(module);
    if (verify(module) == STATUS_OK)
        return STATUS_OK;
    if (!blames_host && context->diagnostics.error.status == STATUS_INVALID)
        context->diagnostics.error.status = STATUS_INTERNAL;
    return note_at(context, (Location){0}, "the pass '%s' left this invalid IR", def->name);
}

Status run_pass(Op *module, const PassOptions *options, const PassDef *def) {
    Context *context = context_of(module);
    Pass pass = {context, context->scratch, options, def};
    size_t host_edits = context->host_edits;
    double start = seconds_now();
    context->running_pass = def->name;
    TRY(def->on_module ? def->on_module(&pass, module) : run_on_functions(&pass, module, def));
    TRY(context->diagnostics.error.status); /* a host's fold has no other way to fail */
    double seconds = seconds_now() - start;
    bool has_host_edited = context->host_edits != host_edits;
    if (has_host_edited)
        TRY(verify_after(module, def, true));
    trace_pass(def->name, module);
    if (options->after_pass)
        options->after_pass(options->user, def->name, module, seconds);
    if (options->verify_each && !has_host_edited)
        TRY(verify_after(module, def, false));
    arena_free(context->scratch);
    return STATUS_OK;
}

/* Since hosts may build any op, those that the pipeline has left behind are lowered again. */
static Status catch_up(Op *module, const PassOptions *options, unsigned skipped) {
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i].when & AFTER_HOSTS_TOO && !(steps[i].when & skipped))
            TRY(run_pass(module, options, steps[i].pass));
    return STATUS_OK;
}

Status run_pipeline(Op *module, const PassOptions *options, Goal goal) {
    const Context *context = context_of(module);
    unsigned skipped =
        BY_NAME | (options->opt_level ? 0 : TUNED) | (goal == GOAL_LOWERED ? 0 : LOWERING);
    size_t host_edits = 0;
    for (const struct Step *step = steps; step < steps + COUNT_OF(steps); step++) {
        if (step->pass) {
            TRY(step->when & skipped ? STATUS_OK : run_pass(module, options, step->pass));
            continue;
        }
        TRY(run_point(module, options, step->when));
        if (step->when != POINT_START && context->host_edits != host_edits)
            TRY(catch_up(module, options, skipped));
        host_edits = context->host_edits;
    }
    return STATUS_OK;
}
