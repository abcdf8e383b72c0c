/* Replaces each scf.parallel and scf.forall: by tasks for the thread pool where it is outermost and
 * worth it, and otherwise by a nest of scf.for.
 * Needs buffers, so that a forall has no outputs. A reduction is split into chunks whose bounds
 * depend on the work alone, and which combine in order: no result depends on the thread count. */
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"
#include "passes/loops/cost.h"
#include "passes/loops/tuning.h"
#include "passes/passes.h"

/* A parallel op whose body is about to move into new loops. */
typedef struct ParallelNest {
    Op *op;
    Op *reduce; /* the body's terminator */
    Space space;
    size_t rank;
    Value *indices[MAX_LOOPS];
    size_t shared_rank;      /* the leading dimensions, whose points are numbered as tasks */
    Value *trips[MAX_LOOPS]; /* of those */
} ParallelNest;

static ParallelNest nest_of(Builder *b, Op *op) {
    return (ParallelNest){.op = op,
                          .reduce = body_of(op, 0)->last,
                          .space = space_of(b, op),
                          .rank = indices_of(op).count};
}

static Value *combine(Builder *b, const Op *reduce, size_t i, Value *lhs, Value *rhs) {
    Map mapping = {.arena = b->context->scratch};
    return build_block_copy(b, body_of(reduce, i), VALUES(lhs, rhs), &mapping).items[0];
}

static Values combine_all(Builder *b, const Op *reduce, Values lhs, Values rhs) {
    Value **combined = NEW_ARRAY(b->context->scratch, Value *, rhs.count);
    for (size_t i = 0; i < rhs.count; i++)
        combined[i] = combine(b, reduce, i, lhs.items[i], rhs.items[i]);
    return (Values){combined, rhs.count};
}

/* Moves the body to the cursor, and folds its values into `carried`. One more carried value than
 * there are reductions says whether the others hold anything yet. */
static Values emit_iteration(Builder *b, ParallelNest *nest, Values carried) {
    Block *body = body_of(nest->op, 0);
    for (size_t d = 0; d < nest->rank; d++)
        replace_uses(argument(body, d), nest->indices[d]);
    while (body->first != nest->reduce)
        op_insert(body->first, b->block, b->before);
    Values items = nest->reduce->operands;
    if (carried.count == items.count)
        return combine_all(b, nest->reduce, carried, items);
    Op *has_started = scf_if_begin(b, carried.items[items.count], types_of(items));
    scf_else(b, has_started, combine_all(b, nest->reduce, carried, items));
    Values next = scf_if_end(b, has_started, items);
    return values_join(b->context, next, VALUES(arith_bool(b, true)));
}

/* The dimensions from `first` on as plain loops. */
static Values emit_loops(Builder *b, ParallelNest *nest, size_t first, Values carried) {
    if (first == nest->rank)
        return emit_iteration(b, nest, carried);
    Loop loop = scf_for_begin(b, nest->space.lower.items[first], nest->space.upper.items[first],
                              nest->space.step.items[first], carried);
    nest->indices[first] = loop.index;
    return scf_for_end(b, loop, emit_loops(b, nest, first + 1, loop.carried));
}

static void set_index(Builder *b, ParallelNest *nest, size_t dim, Value *trip) {
    nest->indices[dim] = arith_addi(b, arith_muli(b, trip, nest->space.step.items[dim]),
                                    nest->space.lower.items[dim]);
}

/* The trips in [first, end) of the last shared dimension. */
static Values emit_row(Builder *b, ParallelNest *nest, Value *first, Value *end, Values carried) {
    Loop loop = scf_for_begin(b, first, end, arith_index(b, 1), carried);
    set_index(b, nest, nest->shared_rank - 1, loop.index);
    return scf_for_end(b, loop, emit_loops(b, nest, nest->shared_rank, loop.carried));
}

/* The tasks in [first, end), row by row, so that the innermost loop stays a plain one. */
static Values emit_tasks(Builder *b, ParallelNest *nest, Value *first, Value *end, Values carried) {
    size_t last = nest->shared_rank - 1;
    if (last == 0)
        return emit_row(b, nest, first, end, carried);
    Value *one = arith_index(b, 1);
    Value *length = arith_binary(b, ARITH_MAXSI, nest->trips[last], one);
    Value *first_row = arith_binary(b, ARITH_DIVUI, first, length);
    Value *end_row = arith_binary(b, ARITH_CEILDIVUI, end, length);
    Loop row = scf_for_begin(b, first_row, end_row, one, carried);
    Value *rest = row.index;
    for (size_t dim = last - 1; dim > 0; dim--) {
        set_index(b, nest, dim, arith_binary(b, ARITH_REMUI, rest, nest->trips[dim]));
        rest = arith_binary(b, ARITH_DIVUI, rest, nest->trips[dim]);
    }
    set_index(b, nest, 0, rest);
    Value *start = arith_muli(b, row.index, length);
    Value *from = arith_subi(b, arith_binary(b, ARITH_MAXSI, first, start), start);
    Value *to = arith_binary(b, ARITH_MINSI, arith_subi(b, end, start), length);
    return scf_for_end(b, row, emit_row(b, nest, from, to, row.carried));
}

/* The value that a reduction's region leaves any other unchanged by; NULL if none is known. */
static const Attr *identity_of(const Op *reduce, size_t i) {
    const Block *block = body_of(reduce, i);
    const Op *op = yielded_by(reduce, i).items[0]->op;
    CombiningKind kind;
    if (!op || !combining_kind_for(op->code, &kind))
        return NULL;
    if (!values_equal(op->operands, arguments_of(block)) &&
        !values_equal(op->operands, VALUES(argument(block, 1), argument(block, 0))))
        return NULL;
    const Type *type = type_of(result_of(op));
    return splat_attr(type, combining_identity(kind, element_of(type)));
}

/* The first chunk starts from the initial values, so that a lone chunk is the sequential loop. */
static Values chunk_start(Builder *b, const ParallelNest *nest, Value *chunk) {
    Values inits = operands(nest->op, PARALLEL_INITS);
    Value *is_first = arith_cmpi(b, CMPI_EQ, chunk, arith_index(b, 0));
    for (size_t i = 0; i < inits.count; i++)
        if (!identity_of(nest->reduce, i))
            return values_join(b->context, inits, VALUES(is_first));
    Value **start = NEW_ARRAY(b->context->scratch, Value *, inits.count);
    for (size_t i = 0; i < inits.count; i++)
        start[i] = arith_select(b, is_first, inits.items[i],
                                arith_constant(b, identity_of(nest->reduce, i)));
    return (Values){start, inits.count};
}

static Values load_all(Builder *b, Values buffers, Value *at) {
    Value **items = NEW_ARRAY(b->context->scratch, Value *, buffers.count);
    for (size_t i = 0; i < buffers.count; i++)
        items[i] = memref_load(b, buffers.items[i], VALUES(at));
    return (Values){items, buffers.count};
}

static Values share_reduction(Builder *b, ParallelNest *nest, Value *count, Value *cost) {
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *least = arith_binary(b, ARITH_CEILDIVUI, arith_index(b, MIN_SHARED_CYCLES), cost);
    Value *even = arith_binary(b, ARITH_CEILDIVUI, count, arith_index(b, ENOUGH_TASKS));
    Value *size = arith_binary(b, ARITH_MAXSI, least, even);
    Value *chunks =
        arith_binary(b, ARITH_MAXSI, arith_binary(b, ARITH_CEILDIVUI, count, size), one);
    ValueList partials = {0};
    for (size_t i = 0; i < nest->op->results.count; i++) {
        const Type *type = memref_type(INTS(ENOUGH_TASKS), type_of(nest->op->results.items[i]));
        PUSH(b->context->scratch, &partials, memref_alloca(b, type, NO_VALUES));
    }

    Tasks tasks = parallel_begin(b, chunks, saturating_product(b, size, cost));
    Loop chunk = scf_for_begin(b, tasks.first, tasks.end, one, NO_VALUES);
    Value *first = arith_muli(b, chunk.index, size);
    Value *end = arith_binary(b, ARITH_MINSI, arith_addi(b, first, size), count);
    Values reduced = emit_tasks(b, nest, first, end, chunk_start(b, nest, chunk.index));
    for (size_t i = 0; i < partials.count; i++)
        memref_store(b, reduced.items[i], partials.items[i], VALUES(chunk.index));
    scf_for_end(b, chunk, NO_VALUES);
    parallel_end(b, tasks);

    Loop merge = scf_for_begin(b, one, chunks, one, load_all(b, VALUES_OF(partials), zero));
    Values next = load_all(b, VALUES_OF(partials), merge.index);
    return scf_for_end(b, merge, combine_all(b, nest->reduce, merge.carried, next));
}

static Values emit_sequential(Builder *b, ParallelNest *nest) {
    bool reduces = nest->op->info->def->loop->reduces;
    return emit_loops(b, nest, 0, reduces ? operands(nest->op, PARALLEL_INITS) : NO_VALUES);
}

static Values emit_shared(Builder *b, ParallelNest *nest) {
    Value *count = arith_index(b, 1), *cost = build_body_cost(b, nest->op);
    int64_t tasks, cycles;
    for (size_t dim = 0; dim < nest->rank; dim++) {
        Value *step = nest->space.step.items[dim];
        build_check(b, arith_cmpi(b, CMPI_SGT, step, arith_index(b, 0)), TRAP_LOOP_STEP,
                    "the loop's step is {}, and must be positive", VALUES(step));
        Value *trips =
            build_trip_count(b, nest->space.lower.items[dim], nest->space.upper.items[dim], step);
        if (!nest->op->results.count && constant_i64(count, &tasks) && tasks >= ENOUGH_TASKS) {
            cost = saturating_product(b, trips, cost);
        } else {
            nest->trips[nest->shared_rank++] = trips;
            count = dim ? saturating_product(b, count, trips) : trips;
        }
    }
    if (nest->rank == 0 || (constant_i64(count, &tasks) && constant_i64(cost, &cycles) &&
                            (tasks < 2 || (Int128)tasks * cycles < MIN_SHARED_CYCLES)))
        return emit_sequential(b, nest);
    if (nest->op->results.count)
        return share_reduction(b, nest, count, cost);
    Tasks range = parallel_begin(b, count, cost);
    emit_tasks(b, nest, range.first, range.end, NO_VALUES);
    parallel_end(b, range);
    return NO_VALUES;
}

static void replace_all(OpList ops, Values (*emit)(Builder *b, ParallelNest *nest)) {
    for (size_t i = ops.count; i-- > 0;) {
        Builder b = builder_before(ops.items[i]);
        ParallelNest nest = nest_of(&b, ops.items[i]);
        op_replace(nest.op, emit(&b, &nest));
    }
}

/* Chunks are combined after the loop, where its values are gone. */
static bool combines_with_own_values(const Op *op) {
    Values used = captured_values(body_of(op, 0)->last);
    for (size_t i = 0; i < used.count; i++)
        if (is_defined_within(used.items[i], op))
            return true;
    return false;
}

static bool can_split_reductions(const Pass *pass, const Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        const Type *type = type_of(op->results.items[i]), *element = element_of(type);
        if (is_memref(type) || !storage_size(type) || storage_size(type) > MAX_PARTIAL_BYTES)
            return false;
        if (pass->options->strict_fp && !is_int_or_index(element))
            return false;
    }
    return !combines_with_own_values(op);
}

/* It is on the threads already, or in a reduction's region, which gets copied. */
static bool must_stay_plain(const Op *op, const OpList *shared) {
    for (const Op *outer = parent_of(op); outer; outer = parent_of(outer))
        if (op_is(outer, RT_PARALLEL) || has_trait(outer, OP_TERMINATOR) ||
            (shared->count && outer == shared->items[shared->count - 1]))
            return true;
    return false;
}

static Status parallelize(Pass *pass, Op *module) {
    OpList shared = {0}, sequential = {0};
    Ordering ordering = {0};
    WALK (op, module) {
        if (!is_parallel_loop(op))
            continue;
        if (shares_outputs(op) && op->results.count)
            return op_unsupported(op, "must be bufferized before it is parallelized");
        bool may_share = pass->options->opt_level > 0 && !must_stay_plain(op, &shared) &&
                         can_split_reductions(pass, op);
        if (may_share && !ordering.ordered_functions.arena)
            ordering = analyse_ordering(module);
        OpList *list = may_share && !must_keep_order(&ordering, op) ? &shared : &sequential;
        PUSH(pass->scratch, list, op);
    }
    replace_all(sequential, emit_sequential);
    replace_all(shared, emit_shared);
    return STATUS_OK;
}

const PassDef parallelize_pass = {
    .name = "parallelize",
    .summary = "Turns parallel loops into tasks for the thread pool, or into plain loops.",
    .on_module = parallelize,
};
