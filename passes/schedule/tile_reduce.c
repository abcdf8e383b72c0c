/* A tile from start to finish: its accumulators are set, carried through the reduction loops in
 * registers, and turned into what is stored. All loads of a tile come before its stores, so rows
 * may repeat and an update may be in place. */
#include "dialects/arith/arith.h"
#include "dialects/vector/vector.h"
#include "passes/linalg/sums.h"
#include "passes/schedule/tile.h"

#define FOR_EACH_TOTAL(total, tile)                                                                \
    FOR_EACH_NODE (total, (tile)->kernel)                                                          \
        if (total->kind == NODE_TOTAL)

static const Node *part_of(const Tile *tile, const Node *total, size_t which) {
    return node_operand(tile->kernel, total, which);
}

static bool is_across(const Tile *tile) {
    return has_loop(tile->kernel->reductions, tile->plan->lane_loop);
}

/* Accumulators go by total, row and vector. Lanes that run across a reduction keep all the plan's
 * vectors, even through a narrower tile. */
static size_t accumulator(const Tile *tile, size_t nth_total, Cell cell) {
    int64_t vectors = is_across(tile) ? tile->plan->vectors : tile->vectors;
    return (size_t)(((int64_t)nth_total * tile->rows + cell.row) * vectors + cell.vector);
}

static Values step_once(const Tile *outer, Values partials, UNUSED const void *data) {
    Tile tile = nested_tile(outer);
    size_t nth = 0;
    FOR_EACH_TOTAL (total, &tile) {
        FOR_EACH_CELL (cell, &tile) {
            *value_slot(&tile, part_of(&tile, total, TOTAL_PARTIAL), cell) =
                partials.items[accumulator(&tile, nth, cell)];
        }
        nth++;
    }
    build_phase(&tile, PHASE_STEP);
    Value **next = COPY_ARRAY(tile.b->context->scratch, Value *, partials.items, partials.count);
    nth = 0;
    FOR_EACH_TOTAL (total, &tile) {
        FOR_EACH_CELL (cell, &tile) {
            Value **slot = &next[accumulator(&tile, nth, cell)];
            Value *value = value_like(&tile, part_of(&tile, total, TOTAL_NEXT),
                                      part_of(&tile, total, TOTAL_PARTIAL), cell);
            Value *mask = is_across(&tile) ? mask_of(&tile, cell, tile.plan->lanes) : NULL;
            *slot = mask ? arith_select(tile.b, mask, value, *slot) : value;
        }
        nth++;
    }
    return (Values){next, partials.count};
}

static Value *bits_of(Builder *b, Value *lanes) {
    const Type *type = type_of(lanes);
    if (!is_float(type->element))
        return lanes;
    const Type *bits = vector_type(type->shape, int_type(b->context, type->element->width));
    return arith_cast(b, ARITH_BITCAST, lanes, bits);
}

/* Whether some step of the tile, taken first, would change the totals. If none would, then nor does
 * any in its turn. */
static Value *changes_totals(const Tile *tile, Values totals) {
    Builder *b = tile->b;
    size_t width = (size_t)tile->plan->vectors, count = totals.count * width;
    Value **before = NEW_ARRAY(b->context->scratch, Value *, count), *changes = NULL;
    for (size_t i = 0; i < count; i++) {
        Value *total = totals.items[i / width];
        before[i] =
            vector_broadcast(b, total, vector_type(INTS(tile->plan->lanes), type_of(total)));
    }
    Values after = step_once(tile, (Values){before, count}, NULL);
    for (size_t i = 0; i < count; i++) {
        Value *differs = arith_cmpi(b, CMPI_NE, bits_of(b, after.items[i]), bits_of(b, before[i]));
        changes = any_of(b, changes, differs);
    }
    return vector_reduction(b, COMBINE_OR, changes, NULL, 0);
}

/* The same tile, one element at a time. */
static Tile scalar_tile(const Tile *wide) {
    Plan *plan = COPY_ARRAY(wide->b->context->scratch, Plan, wide->plan, 1);
    plan->lanes = plan->vectors = 1;
    return nested_tile(&(Tile){wide->b, wide->kernel, plan, wide->origin, wide->row, 1, 1,
                               .last_lanes = mixed_int(1)});
}

static Values step_or_skip(const Tile *tile, Values totals, UNUSED const void *data) {
    Builder *b = tile->b;
    Tile scalar = scalar_tile(tile);
    Mixed *at = &scalar.origin.at[tile->plan->lane_loop];
    Mixed count =
        mixed_add(b, mixed_int((tile->vectors - 1) * tile->plan->lanes), tile->last_lanes);
    Op *branch = scf_if_begin(b, changes_totals(tile, totals), types_of(totals));
    Sweep sweep = sweep_begin(b, *at, mixed_add(b, *at, count), 1, totals);
    *at = sweep.index;
    scf_else(b, branch, sweep_end(b, sweep, step_once(&scalar, sweep.carried, NULL)));
    return scf_if_end(b, branch, totals);
}

/* The same tile, with its lanes along the unrolled steps of `loop`. */
static Tile steps_tile(const Tile *tile, size_t loop) {
    Plan *plan = COPY_ARRAY(tile->b->context->scratch, Plan, tile->plan, 1);
    plan->lane_loop = loop;
    plan->lanes = plan->unroll;
    return nested_tile(&(Tile){tile->b, tile->kernel, plan, tile->origin, tile->row, tile->rows, 1,
                               .last_lanes = mixed_int(plan->lanes)});
}

/* Takes the unrolled steps from the tile's origin on. */
static Values step_by_lanes(const Tile *tile, size_t loop, Values partials) {
    Tile steps = steps_tile(tile, loop);
    for (int64_t i = 0; i < tile->plan->unroll; i++) {
        Tile one = nested_tile(tile);
        one.origin.at[loop] = mixed_add(tile->b, tile->origin.at[loop], mixed_int(i));
        FOR_EACH_NODE (node, tile->kernel) {
            if (node->kind != NODE_LOAD || is_lookup(node) ||
                !is_row_operand(tile->kernel, tile->plan, node) ||
                !mixed_is(node->access->strides[loop], 1))
                continue;
            FOR_EACH_CELL (cell, &steps) {
                Value **run = value_slot(&steps, node, cell);
                *run = *run ? *run : build_load(&steps, node, cell);
                *value_slot(&one, node, cell) = vector_extract(tile->b, *run, INTS(i));
            }
        }
        partials = step_once(&one, partials, NULL);
    }
    return partials;
}

/* The steps that are left over are taken one by one. */
static Values sweep_by_lanes(Tile tile, size_t loop, Values partials) {
    Builder *b = tile.b;
    Mixed extent = tile.kernel->extents[loop];
    Mixed left_over = mixed_rem(b, extent, mixed_int(tile.plan->unroll));
    Mixed whole = mixed_sub(b, extent, left_over);
    if (!mixed_is(whole, 0)) {
        Sweep sweep = sweep_begin(b, mixed_int(0), whole, tile.plan->unroll, partials);
        tile.origin.at[loop] = sweep.index;
        partials = sweep_end(b, sweep, step_by_lanes(&tile, loop, sweep.carried));
    }
    if (mixed_is(left_over, 0))
        return partials;
    Sweep rest = sweep_begin(b, whole, extent, 1, partials);
    tile.origin.at[loop] = rest.index;
    return sweep_end(b, rest, step_once(&tile, rest.carried, NULL));
}

static Values step_through(const Tile *outer, LoopSet loops, Values partials) {
    Tile tile = *outer;
    if (!loops)
        return is_across(&tile)
                   ? build_along_lanes(&tile, partials, tile.plan->skips ? step_or_skip : step_once,
                                       NULL)
                   : step_once(&tile, partials, NULL);
    size_t loop = (size_t)__builtin_ctz(loops);
    loops &= ~only_loop(loop);
    if (!loops && tile.plan->reads_steps_at_once)
        return sweep_by_lanes(tile, loop, partials);
    Mixed extent = tile.kernel->extents[loop];
    bool unrolls = !loops && is_static(extent) && extent.constant % tile.plan->unroll == 0;
    int64_t step = unrolls ? tile.plan->unroll : 1;
    Sweep sweep = sweep_begin(tile.b, mixed_int(0), extent, step, partials);
    partials = sweep.carried;
    for (int64_t i = 0; i < step; i++) {
        tile.origin.at[loop] = mixed_add(tile.b, sweep.index, mixed_int(i));
        partials = step_through(&tile, loops, partials);
    }
    return sweep_end(tile.b, sweep, partials);
}

typedef enum StartValue { FROM_INITIAL, FROM_MEMORY, FROM_IDENTITY } StartValue;

static Value *start_value(const Tile *tile, const Node *total, StartValue source, Cell cell) {
    if (source == FROM_INITIAL)
        return value_like(tile, part_of(tile, total, TOTAL_INITIAL), total, cell);
    if (source == FROM_MEMORY)
        return build_load(tile, total, cell);
    if (repeats_initial(tile->kernel, total)) {
        build_phase(tile, PHASE_START);
        return value_like(tile, part_of(tile, total, TOTAL_INITIAL),
                          part_of(tile, total, TOTAL_PARTIAL), cell);
    }
    const Type *type = type_in_tile(tile, part_of(tile, total, TOTAL_PARTIAL));
    if (is_sum(tile->kernel, total))
        return sum_identity(tile->b, type);
    const Attr *identity = combining_identity(combiner_of(tile->kernel, total), type->element);
    return arith_constant(tile->b, splat_attr(type, identity));
}

static bool has_excess(const Tile *tile, const Node *total) {
    return tile->plan->compensates && is_sum(tile->kernel, total);
}

/* Between blocks, a sum's excess rests at a fixed distance from the sum. */
static Node excess_of(const Tile *tile, const Node *total) {
    Node excess = *total;
    excess.access = COPY_ARRAY(tile->b->context->scratch, Access, total->access, 1);
    excess.access->offset = mixed_add(tile->b, total->access->offset, total->access->to_excess);
    return excess;
}

/* A compensated sum that resumes leaves its total where it rests until the block has been summed.
 */
static Values start_values(const Tile *outer, StartValue source) {
    Tile tile = nested_tile(outer);
    ValueList values = {0};
    if (source == FROM_INITIAL)
        build_phase(&tile, PHASE_START);
    FOR_EACH_TOTAL (total, &tile) {
        bool restarts = source == FROM_MEMORY && has_excess(&tile, total);
        Node excess = restarts ? excess_of(&tile, total) : *total;
        FOR_EACH_CELL (cell, &tile) {
            if (restarts && tile.plan->packs && tile.vectors == tile.plan->vectors) {
                build_prefetch(&tile, total, cell);
                build_prefetch(&tile, &excess, cell);
            }
            Value *value = start_value(&tile, total, restarts ? FROM_IDENTITY : source, cell);
            PUSH(tile.b->context->scratch, &values, value);
        }
    }
    return VALUES_OF(values);
}

static Values start_or_resume(const Tile *tile, Value *is_first) {
    if (!is_first)
        return start_values(tile, FROM_INITIAL);
    TypeList types = {0};
    FOR_EACH_TOTAL (total, tile) {
        FOR_EACH_CELL (cell, tile) {
            PUSH(tile->b->context->scratch, &types, type_in_tile(tile, total));
        }
    }
    Op *branch = scf_if_begin(tile->b, is_first, TYPES_OF(types));
    scf_else(tile->b, branch, start_values(tile, FROM_INITIAL));
    return scf_if_end(tile->b, branch, start_values(tile, FROM_MEMORY));
}

static void finish(const Tile *outer, Values totals) {
    Tile tile = nested_tile(outer);
    size_t taken = 0;
    FOR_EACH_TOTAL (total, &tile) {
        FOR_EACH_CELL (cell, &tile) {
            *value_slot(&tile, total, cell) = totals.items[taken++];
        }
    }
    build_phase(&tile, PHASE_FINISH);
    FOR_EACH_NODE (store, tile.kernel) {
        FOR_EACH_CELL (cell, &tile) {
            Value *parts[MAX_NODE_OPERANDS];
            if (store->kind != NODE_STORE)
                break;
            for (size_t i = 0; i < store->operand_count; i++)
                parts[i] = value_like(&tile, part_of(&tile, store, i), store, cell);
            build_store(&tile, store, cell, (Values){parts, store->operand_count});
        }
    }
}

static void finish_or_pause(const Tile *tile, Value *is_last, Values totals) {
    if (!is_last) {
        finish(tile, totals);
        return;
    }
    Op *branch = scf_if_begin(tile->b, is_last, NO_TYPES);
    finish(tile, totals);
    scf_else(tile->b, branch, NO_VALUES);
    size_t taken = 0;
    FOR_EACH_TOTAL (total, tile) {
        FOR_EACH_CELL (cell, tile) {
            build_store(tile, total, cell, VALUES(totals.items[taken++]));
        }
    }
    scf_if_end(tile->b, branch, NO_VALUES);
}

static Value *combine_vectors(Builder *b, OpCode code, Values vectors) {
    if (vectors.count == 1)
        return vectors.items[0];
    Value *low = combine_vectors(b, code, values_slice(vectors, 0, vectors.count / 2));
    return arith_binary(b, code, low,
                        combine_vectors(b, code, values_from(vectors, vectors.count / 2)));
}

/* The shape of the state. Lanes that run across a reduction end with one vector for each row. */
static Tile state_tile(const Tile *tile) {
    Tile shape = *tile;
    shape.vectors = is_across(tile) ? 1 : tile->vectors;
    return shape;
}

/* The state that runs are added to: the totals, then the excesses of those that are compensated. */
static Values start_state(const Tile *shape, StartValue source) {
    ValueList excesses = {0};
    FOR_EACH_TOTAL (total, shape) {
        for (int64_t i = 0; has_excess(shape, total) && i < shape->rows * shape->vectors; i++)
            PUSH(shape->b->context->scratch, &excesses,
                 no_excess(shape->b, type_in_tile(shape, part_of(shape, total, TOTAL_PARTIAL))));
    }
    return values_join(shape->b->context, start_values(shape, source), VALUES_OF(excesses));
}

static bool restarts(const Tile *tile, const Node *total) {
    return is_across(tile) || has_excess(tile, total);
}

/* Steps through the tile's reduction loops. A total that restarts gives what it gains there; any
 * other goes on from `state`. */
static Values step_run(const Tile *tile, Values state) {
    ValueList start = {0}, gains = {0};
    Arena *scratch = tile->b->context->scratch;
    FOR_EACH_TOTAL (total, tile) {
        FOR_EACH_CELL (cell, tile) {
            Value *value = restarts(tile, total) ? start_value(tile, total, FROM_IDENTITY, cell)
                                                 : state.items[start.count];
            PUSH(scratch, &start, value);
        }
    }
    LoopSet loops = tile->kernel->reductions & ~only_loop(tile->plan->lane_loop);
    Values ends = step_through(tile, loops, VALUES_OF(start));
    if (!is_across(tile))
        return ends;
    size_t width = (size_t)tile->vectors;
    FOR_EACH_TOTAL (total, tile) {
        for (int64_t row = 0; row < tile->rows; row++) {
            Value *lanes = combine_vectors(tile->b, part_of(tile, total, TOTAL_NEXT)->code,
                                           values_slice(ends, gains.count * width, width));
            PUSH(scratch, &gains, lanes);
        }
    }
    return VALUES_OF(gains);
}

/* The first run's own rounding is not worth keeping. */
static Values add_gains(const Tile *tile, Values state, Values gains, bool is_first) {
    Builder *b = tile->b;
    Tile shape = state_tile(tile);
    Value **next = COPY_ARRAY(b->context->scratch, Value *, state.items, state.count);
    size_t at = 0, excess = gains.count;
    FOR_EACH_TOTAL (total, tile) {
        OpCode code = part_of(tile, total, TOTAL_NEXT)->code;
        FOR_EACH_CELL (cell, &shape) {
            Value *gain = gains.items[at];
            if (has_excess(tile, total) && !is_first) {
                Compensated sum = add_compensated(b, (Compensated){next[at], next[excess]}, gain);
                next[at++] = sum.sum;
                next[excess++] = sum.excess;
            } else {
                next[at] = restarts(tile, total) ? arith_binary(b, code, next[at], gain) : gain;
                at++;
            }
        }
    }
    return (Values){next, state.count};
}

/* Cuts `loops` into runs, and adds each run to the state. `so_far` is 0 in the first run. */
static Values add_runs(const Tile *outer, const Point *sizes, LoopSet loops, Mixed so_far,
                       Values state) {
    Builder *b = outer->b;
    if (!loops) {
        Values gains = step_run(outer, state);
        if (!outer->plan->compensates)
            return add_gains(outer, state, gains, true);
        Value *is_first = arith_cmpi(b, CMPI_EQ, mixed_value(b, so_far), arith_index(b, 0));
        Op *branch = scf_if_begin(b, is_first, types_of(state));
        scf_else(b, branch, add_gains(outer, state, gains, true));
        return scf_if_end(b, branch, add_gains(outer, state, gains, false));
    }
    size_t loop = (size_t)__builtin_ctz(loops);
    Mixed size = sizes->at[loop];
    loops &= ~only_loop(loop);
    if (mixed_is(size, 0))
        return add_runs(outer, sizes, loops, so_far, state);
    Kernel run = copy_kernel(outer->kernel);
    Tile tile = *outer;
    tile.kernel = &run;
    Mixed extent = run.extents[loop];
    Sweep sweep = sweep_by(b, mixed_int(0), extent, size, state);
    narrow_loop(b, &run, loop, sweep.index, piece_length(b, extent, sweep.index, size));
    so_far = mixed_add(b, so_far, sweep.index);
    return sweep_end(b, sweep, add_runs(&tile, sizes, loops, so_far, sweep.carried));
}

static Values reduce_in_runs(const Tile *tile, StartValue source) {
    Tile shape = state_tile(tile);
    Point sizes = cut_sizes(tile->b, tile->kernel, tile->plan, &tile->plan->runs);
    return add_runs(tile, &sizes, tile->kernel->reductions, mixed_int(0),
                    start_state(&shape, source));
}

static void build_across(const Tile *tile) {
    Tile column = state_tile(tile);
    Values lanes = reduce_in_runs(tile, FROM_IDENTITY);
    Values initial = start_values(&column, FROM_INITIAL);
    ValueList totals = {0};
    FOR_EACH_TOTAL (total, tile) {
        OpCode code = part_of(tile, total, TOTAL_NEXT)->code;
        FOR_EACH_CELL (cell, &column) {
            Value *all = vector_reduction(tile->b, combiner_of(tile->kernel, total),
                                          lanes.items[totals.count], NULL, FASTMATH_REASSOC);
            all = arith_binary(tile->b, code, initial.items[totals.count], all);
            PUSH(tile->b->context->scratch, &totals, all);
        }
    }
    finish(&column, VALUES_OF(totals));
}

static void build_skipping(const Tile *tile) {
    LoopSet others = tile->kernel->reductions & ~only_loop(tile->plan->lane_loop);
    Tile scalar = scalar_tile(tile);
    finish(&scalar, step_through(tile, others, start_values(&scalar, FROM_INITIAL)));
}

/* Adds what each compensated sum has gained in this block to where it rests, and stores its excess.
 * The first block has gone on from the initial values, and leaves no excess. */
static Values add_to_resting(const Tile *tile, Values ends, bool is_first) {
    Arena *scratch = tile->b->context->scratch;
    Value **totals = COPY_ARRAY(scratch, Value *, ends.items, ends.count), **next = totals;
    FOR_EACH_TOTAL (total, tile) {
        if (!has_excess(tile, total)) {
            next += tile->rows * tile->vectors;
            continue;
        }
        Node excess = excess_of(tile, total);
        ValueList excesses = {0};
        FOR_EACH_CELL (cell, tile) {
            Compensated sum = {*next, no_excess(tile->b, type_of(*next))};
            if (!is_first) {
                sum.sum = build_load(tile, total, cell);
                sum.excess = build_load(tile, &excess, cell);
                sum = add_compensated(tile->b, sum, *next);
            }
            *next++ = sum.sum;
            PUSH(scratch, &excesses, sum.excess);
        }
        size_t taken = 0;
        FOR_EACH_CELL (cell, tile) {
            build_store(tile, &excess, cell, VALUES(excesses.items[taken++]));
        }
    }
    return (Values){totals, ends.count};
}

static Values compensate_block(const Tile *tile, Value *is_first, Value *is_last, Values ends) {
    Builder *b = tile->b;
    Op *branch = scf_if_begin(b, is_first, types_of(ends));
    Op *only_block = scf_if_begin(b, is_last, NO_TYPES);
    scf_else(b, only_block, NO_VALUES);
    add_to_resting(tile, ends, true);
    scf_if_end(b, only_block, NO_VALUES);
    scf_else(b, branch, ends);
    return scf_if_end(b, branch, add_to_resting(tile, ends, false));
}

static Values reduce(const Tile *tile, Value *is_first, Value *is_last) {
    LoopSet loops = tile->kernel->reductions;
    if (tile->plan->compensates && !is_first)
        return reduce_in_runs(tile, FROM_INITIAL);
    if (!tile->kernel->longest_block) {
        Values ends = step_through(tile, loops, start_or_resume(tile, is_first));
        return tile->plan->compensates ? compensate_block(tile, is_first, is_last, ends) : ends;
    }
    Values gains = step_through(tile, loops, start_values(tile, FROM_IDENTITY));
    Values before = start_or_resume(tile, is_first);
    ValueList totals = {0};
    for (size_t i = 0; i < gains.count; i++) {
        Value *gain = arith_cast(tile->b, ARITH_FPTOSI, gains.items[i], type_of(before.items[i]));
        PUSH(tile->b->context->scratch, &totals, arith_addi(tile->b, before.items[i], gain));
    }
    return VALUES_OF(totals);
}

void build_tile(const Tile *tile, Value *is_first, Value *is_last) {
    const Kernel *kernel = tile->kernel;
    if (!kernel->reductions)
        finish(tile, NO_VALUES);
    else if (tile->plan->skips)
        build_skipping(tile);
    else if (is_across(tile))
        build_across(tile);
    else
        finish_or_pause(tile, is_last, reduce(tile, is_first, is_last));
}
