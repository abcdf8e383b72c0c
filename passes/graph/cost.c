#include "passes/graph/cost.h"

#include <math.h>

enum {
    DYNAMIC_EXTENT = 1024,
    OPS_PER_CYCLE = 4,  /* simple vector instructions; a fused multiply and add counts as two */
    STAGE_CYCLES = 40,  /* to start a stage's loops, and to drain them */
    ROW_CYCLES = 16,    /* to combine the lanes of a reduction along memory */
    TOTAL_CYCLES = 4,   /* to start and end a vector of any other reduction's totals */
    SMALL_ARRAY = 1024, /* elements, for which starting a stage costs more than empty lanes do */
    FEWEST_LANES = 8,   /* that make a loop worth its vectors */
    WIDEST_STRIDE = 4,  /* at which lanes are still shuffled out of whole vectors */
    RUN_BYTES = 128,    /* whose time it takes to start on another run of memory */
    PACKING_PASSES = 3, /* over what a product reads: to copy it, and in the rows left over */
    FEWEST_TASKS = 8,   /* that keep a few threads evenly busy */
};

/* Cycles for a byte in the first cache, and in the second. */
static const double near_byte = 1.0 / 64, middle_byte = 1.0 / 32;

/* What a running softmax adds, by correcting its totals after each block. */
static const double rescaling_share = 0.05;

int64_t likely_extent(int64_t extent) { return extent == DYNAMIC ? DYNAMIC_EXTENT : extent; }

static double points_in(const Stage *stage, size_t loop_count) {
    double points = 1;
    for (size_t loop = 0; loop < loop_count; loop++)
        points *= (double)likely_extent(stage->extents[loop]);
    return points;
}

double parallel_points(const Stage *stage) { return points_in(stage, stage->parallel_count); }

static double load_points(const Expr *load) {
    const Stage *stage = load->demand.stage;
    return points_in(stage,
                     load->demand.moment == AT_STEP ? stage->loop_count : stage->parallel_count);
}

static double elements_of(const Array *array) {
    double count = 1;
    for (size_t dim = 0; dim < array_rank(array); dim++)
        count *= (double)likely_extent(static_size(array->sizes[dim]));
    return count;
}

bool has_reuse_at_step(const Stage *stage) {
    uint32_t parallel = all_loops(stage->parallel_count), seen[MAX_STAGE_LOADS];
    size_t count = 0;
    FOR_EACH_LOAD(load, stage->exprs) {
        uint32_t loops = load->demand.moment == AT_STEP ? loops_used_by(load->index) : 0;
        if (!(loops & ~parallel) || count == COUNT_OF(seen))
            continue;
        for (size_t i = 0; i < count; i++)
            if (loops & ~seen[i] & parallel && seen[i] & ~loops & parallel)
                return true;
        seen[count++] = loops;
    }
    return false;
}

/* Guards, which make a load cover more points than it reads, are allowed for. */
bool is_read_again(const Expr *load) {
    const Stage *stage = load->demand.stage;
    size_t count = load->demand.moment == AT_STEP ? stage->loop_count : stage->parallel_count;
    return loops_used_by(load->index) != all_loops(count) ||
           (load->demand.moment == AT_STEP && !load->demand.guard.count &&
            !has_division_in(load->index) && load_points(load) > 1.5 * elements_of(load->array));
}

int64_t stride_along(const Expr *load, size_t loop) {
    int64_t points[2][MAX_STAGE_LOOPS] = {{0}}, stride = 0, pitch = 1, index[2];
    points[1][loop] = 1;
    for (size_t dim = load->index.count; dim-- > 0;) {
        const AffineExpr *expr = load->index.results[dim];
        if (affine_uses(expr, AFFINE_DIM, loop)) {
            if (!affine_evaluate(expr, points[0], NULL, &index[0]) ||
                !affine_evaluate(expr, points[1], NULL, &index[1]))
                return DYNAMIC;
            stride = static_add(stride, static_mul(pitch, static_add(index[1], -index[0])));
        }
        pitch = static_mul(pitch, static_size(load->array->sizes[dim]));
    }
    return stride;
}

bool fills_vectors(const Stage *stage, size_t loop) {
    return likely_extent(stage->extents[loop]) >= FEWEST_LANES;
}

bool wastes_lanes(const Expr *load) {
    const Stage *stage = load->demand.stage;
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        int64_t stride = stride_along(load, loop);
        if (stride >= 1 && stride <= WIDEST_STRIDE && fills_vectors(stage, loop))
            return false;
    }
    return load->demand.moment == AT_STEP && elements_of(load->array) > SMALL_ARRAY;
}

/* Storing it computes it once, writes it, and reads it for each stage; all in the second cache,
 * since it may yet be kept to a tile. What ends a reduction is stored in place of the totals. */
bool is_worth_inlining(const Target *target, const Producer *producer, const Array *result) {
    double repeats = 0, stages = 0, elements = elements_of(result);
    const Stage *last = NULL;
    FOR_EACH_LOAD(load, result->loads) {
        repeats += load_points(load) / elements;
        stages += load->demand.stage != last;
        last = load->demand.stage;
    }
    if (repeats <= 1.1)
        return true;
    double pass = (double)target->vector_bytes * middle_byte, streams = (double)producer->streams;
    double work = (double)(producer->total_cost + producer->streams) / OPS_PER_CYCLE;
    double inlined = repeats * work + fmin(stages, repeats) * streams * pass;
    return !producer->follows_reduction && inlined <= work + (streams + 1 + stages) * pass;
}

/* The loop may have one thread where the op has many, so the work must cost less than storing
 * the result and reading it back. */
bool is_worth_sinking(const Target *target, const Op *op, const Op *row) {
    const Type *type = type_of(result_of(op));
    double size = (double)storage_size(type->element), cost = 0;
    WALK (inner, op)
        cost += (double)op_cost(inner) / OPS_PER_CYCLE;
    return (double)likely_extent(element_count(type)) * size > (double)target->l2_bytes &&
           likely_extent(element_count(type_of(result_of(row)))) >= FEWEST_LANES &&
           cost <= 2 * target->far_byte_cycles * (double)target->vector_bytes;
}

/* Groups. */

static double item_bytes(const Array *array) {
    return (double)storage_size(type_of(array->value)->element);
}

static double box_bytes(const Array *array) {
    double bytes = item_bytes(array);
    for (size_t dim = 0; dim < array_rank(array); dim++)
        bytes *= (double)likely_extent(array->box[dim].size);
    return bytes;
}

double tile_bytes(const Arrays *arrays) {
    double bytes = 0;
    for (size_t i = 0; i < arrays->count; i++)
        bytes += box_bytes(arrays->items[i]);
    return bytes;
}

/* For each byte of a working set of that size. Caches fill gradually, and not at one size. */
static double byte_cycles(const Target *target, double bytes) {
    double past_first = fmin(fmax(2 * bytes / (double)target->l1_bytes - 1, 0), 1);
    double past_second = fmin(fmax(2 * bytes / (double)target->l2_bytes - 1, 0), 1);
    return near_byte + past_first * (middle_byte - near_byte) +
           past_second * (target->far_byte_cycles - middle_byte);
}

/* The bytes of its box that lie next to each other. */
static double run_bytes(const Array *array) {
    double bytes = item_bytes(array);
    for (size_t dim = array_rank(array); dim-- > 0;) {
        bytes *= (double)likely_extent(array->box[dim].size);
        if (array->box[dim].size != static_size(array->sizes[dim]))
            break;
    }
    return bytes;
}

static bool reduces_along_memory(const Stage *stage) {
    FOR_EACH_LOAD(load, stage->exprs) {
        if (load->demand.moment == AT_STEP && stride_along(load, stage->loop_count - 1) == 1)
            return !has_reuse_at_step(stage);
    }
    return false;
}

static double work_cycles(const Target *target, const Stage *stage) {
    double lanes = (double)target->vector_bytes / sizeof(float), results = 1, depth = 1;
    bool is_across = has_reductions(stage) && reduces_along_memory(stage);
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        double size = (double)likely_extent(stage->box[loop].size);
        if (loop + 1 == (is_across ? stage->loop_count : stage->parallel_count) &&
            stage->box[loop].base)
            size = ceil(size / lanes) * lanes;
        *(loop < stage->parallel_count ? &results : &depth) *= size;
    }
    double each = (double)(stage->costs[AT_START] + stage->costs[AT_FINISH] + 1) +
                  depth * (double)stage->costs[AT_STEP];
    double ends = !has_reductions(stage) ? 0 : is_across ? ROW_CYCLES * lanes : TOTAL_CYCLES;
    return results / lanes * (each / OPS_PER_CYCLE + ends);
}

static bool is_first_load(const Stage *stage, const Expr *load) {
    FOR_EACH_LOAD(other, stage->exprs) {
        if (other->array == load->array)
            return other == load;
    }
    return true;
}

/* For one tile. A write takes two passes: to fetch each line, and to send it back. A product keeps
 * what it needs in the first cache by itself. */
static double stage_cycles(const Target *target, const Stage *stage, double byte) {
    double cycles = STAGE_CYCLES + work_cycles(target, stage);
    double packing = has_reuse_at_step(stage) ? PACKING_PASSES * middle_byte : 0;
    byte = packing ? fmax(byte, middle_byte) : byte;
    FOR_EACH_LOAD(load, stage->exprs) {
        if (is_first_load(stage, load))
            cycles +=
                box_bytes(load->array) * (byte + (load->demand.moment == AT_STEP ? packing : 0));
    }
    FOR_EACH_STORE(store, stage) { cycles += 2 * box_bytes(store->array) * byte; }
    return cycles;
}

static double likely_count(const Group *group, size_t axis) {
    return ceil((double)likely_extent(static_size(axis_size(group, axis))) /
                (double)likely_extent(group->tile[axis]));
}

double group_cycles(const Target *target, const Group *group, const Arrays *arrays) {
    double tiles = 1, shared_bytes = 0, cycles = 0;
    for (size_t axis = 0; axis < block_axis(group); axis++)
        tiles *= likely_count(group, axis);
    double blocks = has_blocks(group) ? likely_count(group, block_axis(group)) : 1;
    double byte = byte_cycles(target, tile_bytes(arrays));
    for (size_t i = 0; i < group->stages.count; i++)
        cycles += tiles * (runs_by_block(group->stages.items[i]) ? blocks : 1) *
                  stage_cycles(target, group->stages.items[i], byte);
    for (size_t i = 0; i < arrays->count; i++)
        if (!is_private(arrays->items[i]))
            shared_bytes += elements_of(arrays->items[i]) * item_bytes(arrays->items[i]);
    double further = fmax(byte_cycles(target, shared_bytes) - byte, 0);
    for (size_t i = 0; i < arrays->count; i++) {
        const Array *array = arrays->items[i];
        double bytes =
            fmin(tiles * blocks * box_bytes(array), elements_of(array) * item_bytes(array));
        double passes = array->stage && array->stage->group == group ? 2 : 1;
        if (!is_private(array))
            cycles += bytes * passes * (further + (further + byte) * RUN_BYTES / run_bytes(array));
    }
    cycles *= has_blocks(group) ? 1 + rescaling_share : 1;
    /* One tile leaves the threads to its stages. */
    return tiles > 1 && tiles < FEWEST_TASKS ? cycles * (1 + 0.02 * (FEWEST_TASKS - tiles))
                                             : cycles;
}
