/* Turns each linalg.generic on memrefs into tiled, vectorized and threaded loops: lift.c reads it
 * as a kernel, plan.c decides on it, and nest.c builds it. Needs the run-time checks in place, and
 * buffers not yet freed. Leaves any op that it cannot read to linalg-to-loops. */
#include "dialects/linalg/linalg.h"
#include "passes/generic/dce.h"
#include "passes/generic/symbol_dce.h"
#include "passes/passes.h"
#include "passes/schedule/lift.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/versions.h"

enum { LIGHT_CYCLES = 12 /* for each element */, FEWEST_WIDE_ELEMENTS = 1024 };

static bool is_in_parallel_loop(const Op *op) {
    while (op && !op_is(op, SCF_PARALLEL) && !op_is(op, SCF_FORALL))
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
    return target;
}

typedef struct Scheduler {
    const Pass *pass;
    Symbols symbols;
    Map reports; /* a Buffer for each op, since blocks are not taken in the order that they run */
} Scheduler;

/* `plan` is NULL for an op that is left as plain loops. */
static void report(Scheduler *scheduler, const Op *generic, const Plan *plan,
                   bool may_use_threads) {
    if (!scheduler->pass->options->kernel_report)
        return;
    Buffer *text = NEW(scheduler->reports.arena, Buffer);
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
    if (!plan)
        buffer_puts(text, "\n  plain loops\n");
    else
        buffer_printf(
            text, "\n  registers %" PRId64 "x%" PRId64 ", of %" PRId64 " lanes%s%s%s\n", plan->rows,
            plan->vectors, plan->lanes, plan->packs ? ", from packed panels" : "",
            plan->transposes ? ", transposed" : "", may_use_threads ? ", on any thread" : "");
}

/* Where buffers may overlap so that the order shows, the op stays, to run as plain loops. */
static void build(Scheduler *scheduler, const Kernel *kernel) {
    Op *generic = kernel->op;
    Target target = target_for(scheduler->pass->options->target, kernel);
    Value *order_is_free = build_order_is_free(kernel);
    Builder b = builder_before(generic);
    Op *branch = order_is_free ? scf_if_begin(&b, order_is_free, NO_TYPES) : NULL;
    bool may_use_threads = !is_in_parallel_loop(generic);
    Plan plan = build_kernel(&b, &target, kernel, may_use_threads);
    report(scheduler, generic, &plan, may_use_threads);
    if (!branch) {
        op_erase(generic);
        return;
    }
    scf_else(&b, branch, NO_VALUES);
    op_insert(generic, b.block, b.before);
    scf_if_end(&b, branch, NO_VALUES);
}

static void schedule_block(Scheduler *scheduler, Block *block) {
    const Pass *pass = scheduler->pass;
    LIST(Kernel) kernels = {0};
    FOR_EACH_OP (op, block) {
        Kernel kernel;
        if (!op_is(op, LINALG_GENERIC) || op_attr(op, LEFT_AS_LOOPS))
            continue;
        if (lift_kernel(pass->options, &scheduler->symbols, op, &kernel))
            PUSH(pass->scratch, &kernels, kernel);
        else
            report(scheduler, op, NULL, false);
    }
    if (kernels.count && op_attr(owner_of(block), TILE_LOOP))
        prefetch_next_tile(owner_of(block), kernels.items, kernels.count);
    for (size_t i = 0; i < kernels.count; i++)
        build(scheduler, &kernels.items[i]);
}

static Status schedule(Pass *pass, Op *module) {
    version_by_stride(module);
    OpList generics = collect_ops(module, LINALG_GENERIC);
    Scheduler scheduler = {.pass = pass, .reports.arena = pass->scratch};
    Map is_done = {.arena = pass->scratch};
    for (size_t i = 0; i < generics.count; i++) {
        Block *block = generics.items[i]->block;
        if (!block || map_get(&is_done, block))
            continue;
        map_put(&is_done, block, block);
        schedule_block(&scheduler, block);
    }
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
