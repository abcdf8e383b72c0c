/* Computes a convolution with a 3x3 window and steps of 1 by Winograd's method. The image is cut
 * into squares of 2x2 or 4x4 results, and a task takes a block of squares and a block of features:
 *
 *     transform the squares' inputs, if the last task had other squares
 *     multiply by the transformed weights, once for each point of a square
 *     transform back
 *     if a result is not finite, compute the block directly
 *     finish and store the results
 *
 * An infinity or a NaN would spread over its square, and the transforms may overflow. The direct
 * computation keeps both from being seen. */
#include "passes/schedule/winograd.h"

#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/rewrites.h"
#include "passes/schedule/winograd_plan.h"

#include <math.h>

static Kernel new_kernel(const Winograd *w, size_t loop_count, int64_t lanes) {
    Kernel kernel = {w->kernel->context, w->kernel->symbols,  w->kernel->op,
                     loop_count,         .may_reorder = true, .residence = IN_CACHE};
    for (size_t loop = 0; loop < loop_count; loop++)
        kernel.extents[loop] = mixed_int(loop < PLACES   ? w->block[loop]
                                         : loop == LANES ? lanes
                                                         : 1);
    return kernel;
}

static Plan build_plain(const Winograd *w, Kernel *kernel) {
    analyse_kernel(kernel);
    return build_kernel(w->b, w->target, kernel, false);
}

/* One vector at a time, which is the least code that has vectors. */
static void build_by_vector(const Winograd *w, Kernel *kernel, size_t lane_loop,
                            bool may_use_threads) {
    analyse_kernel(kernel);
    Plan plan = {lane_loop,
                 w->lanes,
                 1,
                 kernel->extents[lane_loop].constant % w->lanes,
                 1,
                 .group = 1,
                 .rows = 1,
                 .unroll = 1,
                 .cycles = cycles_in(kernel, PHASE_FINISH),
                 .has_fma = w->target->has_fma,
                 .target = w->target};
    build_planned(w->b, kernel, &plan, may_use_threads);
}

static size_t add_load(const Winograd *w, Kernel *kernel, Access access, Mixed offset) {
    access.offset = mixed_add(w->b, access.offset, offset);
    return add_node(kernel, (Node){NODE_LOAD, w->total->type, .access = &access});
}

static void add_store(const Winograd *w, Kernel *kernel, size_t node, Access access,
                      int64_t offset) {
    access.offset = mixed_add(w->b, access.offset, mixed_int(offset));
    add_node(kernel,
             (Node){NODE_STORE, kernel->nodes.items[node].type, 1, {node}, .access = &access});
}

/* For each point a row of `length` for each square. The points are a line further apart than they
 * need be, so that they do not all fall in one set of the cache. */
static Access reserve_points(const Winograd *w, int64_t length) {
    Access access = {.strides[LANES] = mixed_int(1)};
    for (size_t place = PLACES; place-- > 0; length *= w->block[place])
        access.strides[place] = mixed_int(length);
    length += CACHE_LINE / size_of(w);
    access.strides[POINT] = mixed_int(length);
    access.base = scratch_row(w->b, w->total->type, mixed_int(length * w->points * w->points));
    return access;
}

static void store_points(const Winograd *w, Kernel *kernel, NodeGrid grid, Access to) {
    int64_t stride = to.strides[POINT].constant;
    to.strides[POINT] = mixed_int(0);
    for (int64_t i = 0; i < w->points; i++)
        for (int64_t j = 0; j < w->points; j++)
            add_store(w, kernel, grid.at[i][j], to, (i * w->points + j) * stride);
}

static void build_weights(const Winograd *w, Access to, bool may_use_threads) {
    Builder *b = w->b;
    Kernel kernel = new_kernel(w, DEPTH + 1, w->width);
    kernel.residence = BY_SIZE;
    kernel.extents[BATCH] = kernel.extents[DOWN] = mixed_int(1);
    kernel.extents[ACROSS] = mixed_int(w->features / w->width);
    kernel.extents[DEPTH] = mixed_int(w->channels);
    Access from = {w->weights->access->base, w->weights->access->offset,
                   .strides = {[LANES] = stride_of(w->weights, w->feature),
                               [DEPTH] = stride_of(w->weights, w->channel)}};
    from.strides[ACROSS] = mixed_mul(b, from.strides[LANES], mixed_int(w->width));
    NodeGrid grid = {0};
    for (int64_t i = 0; i < FILTER_TAPS; i++)
        for (int64_t j = 0; j < FILTER_TAPS; j++) {
            Mixed row = mixed_mul(b, stride_of(w->weights, w->taps[DOWN]), mixed_int(i));
            grid.at[i][j] = add_load(
                w, &kernel, from,
                mixed_advance(b, row, mixed_int(j), stride_of(w->weights, w->taps[ACROSS])));
        }
    store_points(w, &kernel,
                 add_transform(b, &kernel, &w->transforms.weights, grid, w->target->has_fma), to);
    build_by_vector(w, &kernel, LANES, may_use_threads);
}

/* By block of features, point and channel. The loop ACROSS counts the blocks. Weights that are
 * known at load time are transformed then. */
static Access transform_weights(const Winograd *w, bool may_use_threads) {
    int64_t panel = w->channels * w->width,
            count = w->points * w->points * w->channels * w->features;
    Access to = {.strides = {[ACROSS] = mixed_int(panel * w->points * w->points),
                             [LANES] = mixed_int(1),
                             [POINT] = mixed_int(panel),
                             [DEPTH] = mixed_int(w->width)}};
    if (!is_known_constant(w->kernel, w->weights)) {
        to.base = scratch_row(w->b, w->total->type, mixed_int(count));
        build_weights(w, to, may_use_threads);
        return to;
    }
    Ahead ahead;
    Ints layout = INTS(w->side, w->width, stride_of(w->weights, w->feature).constant,
                       stride_of(w->weights, w->taps[DOWN]).constant,
                       stride_of(w->weights, w->taps[ACROSS]).constant);
    if (ahead_begin(w->b, w->kernel, w->weights, count, layout, &ahead)) {
        Winograd early = *w;
        early.b = &ahead.b;
        early.kernel = &ahead.kernel;
        early.weights = ahead.kernel.nodes.items;
        build_weights(&early, placed_at(to, ahead.to), false);
        ahead_end(&ahead);
    }
    return placed_at(to, ahead.result);
}

/* Whether input `i` of each square is within the image along that side; NO_NODE if it always is. */
static size_t add_edge_test(const Winograd *w, Kernel *kernel, size_t place, Mixed start,
                            int64_t i) {
    Mixed extent = extent_of(w, place);
    int64_t last_square = round_up(estimate(extent), w->block[place] * w->side) - w->side;
    if (is_static(extent) && last_square + i < extent.constant + FILTER_TAPS - 1)
        return NO_NODE;
    Access margin = {
        .offset = mixed_add(w->b, mixed_sub(w->b, extent, start), mixed_int(FILTER_TAPS - 2 - i))};
    margin.strides[place] = mixed_int(-w->side);
    return add_node(kernel, (Node){NODE_INDEX, bool_type(kernel->context), .access = &margin});
}

/* Makes the kernel's last node, a load, give 0 unless both tests hold. */
static size_t guard_load(const Winograd *w, Kernel *kernel, size_t down, size_t across) {
    if (down == NO_NODE && across == NO_NODE)
        return kernel->nodes.count - 1;
    Node load = kernel->nodes.items[--kernel->nodes.count];
    size_t guard = down == NO_NODE ? across
                   : across == NO_NODE
                       ? down
                       : add_op(kernel, ARITH_ANDI, bool_type(kernel->context), down, across);
    size_t zero = add_outer(kernel, arith_float(w->b, load.type, 0));
    size_t element =
        add_node(kernel, (Node){NODE_LOAD, load.type, 1, {guard}, load.access, .is_guarded = true});
    return add_ternary(kernel, ARITH_SELECT, guard, element, zero);
}

static void transform_inputs(const Winograd *w, const Point *start, Access to) {
    Builder *b = w->b;
    Kernel kernel = new_kernel(w, LANES + 1, w->channels);
    Access from = {w->image->access->base, w->image->access->offset,
                   .strides[LANES] = mixed_int(1)};
    for (size_t place = 0; place < PLACES; place++) {
        Mixed stride = stride_of(w->image, w->places[place]);
        from.strides[place] = mixed_mul(b, stride, mixed_int(step_of(w, place)));
        from.offset = mixed_advance(b, from.offset, start->at[place], stride);
    }
    size_t tests[PLACES][MOST_POINTS];
    for (int64_t i = 0; i < w->points; i++)
        for (size_t place = DOWN; place <= ACROSS; place++)
            tests[place][i] = add_edge_test(w, &kernel, place, start->at[place], i);
    NodeGrid grid = {0};
    for (int64_t i = 0; i < w->points; i++)
        for (int64_t j = 0; j < w->points; j++) {
            Mixed row = mixed_mul(b, stride_of(w->image, w->places[DOWN]), mixed_int(i));
            add_load(w, &kernel, from,
                     mixed_advance(b, row, mixed_int(j), stride_of(w->image, w->places[ACROSS])));
            grid.at[i][j] = guard_load(w, &kernel, tests[DOWN][i], tests[ACROSS][j]);
        }
    store_points(w, &kernel,
                 add_transform(b, &kernel, &w->transforms.inputs, grid, w->target->has_fma), to);
    build_by_vector(w, &kernel, LANES, false);
}

/* Stores the reduction of `term` by `code`, which starts from 0. */
static void add_total(const Winograd *w, Kernel *kernel, OpCode code, size_t term, Access to) {
    const Type *type = kernel->nodes.items[term].type;
    size_t first = add_outer(kernel, arith_constant(w->b, bits_attr(type, 0)));
    size_t partial = add_node(kernel, (Node){NODE_PARTIAL, .type = type});
    size_t next = add_op(kernel, code, type, partial, term);
    add_store(w, kernel,
              add_node(kernel, (Node){NODE_TOTAL, type, 3, {partial, first, next}, .access = &to}),
              to, 0);
}

static Plan multiply(const Winograd *w, Access inputs, Access weights, Mixed block, Access to) {
    Kernel kernel = new_kernel(w, DEPTH + 1, w->width);
    kernel.extents[POINT] = mixed_int(w->points * w->points);
    kernel.extents[DEPTH] = mixed_int(w->channels);
    kernel.reductions = only_loop(DEPTH);
    kernel.residence = w->features / w->width * weights.strides[ACROSS].constant * size_of(w) >
                               w->target->l2_bytes / 4
                           ? IN_MEMORY
                           : IN_CACHE;
    Mixed offset = mixed_mul(w->b, block, weights.strides[ACROSS]);
    weights.strides[ACROSS] = inputs.strides[LANES] = mixed_int(0);
    inputs.strides[DEPTH] = mixed_int(1);
    size_t lhs = add_load(w, &kernel, inputs, mixed_int(0));
    size_t product =
        add_op(&kernel, ARITH_MULF, w->total->type, lhs, add_load(w, &kernel, weights, offset));
    add_total(w, &kernel, ARITH_ADDF, product, to);
    return build_plain(w, &kernel);
}

/* `to` has the strides of single results. */
static void transform_outputs(const Winograd *w, Access from, Access to) {
    Kernel kernel = new_kernel(w, LANES + 1, w->width);
    int64_t stride = from.strides[POINT].constant;
    int64_t down = to.strides[DOWN].constant, across = to.strides[ACROSS].constant;
    from.strides[POINT] = mixed_int(0);
    to.strides[DOWN].constant *= w->side;
    to.strides[ACROSS].constant *= w->side;
    NodeGrid grid = {0};
    for (int64_t i = 0; i < w->points * w->points; i++)
        grid.at[i / w->points][i % w->points] = add_load(w, &kernel, from, mixed_int(i * stride));
    grid = add_transform(w->b, &kernel, &w->transforms.outputs, grid, w->target->has_fma);
    for (int64_t i = 0; i < w->side; i++)
        for (int64_t j = 0; j < w->side; j++)
            add_store(w, &kernel, grid.at[i][j], to, i * down + j * across);
    build_by_vector(w, &kernel, LANES, false);
}

/* Without its sign, a float that is not finite has greater bits than any that is. */
static Value *has_non_finite(const Winograd *w, Value *results, int64_t count) {
    Builder *b = w->b;
    const Type *bits = int_type(b->context, w->total->type->width);
    Kernel kernel = new_kernel(w, 1, 1);
    kernel.extents[0] = mixed_int(count);
    kernel.reductions = only_loop(0);
    size_t element =
        add_load(w, &kernel, (Access){results, .strides = {mixed_int(1)}}, mixed_int(0));
    element = add_op(&kernel, ARITH_BITCAST, bits, element, NO_NODE);
    Access greatest = {.base = scratch_row(b, bits, mixed_int(1))};
    add_total(w, &kernel, ARITH_MAXUI, add_op(&kernel, ARITH_ADDI, bits, element, element),
              greatest);
    build_plain(w, &kernel);
    Value *infinity = arith_int(b, bits, (Int128)float_attr(w->total->type, INFINITY)->bits * 2);
    return arith_cmpi(b, CMPI_UGE, memref_load(b, greatest.base, VALUES(arith_index(b, 0))),
                      infinity);
}

static void compute_directly(const Winograd *w, const Kernel *block, Access to) {
    Kernel kernel = copy_kernel(block);
    const Node *term = reduced_term(w->kernel, w->total);
    kernel.nodes.count = node_number(w->kernel, term) + 1;
    add_total(w, &kernel, ARITH_ADDF, kernel.nodes.count - 1, to);
    build_by_vector(w, &kernel, w->feature, false);
}

static void finish(const Winograd *w, Kernel *block, Access from) {
    Node *total = &block->nodes.items[node_number(w->kernel, w->total)];
    *node_operand(block, total, TOTAL_PARTIAL) = (Node){NODE_LOAD, total->type, .access = &from};
    *total = (Node){NODE_OP,
                    total->type,
                    2,
                    {total->operands[TOTAL_INITIAL], total->operands[TOTAL_PARTIAL]},
                    .code = ARITH_ADDF,
                    .location = block->op->location};
    drop_reductions(block);
    block->residence = IN_CACHE;
    build_plain(w, block);
}

static Plan build_features(const Winograd *w, const Point *start, Mixed features, Access inputs,
                           Access weights) {
    Builder *b = w->b;
    TaskScope scope = tasks_begin(b, mixed_int(1), mixed_int(0), false);
    Access products = reserve_points(w, w->width), results = {.strides[LANES] = mixed_int(1)},
           own = {0};
    Kernel block = copy_kernel(w->kernel);
    int64_t count = w->width;
    own.strides[w->feature] = mixed_int(1);
    narrow_loop(b, &block, w->feature, mixed_mul(b, features, mixed_int(w->width)),
                mixed_int(w->width));
    for (size_t place = PLACES; place-- > 0;) {
        if (w->places[place] == NO_LOOP)
            continue;
        int64_t length = w->block[place] * step_of(w, place);
        results.strides[place] = own.strides[w->places[place]] = mixed_int(count);
        count *= length;
        narrow_loop(b, &block, w->places[place], start->at[place],
                    block_length(b, extent_of(w, place), start->at[place], length));
    }
    results.base = own.base = scratch_row(b, w->total->type, mixed_int(count));
    Plan plan = multiply(w, inputs, weights, features, products);
    transform_outputs(w, products, results);
    Op *branch = scf_if_begin(b, has_non_finite(w, results.base, count), NO_TYPES);
    compute_directly(w, &block, own);
    scf_if_end(b, branch, NO_VALUES);
    finish(w, &block, own);
    tasks_end(b, scope);
    return plan;
}

static Plan build_tasks(const Winograd *w, Access weights, bool may_use_threads) {
    Builder *b = w->b;
    Kernel blocks = new_kernel(w, LANES + 1, w->features / w->width);
    for (size_t place = 0; place < PLACES; place++)
        blocks.extents[place] =
            mixed_ceil_div(b, extent_of(w, place), w->block[place] * step_of(w, place));
    int64_t cycles = w->squares * w->points * w->points * w->channels * w->width / w->lanes / PORTS;
    TaskScope tasks = tasks_begin(b, iterations_of(b, &blocks, parallel_loops(&blocks)),
                                  mixed_int(cycles), may_use_threads);
    Access inputs = reserve_points(w, w->channels);
    Sweep sweep = sweep_begin(b, tasks.first, tasks.end, 1, NO_VALUES);
    Point start = {0};
    delinearize(b, &blocks, parallel_loops(&blocks), sweep.index, &start);
    for (size_t place = 0; place < PLACES; place++)
        start.at[place] =
            mixed_mul(b, start.at[place], mixed_int(w->block[place] * step_of(w, place)));
    Mixed since = mixed_min(b, start.at[LANES], mixed_sub(b, sweep.index, tasks.first));
    Op *branch =
        scf_if_begin(b, arith_cmpi(b, CMPI_EQ, mixed_value(b, since), arith_index(b, 0)), NO_TYPES);
    transform_inputs(w, &start, inputs);
    scf_if_end(b, branch, NO_VALUES);
    Plan plan = build_features(w, &start, start.at[LANES], inputs, weights);
    sweep_end(b, sweep, NO_VALUES);
    tasks_end(b, tasks);
    return plan;
}

bool build_winograd(Builder *b, const Target *target, const Kernel *kernel, bool may_use_threads,
                    Plan *plan) {
    Winograd w = {.b = b, .target = target, .kernel = kernel};
    if (!plan_winograd(&w))
        return false;
    TaskScope scope = tasks_begin(b, mixed_int(1), mixed_int(0), false);
    *plan = build_tasks(&w, transform_weights(&w, may_use_threads), may_use_threads);
    tasks_end(b, scope);
    PUSH(b->context->scratch, &plan->notes,
         w.side == 2 ? "by Winograd's method in squares of 2"
                     : "by Winograd's method in squares of 4");
    return true;
}
