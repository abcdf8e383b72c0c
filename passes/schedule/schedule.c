/* Turns each linalg.generic on memrefs into tiled, vectorized and threaded loops.
 * Needs the run-time checks in place, and buffers not yet freed. Leaves any op that it cannot read
 * as a Kernel to linalg-to-loops.
 *
 * A run of ops with no other use of memory between them is taken together: lift.c reads them,
 * merge.c joins those that visit the same points, chain.c finds those that can share a tile,
 * plan.c decides on each, and nest.c builds it. */
#include "dialects/core/effects.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "passes/generic/dce.h"
#include "passes/generic/symbol_dce.h"
#include "passes/passes.h"
#include "passes/schedule/chain.h"
#include "passes/schedule/lift.h"
#include "passes/schedule/merge.h"
#include "passes/schedule/traits.h"
#include "passes/schedule/versions.h"

#include <math.h>

enum { LIGHT_CYCLES = 12 /* for each element */, FEWEST_WIDE_ELEMENTS = 1024 };

typedef struct Run {
    OpList ops;
    Map is_member;
    KernelList kernels;
    Value *order_is_free; /* else its ops run as plain loops; NULL if it always is */
} Run;

static bool only_run_touches(const Run *run, Value *root) {
    ValueList views = {0};
    PUSH(run->is_member.arena, &views, root);
    while (views.count) {
        Value *view = views.items[--views.count];
        FOR_EACH_USE (use, view) {
            Op *user = use->user;
            if (has_trait(user, OP_VIEW) && use_index(use) == 0)
                PUSH(run->is_member.arena, &views, result_of(user));
            else if (!op_is(user, MEMREF_DIM) && !op_is(user, MEMREF_DEALLOC) &&
                     !map_get(&run->is_member, user) && !map_get(&run->is_member, parent_of(user)))
                return false;
        }
    }
    return true;
}

/* Those allocated in the run's own block, which carry nothing from one turn of a loop to the next.
 */
static Map find_temporaries(const Run *run) {
    Map temporaries = {.arena = run->is_member.arena}, is_judged = temporaries;
    for (size_t i = 0; i < run->ops.count; i++) {
        Values outputs = operands(run->ops.items[i], STRUCTURED_OUTPUTS);
        for (size_t o = 0; o < outputs.count; o++) {
            Value *root = underlying_buffer(outputs.items[o]);
            if (defined_by(root, MEMREF_ALLOC) && root->op->block == run->ops.items[i]->block &&
                !map_get(&is_judged, root) && only_run_touches(run, root))
                map_put(&temporaries, root, root);
            map_put(&is_judged, root, root);
        }
    }
    return temporaries;
}

static bool is_in_parallel_loop(const Op *op) {
    while (op && !op_is(op, SCF_PARALLEL) && !op_is(op, SCF_FORALL))
        op = parent_of(op);
    return op != NULL;
}

/* Wide vectors lower some CPUs' clocks for a while, which only pays if there is arithmetic to do or
 * the data is near. */
static Target target_for(Target target, const KernelList *kernels) {
    double cycles = 0, elements = 0;
    for (const Kernel *kernel = kernels->items; kernel < kernels->items + kernels->count;
         kernel++) {
        if (has_reuse(kernel) || !is_associative(kernel))
            return target;
        double results = (double)estimated_extent(kernel, parallel_loops(kernel));
        double depth = (double)estimated_extent(kernel, kernel->reductions);
        cycles += results * ((double)cycles_in(kernel, PHASE_FINISH) +
                             depth * (double)cycles_in(kernel, PHASE_STEP));
        elements = fmax(elements, depth > LARGEST_WINDOW ? results * depth : results);
    }
    bool is_near =
        elements > FEWEST_WIDE_ELEMENTS && elements * sizeof(float) < (double)target.l2_bytes / 2;
    if (cycles <= LIGHT_CYCLES * elements && !is_near)
        target.vector_bytes = target.light_vector_bytes;
    return target;
}

static void finish_run(Pass *pass, Run *run) {
    if (!run->ops.count)
        return;
    Map temporaries = find_temporaries(run);
    drop_unread_stores(&run->kernels, &temporaries);
    Target target = target_for(pass->options->target, &run->kernels);
    Builder b = builder_before(run->ops.items[run->ops.count - 1]);
    Op *branch = run->order_is_free ? scf_if_begin(&b, run->order_is_free, NO_TYPES) : NULL;
    build_kernels(&(Surroundings){&target, run->kernels.items, run->kernels.count, &temporaries,
                                  true, !is_in_parallel_loop(run->ops.items[0])},
                  branch ? &b : NULL);
    if (branch)
        scf_else(&b, branch, NO_VALUES);
    for (size_t i = 0; branch && i < run->ops.count; i++)
        set_attr(build_clone(&b, run->ops.items[i], &(Map){.arena = pass->scratch}), LEFT_AS_LOOPS,
                 unit_attr(pass->context));
    if (branch)
        scf_if_end(&b, branch, NO_VALUES);
    for (size_t i = 0; i < run->ops.count; i++)
        op_erase(run->ops.items[i]);
    *run = (Run){.is_member.arena = pass->scratch};
}

static void schedule_block(Pass *pass, Symbols *symbols, Block *block) {
    Run run = {.is_member.arena = pass->scratch};
    Map layouts = {.arena = pass->scratch};
    FOR_EACH_OP (op, block) {
        Kernel kernel;
        if (op_is(op, LINALG_GENERIC) && !op_attr(op, LEFT_AS_LOOPS) &&
            lift_kernel(pass->options, symbols, &layouts, op, &kernel)) {
            PUSH(pass->scratch, &run.ops, op);
            map_put(&run.is_member, op, op);
            run.order_is_free = build_order_is_free(&kernel, run.order_is_free);
            append_merged(&run.kernels, kernel);
        } else if (!op_is(op, RT_CHECK) && effects_of(op) & (EFFECT_READ | EFFECT_WRITE)) {
            finish_run(pass, &run);
        }
    }
    finish_run(pass, &run);
}

static Status schedule(Pass *pass, Op *module) {
    version_by_stride(module);
    OpList generics = collect_ops(module, LINALG_GENERIC);
    Symbols symbols = {0};
    Map is_done = {.arena = pass->scratch};
    for (size_t i = 0; i < generics.count; i++) {
        Block *block = generics.items[i]->block;
        if (!block || map_get(&is_done, block))
            continue;
        map_put(&is_done, block, block);
        schedule_block(pass, &symbols, block);
    }
    if (!generics.count)
        return STATUS_OK;
    erase_dead_ops(module);
    return erase_unused_symbols(pass, module);
}

const PassDef schedule_pass = {
    "schedule", "Tiles, packs, vectorizes and threads linalg on memrefs.", .on_module = schedule};
