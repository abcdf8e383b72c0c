/* Plans each run of ops on tensors as a kernel graph, and rebuilds it from the plan. Only a
 * running softmax changes any element's arithmetic. Needs generalized IR whose shapes have been
 * checked. */
#include "dialects/core/interfaces/loop.h"
#include "passes/analysis/hoisting.h"
#include "passes/graph/cost.h"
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
    return !has_trait(op, OP_ASSERTS) && visible_effects(op) & (EFFECT_WRITE | EFFECT_OTHER);
}

static void fuse_block(const Pass *pass, Block *block, Op *sunk) {
    Map empty = {.arena = pass->scratch};
    Op *before = NULL;
    do {
        Graph graph = {pass->context,
                       pass->options,
                       block,
                       before,
                       .sunk = sunk,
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

/* Whether each turn of a loop in the block takes another row, as a scatter does of its updates. */
static bool takes_row(const Op *slice, const Block *block) {
    const Op *loop = ancestor_in(slice, block);
    Rearrangement view;
    if (!is_sequential_loop(loop) || ancestor_with(slice, OP_LOOP) != loop ||
        !as_rearrangement(slice, &view) || view.origins.count != 1 || view.outside ||
        !view.origins.items[0].index.count)
        return false;
    const AffineExpr *row = view.origins.items[0].index.results[0];
    return row->kind == AFFINE_SYMBOL &&
           view.symbols.items[row->value].value == indices_of(loop).items[0];
}

/* A tensor that a loop reads once, row by row, need not go to memory and back. */
static void sink_into_loops(const Pass *pass, Block *block) {
    FOR_EACH_OP (op, block) {
        if (op->results.count != 1 || !is_structured(op) || !has_one_use(result_of(op)))
            continue;
        Op *slice = result_of(op)->first_use->user;
        if (!takes_row(slice, block) || !is_worth_sinking(&pass->options->target, op, slice))
            continue;
        fuse_block(pass, slice->block, op);
        if (!is_used(result_of(op)))
            op_erase(op);
    }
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
            if (!has_work)
                continue;
            fuse_block(pass, block, NULL);
            sink_into_loops(pass, block);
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
