/* Finds each temporary a cheaper home than an allocation of its own: the stack if it is small, a
 * place before the loops in which its sizes do not change, or a buffer that is dead by then.
 * Runs before free-buffers. */
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/scf/scf.h"
#include "passes/bufferize/bufferize.h"
#include "passes/bufferize/lifetimes.h"
#include "passes/passes.h"

enum {
    MAX_STACK_BYTES = 4096,       /* of one temporary */
    LEAF_STACK_BUDGET = 16 << 10, /* of a function that calls nothing */
    CALLER_STACK_BUDGET = 1 << 10,
    REUSE_CANDIDATES = 8,
};

/* The op whose body stands for one thread's frame. */
static Op *frame_of(const Op *op) {
    Op *parent = parent_of(op);
    while (control_of(parent) != CONTROL_OTHER)
        parent = parent_of(parent);
    return parent;
}

static bool move_to_stack(Op *alloc, int64_t *budget) {
    const Type *type = type_of(result_of(alloc));
    int64_t bytes = static_mul(element_count(type), (int64_t)storage_size(type->element));
    Op *frame = frame_of(alloc);
    if (type->layout || bytes == DYNAMIC || bytes > min_i64(MAX_STACK_BYTES, *budget) ||
        !has_trait(frame, OP_FUNCTION | OP_STACK_SCOPE))
        return false;
    *budget -= bytes;
    Builder b = builder_at_start(context_of(alloc), body_of(frame, 0), alloc->location);
    Value *buffer = memref_alloca(&b, type, NO_VALUES);
    if (bytes >= 64)
        set_attr(buffer->op, "alignment", op_attr(alloc, "alignment"));
    op_replace(alloc, VALUES(buffer));
    return true;
}

/* A loop that never runs may have sizes that make no sense. */
static void guard_sizes(Op *alloc, Op *loop) {
    uint64_t trips;
    if (constant_trip_count(loop, &trips) && trips)
        return;
    Builder b = builder_before(alloc);
    Value *runs = arith_cmpi(&b, op_attr(loop, "unsignedCmp") ? CMPI_ULT : CMPI_SLT,
                             operand(loop, FOR_LOWER), operand(loop, FOR_UPPER));
    for (size_t i = 0; i < alloc->operands.count; i++)
        set_operand(alloc, i, arith_select(&b, runs, alloc->operands.items[i], arith_index(&b, 0)));
}

static void hoist(Op *alloc) {
    for (Op *loop = parent_of(alloc);
         control_of(loop) == CONTROL_FOR || control_of(loop) == CONTROL_WHILE;
         loop = parent_of(alloc)) {
        bool is_dynamic = alloc->operands.count != 0;
        if (is_dynamic &&
            !(op_is(loop, SCF_FOR) && hoist_before(alloc->operands, loop, is_speculatable_scalar)))
            return;
        op_move_before(alloc, loop);
        if (is_dynamic)
            guard_sizes(alloc, loop);
    }
}

static bool leaves_function(const Use *use) {
    const Op *op = use->user;
    return has_trait(op, OP_RETURN) || !op->info->dialect;
}

/* The buffers that may reach a return, or a call whose results may. */
static Map leaving_buffers(Op *function) {
    ValueList seeds = {0};
    WALK (op, function) {
        bool passes_on = has_trait(op, OP_CALL) || op_is(op, FUNC_CALL_INDIRECT);
        for (size_t i = 0; i < op->operands.count; i++)
            if (leaves_function(&op->uses[i]) || (passes_on && op->results.count))
                PUSH(context_of(op)->scratch, &seeds, op->operands.items[i]);
    }
    Flow flow = flow_within(function);
    return spread(&flow, VALUES_OF(seeds), BACKWARD);
}

static int64_t stack_budget(const Op *function) {
    WALK (op, function)
        if (has_trait(op, OP_CALL) || op_is(op, FUNC_CALL_INDIRECT))
            return CALLER_STACK_BUDGET;
    return LEAF_STACK_BUDGET;
}

/* Returns how many stay on the heap and in one place. */
static size_t move_temporaries(Op *function, const Lifetimes *lifetimes) {
    int64_t budget = stack_budget(function);
    Map leaving = {0};
    size_t on_heap = 0;
    for (size_t i = 0; i < lifetimes->all.count; i++) {
        const Lifetime *lifetime = lifetimes->all.items[i];
        Op *alloc = lifetime->root->op;
        if (!is_temporary(alloc) || alloc->is_erased)
            continue;
        if (!lifetime->travels) {
            if (!move_to_stack(alloc, &budget)) {
                hoist(alloc);
                on_heap++;
            }
        } else if (alloc->block == body_of(function, 0)) {
            /* It is allocated once, so it may go anywhere but out. */
            leaving = leaving.arena ? leaving : leaving_buffers(function);
            if (!map_get(&leaving, lifetime->root))
                move_to_stack(alloc, &budget);
        }
    }
    return on_heap;
}

typedef struct Spare {
    Op *alloc, *last_use;
} Spare;

typedef LIST(Spare) Spares;

static bool take_spare(Spares *spares, Op *alloc, Op *last_use) {
    for (size_t age = 1; age <= spares->count && age <= REUSE_CANDIDATES; age++) {
        Spare *spare = &spares->items[spares->count - age];
        if (spare->alloc->block == alloc->block && is_before(spare->last_use, alloc) &&
            values_equal(spare->alloc->operands, alloc->operands)) {
            spare->last_use = last_use;
            op_replace(alloc, spare->alloc->results);
            return true;
        }
    }
    return false;
}

static void reuse_dead_buffers(Arena *arena, const Lifetimes *lifetimes) {
    Map by_type = {.arena = arena};
    for (size_t i = 0; i < lifetimes->all.count; i++) {
        const Lifetime *lifetime = lifetimes->all.items[i];
        Op *alloc = lifetime->root->op;
        if (!is_temporary(alloc) || lifetime->travels || lifetime->stays.count != 1 ||
            lifetime->stays.items[0].block != alloc->block)
            continue;
        Spares *spares = map_get(&by_type, type_of(lifetime->root));
        spares = spares ? spares : NEW(arena, Spares);
        map_put(&by_type, type_of(lifetime->root), spares);
        if (!take_spare(spares, alloc, lifetime->stays.items[0].last))
            PUSH(arena, spares, (Spare){alloc, lifetime->stays.items[0].last});
    }
}

static Status place_buffers(Pass *pass, Op *module) {
    Symbols symbols = {0};
    OpList functions = collect_ops(module, FUNC_FUNC);
    for (size_t i = 0; i < functions.count; i++) {
        Lifetimes lifetimes = lifetimes_of(functions.items[i], &symbols);
        if (!lifetimes.all.count)
            continue;
        /* Within a loop first, so that fewer buffers are hoisted; then among those that were. */
        reuse_dead_buffers(pass->scratch, &lifetimes);
        if (move_temporaries(functions.items[i], &lifetimes) > 1) {
            lifetimes = lifetimes_of(functions.items[i], &symbols);
            reuse_dead_buffers(pass->scratch, &lifetimes);
        }
    }
    return STATUS_OK;
}

const PassDef place_buffers_pass = {
    .name = "place-buffers",
    .summary = "Puts temporaries on the stack, before their loops, or in buffers that are dead.",
    .on_module = place_buffers,
};
