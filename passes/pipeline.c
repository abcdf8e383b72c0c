#include "passes/pipeline.h"

#include "dialects/core/verify/verifier.h"
#include "passes/passes.h"

#include <time.h>

typedef enum When {
    ALWAYS = 0,
    TUNED = 1 << 0,    /* not at opt_level 0 */
    LOWERING = 1 << 1, /* not for GOAL_BUFFERIZED */
    BY_NAME = 1 << 2,  /* only when it is asked for */
} When;

static const struct Step {
    const PassDef *pass;
    unsigned when;
} steps[] = {
    /* Fewer kinds of op. Shapes are checked before a rewrite can lose sight of one. */
    {&flatten_modules_pass, ALWAYS},
    {&symbol_dce_pass, ALWAYS},
    {&simplify_casts_pass, ALWAYS},
    {&lower_affine_pass, ALWAYS},
    {&lower_masks_pass, ALWAYS},
    {&generalize_pass, ALWAYS},
    {&check_shapes_pass, LOWERING},
    {&inline_pass, ALWAYS},
    {&keep_writes_pass, ALWAYS},
    {&canonicalize_pass, ALWAYS},
    {&cse_pass, ALWAYS},
    {&decompose_pass, ALWAYS},

    /* Fewer and larger loop nests. */
    {&fuse_pass, TUNED},
    {&canonicalize_pass, TUNED},
    {&cse_pass, TUNED},

    /* Tensors become buffers. What is built after the checks is trusted. */
    {&bufferize_pass, ALWAYS},
    {&canonicalize_pass, ALWAYS},
    {&check_bounds_pass, LOWERING},

    /* Loop nests become loops. Tiling shrinks temporaries, so buffers are placed afterwards. */
    {&schedule_pass, TUNED | LOWERING},
    {&linalg_to_loops_pass, LOWERING},
    {&parallelize_pass, LOWERING},
    {&place_buffers_pass, ALWAYS},
    {&free_buffers_pass, ALWAYS},

    /* Down to the ops that jit/ takes. */
    {&lower_vectors_pass, LOWERING},
    {&lower_scalars_pass, LOWERING},
    {&canonicalize_pass, LOWERING},
    {&hoist_pass, TUNED | LOWERING},
    {&cse_pass, TUNED | LOWERING},
    {&reconcile_casts_pass, LOWERING},

    /* Loops written by hand, whose index arithmetic is now at its plainest. */
    {&widen_loops_pass, TUNED | LOWERING},
    {&hoist_pass, TUNED | LOWERING},
    {&cse_pass, TUNED | LOWERING},
    {&dce_pass, TUNED | LOWERING},

    {&results_to_out_params_pass, BY_NAME},
};

const PassDef *pass_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        size_t first = 0;
        while (steps[first].pass != steps[i].pass)
            first++;
        if (first == i && index-- == 0)
            return steps[i].pass;
    }
    return NULL;
}

const PassDef *find_pass(Text name) {
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (text_is(name, steps[i].pass->name))
            return steps[i].pass;
    return NULL;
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

static Status verify_after(Op *module, const PassDef *def) {
    Context *context = context_of(module);
    if (verify(module) == STATUS_OK)
        return STATUS_OK;
    context->diagnostics.error.status = STATUS_INTERNAL;
    return note_at(context, (Location){0}, "the pass '%s' left this invalid IR", def->name);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

Status run_pass(Op *module, const PassOptions *options, const PassDef *def) {
    Context *context = context_of(module);
    Pass pass = {context, context->scratch, options};
    double start = now();
    context->running_pass = def->name;
    TRY(def->on_module ? def->on_module(&pass, module) : run_on_functions(&pass, module, def));
    if (options->after_pass)
        options->after_pass(options->user, def->name, module, now() - start);
    if (options->verify_each)
        TRY(verify_after(module, def));
    arena_free(context->scratch);
    return STATUS_OK;
}

Status run_pipeline(Op *module, const PassOptions *options, Goal goal) {
    unsigned skipped =
        BY_NAME | (options->opt_level ? 0 : TUNED) | (goal == GOAL_LOWERED ? 0 : LOWERING);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (!(steps[i].when & skipped))
            TRY(run_pass(module, options, steps[i].pass));
    return STATUS_OK;
}
