/* Plans each run of ops on tensors as a kernel graph, and rebuilds it from the plan. No element's
 * arithmetic changes. Needs generalized IR whose shapes have been checked. */
#include "dialects/core/effects.h"
#include "dialects/kiln/kiln.h"
#include "passes/graph/graph.h"
#include "passes/linalg/decompose.h"
#include "passes/passes.h"

#include <stdlib.h>

static int by_place(const void *a, const void *b) {
    return is_before((*(Stage *const *)a)->op, (*(Stage *const *)b)->op) ? -1 : a != b;
}

/* Drops the stages that are gone, and puts the rest in the order of their ops. */
static void tidy_stages(Stages *stages) {
    size_t kept = 0;
    for (size_t i = 0; i < stages->count; i++)
        if (stages->items[i]->op)
            stages->items[kept++] = stages->items[i];
    if ((stages->count = kept))
        qsort((void *)stages->items, kept, sizeof *stages->items, by_place);
}

static void (*const steps[])(Graph *graph) = {make_stages, choose_layouts, find_softmaxes,
                                              merge_stages, group_stages};

static void fuse_run(Graph *graph) {
    if (!find_producers(graph))
        return;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](graph);
        tidy_stages(&graph->stages);
    }
    build_graph(graph);
}

/* A tensor may be the contents of a memref, and a call may be a timer. */
static bool ends_run(const Op *op) {
    return !has_trait(op, OP_ASSERTS) && !op_is(op, RT_CHECK) &&
           effects_of(op) & (EFFECT_WRITE | EFFECT_OTHER);
}

static void fuse_block(const Pass *pass, Block *block) {
    Map empty = {.arena = pass->scratch};
    Op *before = NULL;
    do {
        Graph graph = {pass->context,
                       pass->options,
                       block,
                       before,
                       .arrays = empty,
                       .producers = empty,
                       .symbols = empty,
                       .loads.arena = pass->scratch};
        graph.after = first_in_run(&graph);
        while (graph.after && !ends_run(graph.after))
            graph.after = graph.after->next;
        fuse_run(&graph);
        before = graph.after;
    } while (before);
}

/* Inner blocks come first, while the fills that they read are still plain. */
static void fuse_within(const Pass *pass, const Op *parent) {
    for (size_t i = 0; i < parent->region_count; i++) {
        FOR_EACH_BLOCK (block, &parent->regions[i]) {
            bool has_work = false;
            FOR_EACH_OP (op, block) {
                fuse_within(pass, op);
                has_work |= op->results.count && is_structured(op);
            }
            if (has_work)
                fuse_block(pass, block);
        }
    }
}

static Status fuse(Pass *pass, Op *function) {
    decompose_ops(pass, function, true);
    fuse_within(pass, function);
    return STATUS_OK;
}

const PassDef fuse_pass = {
    .name = "fuse",
    .summary = "Plans which tensors are stored, and which ops share loops and tiles.",
    .on_function = fuse,
};
