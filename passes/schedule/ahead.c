#include "passes/schedule/ahead.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/memref/memref.h"
#include "passes/load/known.h"
#include "passes/load/load_function.h"

/* On a global that holds weights in the form that one kernel wants. */
#define PREPARED "kiln.prepared"

enum { MOST_INDICES = 4, MOST_INDEX_OPS = 64, MOST_REPEATS = 2 };

/* The index of a loop around the kernel, which takes `count` values from `first` on. */
typedef struct OuterIndex {
    Value *value;
    int64_t first, step, count;
} OuterIndex;

typedef struct Turns {
    OuterIndex indices[MOST_INDICES];
    size_t index_count, op_count;
    Op *ops[MOST_INDEX_OPS]; /* that compute from them, in order */
    int64_t count;
} Turns;

/* A sweep over a range of tasks counts through all of the tasks in the end. */
static bool find_range(Value *value, OuterIndex *out) {
    Op *loop = owner_of(value->block);
    if (!is_counted_loop(loop) || value->index >= indices_of(loop).count)
        return false;
    Builder b = builder_before(loop);
    Space space = space_of(&b, loop);
    Value *lower = space.lower.items[value->index], *upper = space.upper.items[value->index];
    const Op *tasks = lower->block == upper->block ? owner_of(lower->block) : NULL;
    *out = (OuterIndex){.value = value};
    int64_t end;
    if (!constant_i64(space.step.items[value->index], &out->step) || out->step <= 0 ||
        !(op_is(tasks, RT_PARALLEL)
              ? out->step == 1 && constant_i64(operand(tasks, TASKS_COUNT), &end)
              : constant_i64(lower, &out->first) && constant_i64(upper, &end)) ||
        out->first < 0 || end <= out->first)
        return false;
    out->count = (end - out->first - 1) / out->step + 1;
    return true;
}

/* Adds the loops and the ops that `value`, which may be NULL, is computed from. */
static bool trace(Turns *turns, Value *value, size_t depth) {
    if (!value)
        return true;
    for (size_t i = 0; i < turns->index_count; i++)
        if (turns->indices[i].value == value)
            return true;
    for (size_t i = 0; i < turns->op_count; i++)
        if (turns->ops[i] == value->op)
            return true;
    Op *op = value->op;
    if (!op) {
        OuterIndex *index = &turns->indices[turns->index_count];
        if (turns->index_count == MOST_INDICES || !find_range(value, index))
            return false;
        turns->index_count++;
        turns->count = static_mul(turns->count, index->count);
        return true;
    }
    if (depth == MOST_INDEX_OPS || DIALECT_OF(op->code) != DIALECT_ARITH || can_trap(op) ||
        is_shaped(type_of(value)))
        return false;
    for (size_t i = 0; i < op->operands.count; i++)
        if (!trace(turns, op->operands.items[i], depth + 1))
            return false;
    if (turns->op_count == MOST_INDEX_OPS)
        return false;
    turns->ops[turns->op_count++] = op;
    return true;
}

int64_t extent_bound(Mixed extent) {
    const Op *least = extent.value ? defined_by(extent.value, ARITH_MINSI) : NULL;
    if (!least)
        return extent.constant;
    return max_i64(mixed_of(operand(least, BINARY_LHS)).constant,
                   mixed_of(operand(least, BINARY_RHS)).constant);
}

static Op *global_of(const Kernel *kernel, const Node *load) {
    const Value *base = load->access->base;
    if (memory_kind(base) != MEMORY_GLOBAL)
        return NULL;
    return resolve_symbol(kernel->symbols, base->op, op_attr(base->op, "name"));
}

/* A load of words from a buffer of bytes cannot start in the last three. */
static int64_t size_of_base(const Node *load) {
    const Type *buffer = type_of(load->access->base);
    return element_count(buffer) + 1 -
           (int64_t)(storage_size(load->type) / storage_size(buffer->element));
}

static bool find_turns(const Kernel *kernel, const Node *load, Turns *turns) {
    const Op *global = load->kind == NODE_LOAD && !is_lookup(load) ? global_of(kernel, load) : NULL;
    if (!global || !is_unchanging_global(global) || op_attr(global, PREPARED) ||
        runs_at_load(kernel->op))
        return false;
    *turns = (Turns){.count = 1};
    int64_t points = 1;
    FOR_EACH_LOOP (loop, load->loops) {
        if (!is_static(load->access->strides[loop]) || extent_bound(kernel->extents[loop]) <= 0 ||
            !trace(turns, kernel->extents[loop].value, 0))
            return false;
        points = static_mul(points, extent_bound(kernel->extents[loop]));
    }
    if (!trace(turns, load->access->offset.value, 0))
        return false;
    points = static_mul(points, turns->count);
    return points > 0 && points / MOST_REPEATS <= size_of_base(load);
}

bool is_known_constant(const Kernel *kernel, const Node *load) {
    Turns turns;
    return find_turns(kernel, load, &turns);
}

/* The number of the turn that is running. */
static Mixed running_turn(Builder *b, const Turns *turns) {
    Mixed turn = mixed_int(0);
    for (const OuterIndex *index = turns->indices; index < turns->indices + turns->index_count;
         index++) {
        Value *value = cast_to_index(b, index->value);
        Mixed steps = mixed_div(b, mixed_sub(b, mixed_of(value), mixed_int(index->first)),
                                mixed_int(index->step));
        turn = mixed_advance(b, steps, turn, mixed_int(index->count));
    }
    return turn;
}

/* The reverse: maps the indices, and what is computed from them, to their values in a turn. */
static Map enter_turn(Builder *b, const Turns *turns, Mixed turn) {
    Map values = {.arena = b->context->scratch};
    for (size_t i = turns->index_count; i-- > 0;) {
        const OuterIndex *index = &turns->indices[i];
        Mixed count = mixed_int(index->count);
        Value *value =
            mixed_value(b, mixed_advance(b, mixed_int(index->first), mixed_rem(b, turn, count),
                                         mixed_int(index->step)));
        map_put(&values, index->value,
                arith_cast(b, ARITH_INDEX_CAST, value, type_of(index->value)));
        turn = mixed_div(b, turn, count);
    }
    for (size_t i = 0; i < turns->op_count; i++)
        build_clone(b, turns->ops[i], &values);
    return values;
}

static Mixed in_turn(const Map *values, Mixed index) {
    return index.value ? mixed_of(mapped(values, index.value)) : index;
}

static Value *is_below(Builder *b, Mixed index, int64_t end) {
    return arith_cmpi(b, CMPI_ULT, mixed_value(b, index), arith_index(b, end));
}

/* A turn that would read out of bounds is one that a call never reaches, or traps in. */
static Value *is_in_bounds(Builder *b, const Kernel *kernel, const Kernel *original) {
    const Node *load = kernel->nodes.items;
    Mixed ends[2] = {load->access->offset, load->access->offset};
    Value *holds = arith_bool(b, true);
    FOR_EACH_LOOP (loop, load->loops) {
        Mixed stride = load->access->strides[loop],
              last = mixed_sub(b, kernel->extents[loop], mixed_int(1));
        ends[stride.constant > 0] = mixed_advance(b, ends[stride.constant > 0], last, stride);
        holds = all_of(b, holds, is_below(b, last, extent_bound(original->extents[loop])));
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        holds = all_of(b, holds, is_below(b, ends[i], size_of_base(load)));
    return holds;
}

/* Equal for two loads of the same elements that want the same layout. */
static const char *name_for(const Kernel *kernel, const Node *load, Ints layout) {
    Buffer name = {.arena = kernel->context->scratch};
    buffer_printf(&name, "kiln.packed.%s.%" PRId64, symbol_name(global_of(kernel, load)).data,
                  load->access->offset.constant);
    FOR_EACH_LOOP (loop, load->loops) {
        buffer_printf(&name, ".%" PRId64 "x%" PRId64, kernel->extents[loop].constant,
                      load->access->strides[loop].constant);
    }
    for (size_t i = 0; i < layout.count; i++)
        buffer_printf(&name, "_%" PRId64, layout.items[i]);
    return buffer_text(&name).data;
}

/* The code is a loop of tasks even if there is one turn, so that equal ones are compiled once. */
static void open_turns(Ahead *ahead, const Kernel *kernel, const Node *load, const Turns *turns,
                       int64_t count) {
    Builder *b = &ahead->b;
    Access from = *load->access;
    from.base = memref_get_global(b, global_of(kernel, load));
    Tasks tasks = parallel_begin(b, arith_index(b, turns->count), arith_index(b, count));
    ahead->tasks = (TaskScope){tasks.op, mixed_of(tasks.first), mixed_of(tasks.end)};
    ahead->turns = turns->count > 1
                       ? sweep_begin(b, ahead->tasks.first, ahead->tasks.end, 1, NO_VALUES)
                       : (Sweep){0};
    ahead->to.offset = mixed_mul(b, ahead->turns.index, mixed_int(count));
    Map values = enter_turn(b, turns, ahead->turns.index);
    from.offset = in_turn(&values, from.offset);
    ahead->kernel =
        (Kernel){kernel->context, kernel->symbols, tasks.op, .loop_count = kernel->loop_count};
    for (size_t loop = 0; loop < kernel->loop_count; loop++)
        ahead->kernel.extents[loop] =
            has_loop(load->loops, loop) ? in_turn(&values, kernel->extents[loop]) : mixed_int(1);
    add_node(&ahead->kernel, (Node){NODE_LOAD, load->type, .access = &from, .loops = load->loops});
    ahead->guard = scf_if_begin(b, is_in_bounds(b, &ahead->kernel, kernel), NO_TYPES);
}

bool ahead_begin(Builder *b, const Kernel *kernel, const Node *load, int64_t count, Ints layout,
                 Ahead *out) {
    Turns turns;
    bool is_known UNUSED = find_turns(kernel, load, &turns);
    assert(is_known);
    Op *module = parent_of(global_of(kernel, load));
    const char *name = name_for(kernel, load, layout);
    bool is_fixed = !turns.op_count && !turns.index_count;
    Op *global = is_fixed ? find_symbol(kernel->symbols, module, text_of(name)) : NULL;
    bool is_new = !global || !op_attr(global, PREPARED);
    *out = (Ahead){0};
    if (is_new) {
        out->b = builder_at_load(kernel->symbols, module, b->location, 0);
        global = add_computed_global(&out->b, kernel->symbols, is_fixed ? name : "kiln.packed",
                                     memref_type(INTS(count * turns.count), load->type));
        set_attr(global, PREPARED, unit_attr(b->context));
        out->to.base = memref_get_global(&out->b, global);
        open_turns(out, kernel, load, &turns, count);
    }
    out->result = (Access){memref_get_global(b, global),
                           .offset = mixed_mul(b, running_turn(b, &turns), mixed_int(count))};
    return is_new;
}

void ahead_end(Ahead *ahead) {
    scf_if_end(&ahead->b, ahead->guard, NO_VALUES);
    sweep_end(&ahead->b, ahead->turns, NO_VALUES);
    tasks_end(&ahead->b, ahead->tasks);
}
