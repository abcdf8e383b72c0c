#include "passes/schedule/nest.h"

#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "passes/schedule/interior.h"
#include "passes/schedule/pack.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/rewrites.h"
#include "passes/schedule/tile.h"

enum {
    TILES_PER_STRIP = 16,  /* of rows whose operands are staged together */
    MOST_RESTING = 1 << 18 /* totals that one thread keeps in scratch memory */
};

typedef struct Nest {
    Builder *b;
    const Plan *plan;
    Panels panels;
    Mixed row_count;
    Mixed first_row, end_row;  /* of the running task */
    Value *is_first, *is_last; /* of the blocks of the reduction; NULL if it has only one */
} Nest;

static Values build_one_tile(const Tile *tile, Values carried, const void *data) {
    const Nest *nest = data;
    build_tile(tile, nest->is_first, nest->is_last);
    return carried;
}

/* Rows past the end repeat the last one, which spares a second version of the tile. */
static void build_row_tiles(const Nest *nest, const Kernel *kernel, Mixed first, Mixed end,
                            int64_t rows, bool may_overshoot) {
    Builder *b = nest->b;
    const Plan *plan = nest->plan;
    Sweep sweep = sweep_begin(b, first, end, rows, NO_VALUES);
    Point *points = NEW_ARRAY(b->context->scratch, Point, (size_t)rows);
    for (int64_t i = 0; i < rows; i++) {
        Mixed row = mixed_add(b, sweep.index, mixed_int(i));
        bool is_surely_there = is_static(nest->row_count) && i < nest->row_count.constant % rows;
        if (may_overshoot && i > 0 && !is_surely_there)
            row = mixed_min(b, row, mixed_sub(b, nest->row_count, mixed_int(1)));
        delinearize(b, kernel, plan->row_loops, row, &points[i]);
    }
    Tile tile =
        nested_tile(&(Tile){b, kernel, plan, .row = points, .rows = rows, .vectors = plan->vectors,
                            .last_lanes = mixed_int(plan->lanes)});
    if (!kernel->reductions && !has_checks(kernel, ANY_PHASE))
        build_invariants(&tile);
    if (has_loop(kernel->reductions, plan->lane_loop))
        build_tile(&tile, NULL, NULL);
    else
        build_along_lanes(&tile, NO_VALUES, build_one_tile, nest);
    sweep_end(b, sweep, NO_VALUES);
}

static void build_rows(const Nest *nest, const Kernel *kernel) {
    Builder *b = nest->b;
    int64_t rows = nest->plan->rows;
    bool is_ragged = !is_static(nest->row_count) || nest->row_count.constant % rows;
    if (!is_ragged || !nest->plan->transposes) {
        build_row_tiles(nest, kernel, nest->first_row, nest->end_row, rows, is_ragged);
        return;
    }
    Mixed whole = mixed_sub(b, nest->end_row, mixed_rem(b, nest->end_row, mixed_int(rows)));
    build_row_tiles(nest, kernel, nest->first_row, whole, rows, false);
    build_row_tiles(nest, kernel, whole, nest->end_row, 1, false);
}

/* Takes the task's rows `size` at a time, each in a scope for scratch memory of its own. */
typedef struct Strip {
    Sweep sweep;
    TaskScope scope;
    Rows rows;
} Strip;

static Strip strip_begin(Nest *nest, int64_t size) {
    Builder *b = nest->b;
    Sweep sweep = sweep_begin(b, nest->first_row, nest->end_row, size, NO_VALUES);
    nest->first_row = sweep.index;
    nest->end_row = mixed_min(b, mixed_add(b, sweep.index, mixed_int(size)), nest->end_row);
    return (Strip){sweep, tasks_begin(b, mixed_int(1), mixed_int(0), false),
                   (Rows){nest->plan->row_loops, nest->first_row, nest->end_row}};
}

static void strip_end(Builder *b, Strip strip) {
    tasks_end(b, strip.scope);
    sweep_end(b, strip.sweep, NO_VALUES);
}

static void build_block(Nest nest, Kernel *block) {
    bool stages = false;
    FOR_EACH_NODE (node, block) {
        stages |= node->is_staged;
    }
    Kernel *packings = nest.plan->packs ? use_panels(nest.b, block, nest.plan, &nest.panels) : NULL;
    for (size_t i = 0; packings && i < nest.panels.count; i++) {
        Plan plan = plan_packing(&packings[i], nest.plan);
        prefetch_streams(nest.b, &packings[i], &plan);
        build_planned(nest.b, &packings[i], &plan, false);
    }
    if (!stages) {
        build_rows(&nest, block);
        return;
    }
    Strip strip = strip_begin(&nest, TILES_PER_STRIP * nest.plan->rows);
    stage_strip(nest.b, nest.plan->target, block, strip.rows);
    build_rows(&nest, block);
    strip_end(nest.b, strip);
}

static Value *both(Builder *b, Value *so_far, IntPredicate predicate, Mixed lhs, Mixed rhs) {
    return all_of(b, so_far, arith_cmpi(b, predicate, mixed_value(b, lhs), mixed_value(b, rhs)));
}

/* An empty reduction still has one block, which stores the initial values. */
static void build_blocks(Nest nest, Kernel *kernel) {
    Builder *b = nest.b;
    LIST(Sweep) sweeps = {0};
    Point sizes = cut_sizes(b, kernel, nest.plan, &nest.plan->blocks);
    FOR_EACH_LOOP (loop, kernel->reductions) {
        Mixed size = sizes.at[loop], extent = kernel->extents[loop];
        if (mixed_is(size, 0))
            continue;
        Sweep sweep =
            sweep_by(b, mixed_int(0), mixed_max(b, extent, mixed_int(1)), size, NO_VALUES);
        PUSH(b->context->scratch, &sweeps, sweep);
        narrow_loop(b, kernel, loop, sweep.index, piece_length(b, extent, sweep.index, size));
        nest.is_first = both(b, nest.is_first, CMPI_EQ, sweep.index, mixed_int(0));
        nest.is_last = both(b, nest.is_last, CMPI_SGE, mixed_add(b, sweep.index, size), extent);
    }
    build_block(nest, kernel);
    while (sweeps.count)
        sweep_end(b, sweeps.items[--sweeps.count], NO_VALUES);
}

/* Totals that cannot rest in the output, or be stored straight to it, go through scratch memory. */
static void build_columns(Nest nest, Kernel *kernel) {
    const Plan *plan = nest.plan;
    bool finishes_apart = needs_finishing(kernel, plan);
    bool pauses = has_reduction_blocks(kernel, plan);
    if (!finishes_apart &&
        (!pauses || (!plan->compensates && can_pause_in_place(kernel, plan->lane_loop)))) {
        build_blocks(nest, kernel);
        return;
    }
    int64_t columns = plan->blocks.sizes[plan->lane_loop];
    columns = columns ? columns : max_i64(estimate(kernel->extents[plan->lane_loop]), 1);
    Strip strip = strip_begin(&nest, round_up(ceil_div_i64(MOST_RESTING, columns), plan->rows));
    move_totals(nest.b, kernel, plan, strip.rows, pauses && plan->compensates);
    Kernel finishing = finishes_apart ? split_off_finish(kernel) : (Kernel){0};
    build_blocks(nest, kernel);
    if (finishes_apart)
        build_for_rows(nest.b, plan->target, &finishing, strip.rows);
    strip_end(nest.b, strip);
}

/* Tasks go by group, which is an outer index and a block of columns, and then by chunk of rows. */
typedef struct Division {
    LoopSet outer_loops;
    Mixed column_blocks, groups, chunks, rows_per_chunk;
} Division;

static Division divide(Builder *b, const Kernel *kernel, const Plan *plan, Mixed row_count) {
    Division division = {parallel_loops(kernel) & ~plan->row_loops & ~lane_loops(plan),
                         mixed_int(1), .chunks = mixed_int(1), .rows_per_chunk = row_count};
    Mixed columns = kernel->extents[plan->lane_loop];
    if (plan->blocks.sizes[plan->lane_loop])
        division.column_blocks = mixed_ceil_div(b, columns, plan->blocks.sizes[plan->lane_loop]);
    else if (!has_loop(kernel->reductions, plan->lane_loop))
        division.column_blocks = mixed_min(b, columns, mixed_int(1));
    division.groups =
        mixed_mul(b, iterations_of(b, kernel, division.outer_loops), division.column_blocks);
    if (plan->tiles_per_task) {
        int64_t rows = plan->tiles_per_task * plan->rows;
        division.chunks = mixed_ceil_div(b, row_count, rows);
        if (is_static(row_count))
            rows = round_up(ceil_div_i64(row_count.constant, division.chunks.constant), plan->rows);
        division.rows_per_chunk = mixed_int(rows);
    }
    return division;
}

static Mixed task_cycles(Builder *b, const Kernel *kernel, const Plan *plan,
                         const Division *division) {
    Mixed columns = kernel->extents[plan->lane_loop];
    if (plan->blocks.sizes[plan->lane_loop])
        columns = mixed_min(b, columns, mixed_int(plan->blocks.sizes[plan->lane_loop]));
    Mixed steps = iterations_of(b, kernel, kernel->reductions & ~only_loop(plan->lane_loop));
    Mixed vectors = mixed_mul(b, mixed_ceil_div(b, columns, plan->lanes), division->rows_per_chunk);
    return mixed_mul(b, mixed_mul(b, vectors, steps), mixed_int(plan->cycles));
}

static void build_group(Nest nest, const Kernel *whole, const Division *division, Mixed group) {
    Builder *b = nest.b;
    size_t lane_loop = nest.plan->lane_loop;
    int64_t block = nest.plan->blocks.sizes[lane_loop];
    Kernel kernel = copy_kernel(whole);
    Point point = {0};
    delinearize(b, whole, division->outer_loops,
                block ? mixed_div(b, group, division->column_blocks) : group, &point);
    FOR_EACH_LOOP (loop, division->outer_loops) {
        narrow_loop(b, &kernel, loop, point.at[loop], mixed_int(1));
    }
    if (block) {
        Mixed start = mixed_mul(b, mixed_rem(b, group, division->column_blocks), mixed_int(block));
        narrow_loop(b, &kernel, lane_loop, start,
                    block_length(b, whole->extents[lane_loop], start, block));
    }
    build_columns(nest, &kernel);
}

/* The tasks of one group in a range are done together, so that they pack once. */
void build_planned(Builder *b, const Kernel *kernel, const Plan *plan, bool may_use_threads) {
    Nest nest = {b, plan, .row_count = iterations_of(b, kernel, plan->row_loops)};
    Division division = divide(b, kernel, plan, nest.row_count);
    Mixed chunks = division.chunks;
    TaskScope tasks = tasks_begin(b, mixed_mul(b, division.groups, chunks),
                                  task_cycles(b, kernel, plan, &division), may_use_threads);
    if (plan->packs)
        nest.panels = reserve_panels(b, kernel, plan);
    bool takes_all = is_static(tasks.first);
    Mixed end = mixed_div(b, mixed_add(b, tasks.end, mixed_sub(b, chunks, mixed_int(1))), chunks);
    Sweep groups = mixed_is(division.groups, 1) || takes_all
                       ? sweep_begin(b, mixed_int(0), division.groups, 1, NO_VALUES)
                       : sweep_begin(b, mixed_div(b, tasks.first, chunks), end, 1, NO_VALUES);
    nest.end_row = nest.row_count;
    if (!takes_all && !mixed_is(chunks, 1)) {
        Mixed start = mixed_mul(b, groups.index, chunks), size = division.rows_per_chunk;
        Mixed first = mixed_max(b, mixed_sub(b, tasks.first, start), mixed_int(0));
        nest.first_row = mixed_mul(b, first, size);
        nest.end_row =
            mixed_min(b, mixed_mul(b, mixed_sub(b, tasks.end, start), size), nest.row_count);
    }
    build_group(nest, kernel, &division, groups.index);
    sweep_end(b, groups, NO_VALUES);
    tasks_end(b, tasks);
}

static bool does_nothing(const Kernel *kernel) {
    FOR_EACH_LOOP (loop, parallel_loops(kernel)) {
        if (mixed_is(kernel->extents[loop], 0))
            return true;
    }
    return kernel->nodes.count == 0;
}

/* Makes checks in kernels of their own, ahead of the rest, where many points share each one or the
 * loads are to be packed. A later check may need an earlier one, so they keep their order. */
static void check_ahead(Builder *b, const Target *target, Kernel *kernel, bool may_use_threads) {
    LoopSet all = parallel_loops(kernel) | kernel->reductions;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL ||
            (is_check(node) && (node->uses_partial || (node->loops == all && !has_reuse(kernel)))))
            break;
        if (!is_check(node))
            continue;
        Kernel checking = kernel_until(kernel, node);
        FOR_EACH_LOOP (loop, all & ~node->loops) {
            bool is_outside = has_loop(kernel->reductions, loop) && node->checked_in != PHASE_STEP;
            checking.extents[loop] =
                is_outside ? mixed_int(1) : mixed_min(b, kernel->extents[loop], mixed_int(1));
        }
        analyse_kernel(&checking);
        build_kernel(b, target, &checking, may_use_threads);
        cancel_node(node);
    }
    analyse_kernel(kernel);
}

static void note(Builder *b, Plan *plan, bool holds, const char *text) {
    if (holds)
        PUSH(b->context->scratch, &plan->notes, text);
}

static void describe(Builder *b, const Kernel *kernel, Plan *plan) {
    note(b, plan, has_loop(kernel->reductions, plan->lane_loop), "along the reduction");
    note(b, plan, plan->skips, "skipping");
    note(b, plan, plan->packs, "from packed panels");
    note(b, plan, plan->streams_weights, "from weights packed at load");
    note(b, plan, !plan->packs && has_reduction_blocks(kernel, plan), "streamed");
    note(b, plan, plan->transposes, "transposed");
    note(b, plan, plan->tail == DYNAMIC && plan->tail_vectors > 1, "with a wide tail");
    note(b, plan, has_borders(kernel), "with borders apart");
    note(b, plan, has_checks(kernel, ANY_PHASE), "checked");
    note(b, plan, kernel->longest_block, "summed as floats");
    FOR_EACH_NODE (node, kernel) {
        note(b, plan, node->takes_pairs, "in pairs");
        note(b, plan, node->code == RT_BYTE_DOT, "in fours");
    }
}

Plan build_kernel(Builder *b, const Target *target, const Kernel *kernel, bool may_use_threads) {
    if (does_nothing(kernel))
        return (Plan){0};
    Kernel simple = copy_kernel(kernel), finishing;
    split_complex(b, &simple);
    normalize_loops(&simple);
    if (!is_check(&simple.nodes.items[simple.nodes.count - 1]))
        check_ahead(b, target, &simple, may_use_threads);
    bool has_checked = has_checks(kernel, ANY_PHASE) && !has_checks(&simple, ANY_PHASE);
    simplify_loops(b, &simple);
    if (!parallel_loops(&simple))
        simple.extents[simple.loop_count++] = mixed_int(1);
    analyse_kernel(&simple);
    Plan plan = plan_kernel(target, &simple);
    TaskScope scope = tasks_begin(b, mixed_int(1), mixed_int(0), false);
    if (may_use_threads && split_reduction(b, target, &simple, &plan)) {
        build_kernel(b, target, &simple, false);
        note(b, &plan, true, "split into parts");
    } else {
        bool is_staged = stage_results(b, &simple, &plan, &finishing);
        speed_narrow_products(b, target, &simple, &plan);
        mark_borders(&simple, &plan);
        prefetch_streams(b, &simple, &plan);
        spread_rows(b, &simple, &plan);
        pack_constants(b, &simple, &plan);
        FOR_EACH_NODE (node, &simple) {
            count_in_words(b, node);
        }
        stage_row_operands(b, target, &simple, &plan, may_use_threads);
        build_planned(b, &simple, &plan, may_use_threads);
        if (is_staged)
            build_kernel(b, target, &finishing, may_use_threads);
        describe(b, &simple, &plan);
        note(b, &plan, is_staged, "finished apart");
    }
    note(b, &plan, has_checked, "checked ahead");
    tasks_end(b, scope);
    return plan;
}
