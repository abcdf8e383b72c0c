#include "passes/schedule/winograd_plan.h"

#include "dialects/arith/arith.h"
#include "passes/schedule/rewrites.h"

#include <math.h>

enum {
    FEWEST_CHANNELS = 8,
    FEWEST_SQUARES = 24,  /* in a block, to repay reading the weights */
    TRANSFORM_CYCLES = 3, /* for each vector of transformed values, with its trip to the cache */
    STREAMED_BYTES = 12,  /* in a cycle, of weights that do not fit in the second cache */
};

/* The share of the direct method's predicted time below which this one is used. */
static const double least_saving = 0.85;

/* Recognition. */

/* Takes a loop of the reduction: a side of the window, or else the channels. */
static bool take_reduction(Winograd *w, size_t loop, LoopSet *left) {
    const Kernel *kernel = w->kernel;
    FOR_EACH_LOOP (place, *left & ~w->weights->loops) {
        size_t side = w->taps[DOWN] == NO_LOOP ? DOWN : ACROSS;
        if (!mixed_is(kernel->extents[loop], FILTER_TAPS) || w->taps[side] != NO_LOOP ||
            !same_index(stride_of(w->image, loop), stride_of(w->image, place)))
            continue;
        w->taps[side] = loop;
        w->places[side] = place;
        *left &= ~only_loop(place);
        return true;
    }
    bool is_first = w->channel == NO_LOOP;
    w->channel = loop;
    return is_first && mixed_is(stride_of(w->image, loop), 1);
}

static bool take_operands(Winograd *w, const Node *image, const Node *weights) {
    const Kernel *kernel = w->kernel;
    w->image = image;
    w->weights = weights;
    w->channel = w->taps[DOWN] = w->taps[ACROSS] = NO_LOOP;
    LoopSet left = parallel_loops(kernel), features = left & ~image->loops;
    if (image->kind != NODE_LOAD || weights->kind != NODE_LOAD || is_lookup(image) ||
        is_lookup(weights) || __builtin_popcount(features) != 1 ||
        (left & weights->loops) != features)
        return false;
    FOR_EACH_LOOP (loop, kernel->reductions) {
        if (!take_reduction(w, loop, &left))
            return false;
    }
    w->feature = last_loop(features);
    w->places[BATCH] = last_loop(left & ~features);
    if (w->taps[ACROSS] == NO_LOOP || w->channel == NO_LOOP || __builtin_popcount(left) > 2)
        return false;
    w->channels = kernel->extents[w->channel].constant;
    w->features = kernel->extents[w->feature].constant;
    return w->channels >= FEWEST_CHANNELS && w->features >= FEWEST_CHANNELS;
}

static bool is_convolution(Winograd *w) {
    const Kernel *kernel = w->kernel;
    w->total = only_total(kernel);
    const Node *term = w->total && is_sum(kernel, w->total) ? reduced_term(kernel, w->total) : NULL;
    if (!term || term->code != ARITH_MULF || has_checks(kernel, ANY_PHASE))
        return false;
    const Node *lhs = node_operand(kernel, term, 0), *rhs = node_operand(kernel, term, 1);
    return take_operands(w, lhs, rhs) || take_operands(w, rhs, lhs);
}

/* Planning. */

static int64_t count_blocks(const Winograd *w, size_t place) {
    return ceil_div_i64(estimate(extent_of(w, place)), w->block[place] * step_of(w, place));
}

/* A block's transformed inputs and products stay in the second cache, if enough squares fit. */
static void choose_block(Winograd *w, int64_t side) {
    w->side = side;
    w->points = side + FILTER_TAPS - 1;
    int64_t bytes = w->points * w->points * (w->channels + w->width) * size_of(w);
    int64_t room = max_i64(w->target->l2_bytes / 2 / bytes, FEWEST_SQUARES);
    w->squares = 1;
    for (size_t place = PLACES; place-- > 0;) {
        int64_t all = max_i64(ceil_div_i64(estimate(extent_of(w, place)), step_of(w, place)), 1);
        int64_t count = ceil_div_i64(all, max_i64((room + w->squares / 2) / w->squares, 1));
        w->block[place] = ceil_div_i64(all, count);
        while (place == BATCH &&
               (all % w->block[place] || (!is_static(extent_of(w, place)) && w->block[place] > 1)))
            w->block[place]--;
        w->squares *= w->block[place];
        room = count > 1 ? 0 : room;
    }
}

static double product_cycles(const Winograd *w, double rows, double depth) {
    double bytes = depth * (double)(w->features * size_of(w));
    double arithmetic = rows * depth * (double)ceil_div_i64(w->features, w->lanes) / PORTS;
    return fmax(arithmetic, bytes / STREAMED_BYTES) +
           (bytes > (double)w->target->l2_bytes ? bytes / STREAMED_BYTES / 4 : 0);
}

static double winograd_cycles(const Winograd *w) {
    double points = (double)(w->points * w->points), blocks = 1;
    for (size_t place = 0; place < PLACES; place++)
        blocks *= (double)count_blocks(w, place);
    double vectors =
        (double)(ceil_div_i64(w->channels, w->lanes) + ceil_div_i64(w->features, w->lanes));
    double each = product_cycles(w, (double)w->squares, points * (double)w->channels) +
                  (double)w->squares * points * vectors * TRANSFORM_CYCLES;
    double weights = points * (double)(w->channels * ceil_div_i64(w->features, w->lanes));
    return blocks * each +
           (is_known_constant(w->kernel, w->weights) ? 0 : 2 * weights * TRANSFORM_CYCLES);
}

static bool choose_squares(Winograd *w) {
    w->lanes = w->target->vector_bytes / size_of(w);
    w->width = w->lanes * w->target->vector_registers / 8;
    while (w->width > w->lanes && w->features % w->width)
        w->width -= w->lanes;
    w->width = w->features % w->width ? w->features : w->width;
    double rows =
        (double)estimated_extent(w->kernel, parallel_loops(w->kernel) & ~only_loop(w->feature));
    double best =
        least_saving *
        product_cycles(w, rows, (double)estimated_extent(w->kernel, w->kernel->reductions));
    int64_t best_side = 0;
    for (int64_t side = 2; side <= 4; side += 2) {
        choose_block(w, side);
        best_side = winograd_cycles(w) < best ? side : best_side;
        best = fmin(best, winograd_cycles(w));
    }
    if (best_side)
        choose_block(w, best_side);
    return best_side != 0;
}

bool plan_winograd(Winograd *w) {
    if (!is_convolution(w) || !choose_squares(w))
        return false;
    w->transforms = winograd_transforms((size_t)w->side);
    return true;
}
