/* Turns each linalg.generic on memrefs into tiled, vectorized and threaded loops: lift.c reads it
 * as a kernel, plan.c decides on it, and nest.c builds it. Needs the run-time checks in place, and
 * buffers not yet freed. Leaves any op that it cannot read to linalg-to-loops. */
#include "dialects/linalg/linalg.h"
#include "passes/generic/dce.h"
#include "passes/generic/symbol_dce.h"
#include "passes/loops/fast_path.h"
#include "passes/passes.h"
#include "passes/schedule/lift.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/scatters.h"
#include "passes/schedule/versions.h"
#include "passes/schedule/winograd.h"

enum {
    LIGHT_CYCLES = 12,           /* for each element: less than memory takes to deliver it */
    FEWEST_WIDE_ELEMENTS = 1024, /* fewer are done before the wide units have woken */
    FALLBACK_BYTES = 32, /* strided vectors are loaded lane by lane, so wider ones only add code */
};

static bool is_in_parallel_loop(const Op *op) {
    while (op && !is_parallel_loop(op))
        op = parent_of(op);
    return op != NULL;
}

/* Wide vectors lower some CPUs' clocks for a while, which only pays if there is arithmetic to do or
 * the data is near. */
static Target target_for(Target target, const Kernel *kernel) {
    double results = (double)estimated_extent(kernel, parallel_loops(kernel));
    double depth = (double)estimated_extent(kernel, kernel->reductions);
    double cycles = results * ((double)cycles_in(kernel, PHASE_FINISH) +
                               depth * (double)cycles_in(kernel, PHASE_STEP));
    double elements = depth > LARGEST_WINDOW ? results * depth : results;
    bool is_near =
        elements > FEWEST_WIDE_ELEMENTS && elements * sizeof(float) < (double)target.l2_bytes / 2;
    if (cycles <= LIGHT_CYCLES * elements && !is_near && !has_reuse(kernel) &&
        is_associative(kernel))
        target.vector_bytes = target.light_vector_bytes;
    if (kernel->is_fallback)
        target.vector_bytes = min_i64(target.vector_bytes, FALLBACK_BYTES);
    return target;
}

typedef struct Scheduler {
    const Pass *pass;
    Symbols symbols;
    Map reports; /* a Buffer for each op, since blocks are not taken in the order that they run */
} Scheduler;

/* The report of an op, which is begun on first use; NULL if none is wanted. */
static Buffer *report_of(Scheduler *scheduler, const Op *generic) {
    Buffer *text = map_get(&scheduler->reports, generic);
    if (text || !scheduler->pass->options->kernel_report)
        return text;
    text = NEW(scheduler->reports.arena, Buffer);
    text->arena = scheduler->reports.arena;
    map_put(&scheduler->reports, generic, text);
    const Attr *planned = op_attr(generic, KERNEL_PLAN);
    const Attr *function = op_attr(ancestor_with(generic, OP_FUNCTION), "sym_name");
    buffer_printf(text, "kernel of @%.*s, ", TEXT_ARG(function->text));
    if (planned)
        buffer_append(text, planned->text);
    else
        buffer_printf(text, "lines %" PRIu32,
                      place_of(context_of(generic), generic->location).line);
    buffer_puts(text, "\n");
    return text;
}

static void report(Buffer *text, const Kernel *kernel, const Plan *plan, bool may_use_threads) {
    buffer_puts(text, kernel->is_fallback ? "  for other strides, " : "  ");

    buffer_printf(text, "registers %" PRId64 "x%" PRId64 ", of %" PRId64 " lanes", plan->rows,
                  plan->vectors, plan->lanes);
    if (plan->group_loop)
        buffer_printf(text, " in groups of %" PRId64, plan->group);
    for (size_t i = 0; i < plan->notes.count; i++)
        buffer_printf(text, ", %s", plan->notes.items[i]);
    buffer_printf(text, "%s%s\n", kernel->ordered ? ", within ordered loops" : "",
                  may_use_threads ? ", on any thread" : ", in a parallel loop");
}

static Plan build_in_order(Builder *b, const Target *target, const Kernel *kernel,
                           bool may_use_threads) {
    Plan plan;
    if (!kernel->ordered)
        return build_winograd(b, target, kernel, may_use_threads, &plan)
                   ? plan
                   : build_kernel(b, target, kernel, may_use_threads);
    size_t loop = (size_t)__builtin_ctz(kernel->ordered);
    Sweep sweep = sweep_begin(b, mixed_int(0), kernel->extents[loop], 1, NO_VALUES);
    Kernel inner = copy_kernel(kernel);
    inner.ordered &= ~only_loop(loop);
    narrow_loop(b, &inner, loop, sweep.index, mixed_int(1));
    plan = build_in_order(b, target, &inner, may_use_threads);
    sweep_end(b, sweep, NO_VALUES);
    return plan;
}

/* Where the kernel's assumption fails, or buffers overlap so that the order shows, the op stays: to
 * be built as a fallback, or to run as plain loops. */
static void build(Scheduler *scheduler, const Kernel *kernel) {
    Op *generic = kernel->op;
    const PassOptions *options = scheduler->pass->options;
    Target target = target_for(options->target, kernel);
    Builder b = builder_before(generic);
    Value *applies = all_of(&b, kernel->assumption, build_order_is_free(kernel));
    Op *branch = fast_path_begin(&b, generic, applies);
    bool may_use_threads = !is_in_parallel_loop(generic);
    Plan plan = build_in_order(&b, &target, kernel, may_use_threads);
    if (report_of(scheduler, generic))
        report(report_of(scheduler, generic), kernel, &plan, may_use_threads);
    fast_path_end(&b, branch, generic, NO_VALUES);
    Kernel fallback;
    if (branch && kernel->assumption &&
        lift_kernel(options, &scheduler->symbols, generic, true, &fallback))
        build(scheduler, &fallback);
}

static void schedule_block(Scheduler *scheduler, Block *block) {
    const Pass *pass = scheduler->pass;
    LIST(Kernel) kernels = {0};
    FOR_EACH_OP (op, block) {
        Kernel kernel;
        if (!op_is(op, LINALG_GENERIC))
            continue;
        if (lift_kernel(pass->options, &scheduler->symbols, op, false, &kernel))
            PUSH(pass->scratch, &kernels, kernel);
        else if (report_of(scheduler, op))
            buffer_puts(report_of(scheduler, op), "  plain loops\n");
    }
    if (kernels.count && op_attr(owner_of(block), TILE_LOOP))
        prefetch_next_tile(owner_of(block), kernels.items, kernels.count);
    for (size_t i = 0; i < kernels.count; i++)
        build(scheduler, &kernels.items[i]);
}

static Status schedule(Pass *pass, Op *module) {
    share_disjoint_updates(module);
    OpList generics = collect_ops(module, LINALG_GENERIC);
    for (size_t i = generics.count; i-- > 0;)
        distribute(generics.items[i]);
    generics = collect_ops(module, LINALG_GENERIC);
    Scheduler scheduler = {.pass = pass, .reports.arena = pass->scratch};
    Map is_done = {.arena = pass->scratch}, constants = {.arena = pass->scratch};
    pass->context->shared_constants = &constants;
    for (size_t i = 0; i < generics.count; i++) {
        Block *block = generics.items[i]->block;
        if (!block || map_get(&is_done, block))
            continue;
        map_put(&is_done, block, block);
        schedule_block(&scheduler, block);
    }
    pass->context->shared_constants = NULL;
    for (size_t i = 0; i < generics.count; i++)
        if (map_get(&scheduler.reports, generics.items[i]))
            buffer_append(pass->options->kernel_report,
                          buffer_text(map_get(&scheduler.reports, generics.items[i])));
    if (!generics.count)
        return STATUS_OK;
    erase_dead_ops(module);
    return erase_unused_symbols(pass, module);
}

const PassDef schedule_pass = {
    "schedule", "Tiles, packs, vectorizes and threads linalg on memrefs.", .on_module = schedule};
