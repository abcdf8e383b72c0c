/* Finds each temporary a cheaper home than an allocation of its own: the stack if it is small, an
 * arena if its size and lifetime are known, and else the context's memory if it ends with the call.
 * Runs before free-buffers. */
#include "dialects/arith/arith.h"
#include "passes/bufferize/arena.h"
#include "passes/bufferize/bufferize.h"
#include "passes/bufferize/lifetimes.h"
#include "passes/passes.h"

enum {
    MAX_STACK_BYTES = 4096,   /* of one temporary */
    MAX_REGISTER_BYTES = 256, /* of one that LLVM may keep out of memory, if it is on the stack */
    LEAF_STACK_BUDGET = 16 << 10, /* of a function that calls nothing */
    CALLER_STACK_BUDGET = 1 << 10,
    /* A block's temporaries of dynamic size are not packed, which saves time, if they are few. */
    MOST_HOISTED = 4,
    MOST_IN_SCRATCH = 16,
};

#define MAX_TENANT_BYTES (INT64_C(1) << 48) /* so that their sums cannot overflow */

/* A block that allocates. */
typedef struct Home {
    Block *block;
    Tenants tenants;
    size_t dynamic_count;
} Home;

typedef struct Placer {
    Op *function;
    OpList ops;
    Map steps;     /* from an op to its place in `ops` */
    Map last_user; /* of an array or of any that shares its memory; the function if it is unknown */
    Map home_of;   /* by block */
    LIST(Home *) homes;
    int64_t stack_budget, small_bytes;
} Placer;

static int64_t static_bytes(const Op *alloc) {
    const Type *type = type_of(result_of(alloc));
    int64_t bytes = static_mul(element_count(type), (int64_t)storage_size(type->element));
    return type->layout || bytes == DYNAMIC ? INT64_MAX : bytes;
}

/* The op whose body stands for one thread's frame. */
static Op *frame_of(const Op *op) {
    Op *parent = parent_of(op);
    while (control_of(parent) != CONTROL_OTHER)
        parent = parent_of(parent);
    return parent;
}

static bool move_to_stack(Placer *placer, Op *alloc) {
    int64_t bytes = static_bytes(alloc);
    Op *frame = frame_of(alloc);
    if (bytes > min_i64(MAX_STACK_BYTES, placer->stack_budget) ||
        !has_trait(frame, OP_FUNCTION | OP_STACK_SCOPE))
        return false;
    placer->stack_budget -= bytes;
    Builder b = builder_at_start(context_of(alloc), body_of(frame, 0), alloc->location);
    Value *buffer = memref_alloca(&b, type_of(result_of(alloc)), NO_VALUES);
    if (bytes >= 64)
        set_attr(buffer->op, "alignment", op_attr(alloc, "alignment"));
    op_replace(alloc, VALUES(buffer));
    return true;
}

static Home *home_at(Placer *placer, Block *block) {
    Home *home = MAP_ENTRY(&placer->home_of, block, Home);
    if (!home->block)
        PUSH(placer->steps.arena, &placer->homes, home);
    home->block = block;
    return home;
}

/* An arena goes outside loops, but inside a branch, so that it costs nothing unless it is used. */
static Block *arena_block(const Op *alloc) {
    const Op *frame = frame_of(alloc), *top = alloc;
    while (parent_of(top) != frame &&
           (op_is(frame, RT_PARALLEL) || control_of(parent_of(top)) != CONTROL_CHOICE))
        top = parent_of(top);
    return top->block;
}

static size_t step_of(const Placer *placer, const Op *op) {
    return (size_t)((Op **)map_get(&placer->steps, op) - placer->ops.items);
}

/* `end` is the first op after its last use. */
static void add_tenant(Placer *placer, Op *alloc, const Op *end) {
    Tenant tenant = {alloc, static_bytes(alloc), step_of(placer, alloc),
                     .death = step_of(placer, end)};
    Home *home = home_at(placer, arena_block(alloc));
    if (tenant.bytes <= MAX_TENANT_BYTES)
        PUSH(placer->steps.arena, &home->tenants,
             COPY_ARRAY(placer->steps.arena, Tenant, &tenant, 1));
}

/* A task's scratch memory ends with each turn of a structured loop, and takes no lock. */
static bool move_to_scratch(Placer *placer, Op *alloc) {
    const Op *frame = frame_of(alloc);
    const Type *type = type_of(result_of(alloc));
    bool fits = op_is(frame, RT_PARALLEL) && !type->layout &&
                home_at(placer, alloc->block)->dynamic_count <= MOST_IN_SCRATCH;
    for (const Op *op = alloc; op != frame; op = parent_of(op))
        fits &= !has_many_blocks(op->block->parent);
    Builder b = builder_before(alloc);
    if (fits)
        op_replace(alloc, VALUES(scratch_buffer(&b, type, alloc->operands)));
    return fits;
}

/* A loop that never runs may have sizes that make no sense. */
static void hoist(Placer *placer, Op *alloc) {
    for (Op *loop; is_sequential_loop(loop = parent_of(alloc)) &&
                   home_at(placer, alloc->block)->dynamic_count <= MOST_HOISTED &&
                   hoist_before(alloc->operands, loop, is_speculatable_scalar);) {
        op_move_before(alloc, loop);
        home_at(placer, alloc->block)->dynamic_count++;
        Builder b = builder_before(alloc);
        LoopBounds bounds = loop_bounds(loop);
        Value *runs =
            arith_cmpi(&b, bounds.is_unsigned ? CMPI_ULT : CMPI_SLT, bounds.lower, bounds.upper);
        for (size_t i = 0; i < alloc->operands.count; i++)
            set_operand(alloc, i,
                        arith_select(&b, runs, alloc->operands.items[i], arith_index(&b, 0)));
    }
}

static void place_temporary(Placer *placer, Op *alloc, bool travels) {
    const Op *user = map_get(&placer->last_user, result_of(alloc));
    const Op *last = user ? ancestor_in(user, alloc->block) : alloc;
    const Op *end = last && op_attr(alloc, LOCAL) ? last->next : NULL;
    bool is_allocated_once = alloc->block == body_of(placer->function, 0);
    bool needs_one_place = end || !travels || (is_allocated_once && user != placer->function);
    bool prefers_stack = !end || static_bytes(alloc) <= MAX_REGISTER_BYTES ||
                         placer->small_bytes <= placer->stack_budget;
    if (needs_one_place && prefers_stack && move_to_stack(placer, alloc))
        placer->small_bytes -= static_bytes(alloc);
    else if (end && !alloc->operands.count)
        add_tenant(placer, alloc, end);
    else if (!travels && !(end && move_to_scratch(placer, alloc)))
        hoist(placer, alloc);
}

static void survey(Placer *placer) {
    Flow flow = flow_within(placer->function);
    for (size_t i = 0; i < placer->ops.count; i++) {
        const Op *op = placer->ops.items[i];
        map_put(&placer->steps, op, &placer->ops.items[i]);
        if (is_call(op))
            placer->stack_budget = CALLER_STACK_BUDGET;
        if (is_temporary(op) && op->operands.count)
            home_at(placer, op->block)->dynamic_count++;
        if (is_temporary(op) && static_bytes(op) <= MAX_STACK_BYTES)
            placer->small_bytes += static_bytes(op);
        for (size_t o = 0; o < op->operands.count; o++)
            if (is_array(type_of(op->operands.items[o])) && may_pass_on(&op->uses[o]) &&
                !targets_of(&op->uses[o]).count)
                spread_mark(&flow, values_slice(op->operands, o, 1), BACKWARD, &placer->last_user,
                            placer->function);
    }
    for (size_t i = placer->ops.count; i-- > 0;) {
        const Op *op = placer->ops.items[i];
        for (size_t o = 0; o < op->operands.count; o++)
            if (is_array(type_of(op->operands.items[o])))
                spread_mark(&flow, values_slice(op->operands, o, 1), BACKWARD, &placer->last_user,
                            op);
    }
}

static void place_in(Op *function, const Lifetimes *lifetimes) {
    Map empty = {.arena = context_of(function)->scratch};
    Placer placer = {function, ops_in_order(function),           empty, empty,
                     empty,    .stack_budget = LEAF_STACK_BUDGET};
    survey(&placer);
    for (size_t i = 0; i < lifetimes->all.count; i++) {
        Op *alloc = lifetimes->all.items[i]->root->op;
        if (is_temporary(alloc))
            place_temporary(&placer, alloc, lifetimes->all.items[i]->travels);
        else if (op_is(alloc, RT_ALLOC_RESULT) && arena_block(alloc) == alloc->block)
            add_tenant(&placer, alloc, alloc->block->last);
    }
    for (size_t i = 0; i < placer.homes.count; i++)
        if (placer.homes.items[i]->tenants.count)
            pack_into_arena(placer.homes.items[i]->block, placer.homes.items[i]->tenants);
}

/* Whether the buffer may be kept beyond the call, or looked up as an allocation of its own. */
static bool is_exposed(Program *program, const Use *use) {
    const Op *op = use->user;
    return exposes_to_import(program, use) ||
           (has_trait(op, OP_RETURN) && is_public(parent_of(op))) || is_stored(use) ||
           op_is(op, RT_IN_BUFFER) || !op->info->dialect;
}

static Status place_buffers(Pass *pass, Op *module) {
    OpList allocs = collect_ops(module, MEMREF_ALLOC);
    if (!allocs.count)
        return STATUS_OK;
    Program program = program_of(module);
    Flow flow = flow_everywhere(&program);
    Map exposed = spread(&flow, operands_where(&program, is_exposed), BACKWARD);
    for (size_t i = 0; i < allocs.count; i++)
        if (is_temporary(allocs.items[i]) && !map_get(&exposed, result_of(allocs.items[i])))
            set_attr(allocs.items[i], LOCAL, unit_attr(pass->context));
    for (size_t i = 0; i < program.functions.count; i++) {
        Lifetimes lifetimes = lifetimes_of(program.functions.items[i]->op, &program.symbols);
        if (lifetimes.all.count)
            place_in(program.functions.items[i]->op, &lifetimes);
    }
    return STATUS_OK;
}

const PassDef place_buffers_pass = {
    .name = "place-buffers",
    .summary = "Puts temporaries on the stack, or packs them into an arena.",
    .on_module = place_buffers,
};
