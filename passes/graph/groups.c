/* Finds the stages that are better run tile by tile, so that what one stores is still in cache when
 * the next reads it, and needs no more memory than a tile. A group grows back from its last stage,
 * for as long as the cost model says that it gains. */
#include "passes/graph/cost.h"

#include <math.h>

enum {
    MOST_MEMBERS = 12,
    MOST_REFUSALS = 8,
    SMALLEST_TILE_BYTES = 4096,
    SHORTEST_ROW = 64,      /* elements along the last loop, if that is cut */
    USUAL_CACHE = 32 << 10, /* a smaller first cache lowers those two in proportion */
};

/* A stage may join at a small loss, for the sake of those behind it; and a group must be a clear
 * gain, since the model is rough. Both are shares of the whole time. */
static const double tolerated_loss = 0.05, least_gain = 0.01;

typedef struct Grouper {
    Graph *graph;
    const Target *target;
    Arrays arrays;
} Grouper;

static int64_t scaled_limit(const Target *target, int64_t limit) {
    return limit * min_i64(target->l1_bytes, USUAL_CACHE) / USUAL_CACHE;
}

static void set_tile(Group *group, size_t loop, int64_t size) {
    int64_t extent = static_size(axis_size(group, loop));
    group->tile[loop] = size;
    group->counts[loop] = size == extent      ? 1
                          : extent == DYNAMIC ? DYNAMIC
                                              : ceil_div_i64(extent, size);
}

static double cycles_of(Grouper *grouper, const Group *group) {
    return infer_boxes(grouper->graph, group, &grouper->arrays)
               ? group_cycles(grouper->target, group, &grouper->arrays)
               : INFINITY;
}

static double untiled_cycles(Grouper *grouper, Group *group) {
    for (size_t axis = 0; axis < axis_count(group); axis++)
        set_tile(group, axis, static_size(axis_size(group, axis)));
    return cycles_of(grouper, group);
}

/* A pad or concatenation of computed pieces costs nothing by itself. */
static double cycles_alone(Grouper *grouper, Stage *stage) {
    bool is_free = is_verbatim(stage);
    FOR_EACH_LOAD(load, stage->exprs) {
        is_free &= load->array->stage && !is_verbatim(load->array->stage);
    }
    Group alone = {.stages = {&stage, 1, 1}};
    stage->group = &alone;
    double cycles = is_free ? 0 : untiled_cycles(grouper, &alone);
    stage->group = NULL;
    return cycles;
}

/* About half, and a divisor of the extent if one is near, which keeps all tiles one size. 0 if the
 * loop should be cut no further. */
static int64_t smaller_tile(const Target *target, const Group *group, size_t axis) {
    int64_t size = group->tile[axis], extent = static_size(axis_size(group, axis));
    int64_t half = (likely_extent(size) + 1) / 2;
    if (size == 1 ||
        (axis + 1 >= block_axis(group) && axis && half < scaled_limit(target, SHORTEST_ROW)))
        return 0;
    for (int64_t count = ceil_div_i64(extent, half), tries = 0; extent != DYNAMIC && tries < 64;
         count++, tries++)
        if (extent % count == 0 && 3 * (extent / count) >= size)
            return extent / count;
    return half;
}

/* Halves the tile along whichever loop then costs least, again and again, and keeps the smallest
 * that is about as good as the best. */
static double choose_tile(Grouper *grouper, Group *group) {
    Group best = *group, trial = *group;
    double best_cycles = INFINITY,
           smallest = (double)scaled_limit(grouper->target, SMALLEST_TILE_BYTES);
    untiled_cycles(grouper, group);
    for (double bytes = tile_bytes(&grouper->arrays); bytes > smallest;) {
        double least = INFINITY, before = bytes, cycles = INFINITY;
        for (size_t loop = 0; loop < axis_count(group); loop++) {
            int64_t size = group->tile[loop], smaller = smaller_tile(grouper->target, group, loop);
            if (!smaller)
                continue;
            set_tile(group, loop, smaller);
            double own = cycles_of(grouper, group), own_bytes = tile_bytes(&grouper->arrays);
            double rank = own * (1 + tolerated_loss * own_bytes / before);
            if (rank < least) {
                least = rank, cycles = own, bytes = own_bytes;
                trial = *group;
            }
            set_tile(group, loop, size);
        }
        if (least == INFINITY)
            break;
        *group = trial;
        if (cycles < best_cycles * (1 + least_gain)) {
            best_cycles = fmin(best_cycles, cycles);
            best = trial;
        }
    }
    *group = best;
    return best_cycles;
}

static bool can_join(const Group *group, const Stage *stage) {
    const Op *place = group->stages.items[0]->op;
    FOR_EACH_STORE(store, stage) {
        if (is_needed_before(store->array, place, group))
            return false;
    }
    return !stage->group && !comes_before(stage->deadline, place);
}

/* The last stage before `limit` whose results the group reads; or NULL. */
static Stage *next_candidate(const Group *group, const Op *limit) {
    Stage *found = NULL;
    for (size_t i = 0; i < group->stages.count; i++)
        FOR_EACH_LOAD(load, group->stages.items[i]->exprs) {
            Stage *stage = load->array->stage;
            if (stage && is_before(stage->op, limit) && (!found || is_before(found->op, stage->op)))
                found = stage;
        }
    return found;
}

static void grow_group(Grouper *grouper, Stage *last) {
    Arena *scratch = grouper->graph->context->scratch;
    double apart = cycles_alone(grouper, last), together = apart, best_gain = 0;
    Group *group = NEW(scratch, Group), best = {0};
    PUSH(scratch, &group->stages, last);
    last->group = group;
    size_t refusals = 0;
    for (Stage *stage = last; group->stages.count < MOST_MEMBERS && refusals < MOST_REFUSALS &&
                              (stage = next_candidate(group, stage->op));) {
        refusals++;
        if (!can_join(group, stage))
            continue;
        double alone = cycles_alone(grouper, stage);
        PUSH(scratch, &group->stages, stage);
        stage->group = group;
        if (!group->softmax && stage->softmax && stage->softmax->maximum == stage)
            group->softmax = stage->softmax;
        double cycles = choose_tile(grouper, group);
        bool leads_on = cycles < INFINITY && (!alone || stage->softmax);
        if (cycles > (together + alone) * (1 + tolerated_loss) && !leads_on) {
            group->stages.items[--group->stages.count]->group = NULL;
            continue;
        }
        refusals--;
        apart += alone, together = cycles;
        if (apart - together > best_gain + least_gain * alone &&
            together < (1 - least_gain) * apart) {
            best_gain = apart - together;
            best = *group;
        }
    }
    for (size_t i = best.stages.count; i < group->stages.count; i++)
        group->stages.items[i]->group = NULL;
    *group = best;
}

void group_stages(Graph *graph) {
    Grouper grouper = {graph, &graph->options->target, {0}};
    for (size_t i = graph->stages.count; i-- > 0;) {
        Stage *stage = graph->stages.items[i];
        if (!stage->group && stage->parallel_count && !is_verbatim(stage))
            grow_group(&grouper, stage);
    }
}
