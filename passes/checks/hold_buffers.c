/* Keeps every memref that may be used pointing at memory that is still there.
 * - A buffer that may be used after it is freed gets a reference of its own, which free-buffers
 *   releases after the last use.
 * - A stack buffer that may outlive its scope moves to the heap.
 * - A memref that comes out of memory, or that a function may have freed before returning it, is
 *   looked up among the call's buffers. So the runtime is told of each one that may be asked for.
 * Runs between place-buffers and free-buffers. */
#include "dialects/core/ir/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "passes/bufferize/bufferize.h"
#include "passes/passes.h"

static bool passes_on(const Use *use) {
    const Op *op = use->user;
    return has_trait(op, OP_TERMINATOR) || is_stored(use) || targets_of(use).count ||
           (any_value_is(op->results, is_memref) && !frees_operand(op));
}

/* Whether `root` and its views are all that reach its memory, and are not used after `last`. */
static bool stays_local(Value *root, const Op *last) {
    UseList uses = uses_through_views(root);
    for (size_t i = 0; i < uses.count; i++) {
        const Op *top = last ? ancestor_in(uses.items[i]->user, last->block) : NULL;
        if (passes_on(uses.items[i]) || (last && (!top || is_before(last, top))))
            return false;
    }
    return true;
}

static bool may_be_freed_early(Program *program, const Use *use) {
    const Op *op = use->user;
    if (!frees_operand(op))
        return is_stored(use) || exposes_to_import(program, use);
    Value *root = underlying_buffer(used_value(use));
    return !defined_by(root, MEMREF_ALLOC) || root->op->block != op->block ||
           !stays_local(root, op);
}

static bool is_looked_up(UNUSED Program *program, const Use *use) {
    return op_is(use->user, RT_IN_BUFFER) || is_stored(use);
}

static bool is_returned(UNUSED Program *program, const Use *use) {
    return has_trait(use->user, OP_RETURN);
}

static bool is_kept(Program *program, const Use *use) {
    return is_returned(program, use) || is_stored(use);
}

/* The memrefs that may come out of a stack scope, or of a call that has `returned` them. */
static Map leaving(const Op *scope, Program *program, const Map *returned) {
    ValueList seeds = {0};
    FOR_EACH_BLOCK (block, &scope->regions[0]) {
        if (!block->last->successor_count && any_value_is(block->last->operands, is_memref))
            push_values(returned->arena, &seeds, block->last->operands);
    }
    if (!seeds.count)
        return (Map){.arena = returned->arena};
    WALK (op, scope)
        for (size_t i = 0; any_value_is(op->results, is_memref) && i < op->operands.count; i++)
            if (may_call_import(program, op) ||
                (has_trait(op, OP_CALL) && map_get(returned, op->operands.items[i])))
                PUSH(returned->arena, &seeds, op->operands.items[i]);
    Flow flow = flow_within(scope);
    return spread(&flow, VALUES_OF(seeds), BACKWARD);
}

static Value *move_to_heap(Op *stack) {
    Builder b = builder_before(stack);
    Values sizes = stack->operands, symbols = NO_VALUES;
    if (memory_kind(result_of(stack)) == MEMORY_STACK) {
        sizes = operands(stack, ALLOC_SIZES);
        symbols = operands(stack, ALLOC_SYMBOLS);
    }
    Value *buffer = BUILD_VALUE(&b, MEMREF_ALLOC, .groups = GROUPS(sizes, symbols),
                                .result_types = types_of(stack->results),
                                .attributes = NAMED({"alignment", op_attr(stack, "alignment")}));
    op_replace(stack, VALUES(buffer));
    return buffer;
}

static void free_at_exits(Value *buffer, const Op *scope) {
    FOR_EACH_BLOCK (block, &scope->regions[0]) {
        Builder b = builder_before(block->last);
        if (!block->last->successor_count)
            BUILD(&b, MEMREF_DEALLOC, .operands = VALUES(buffer));
    }
}

/* One that moves is freed as soon as that is known to be safe, and at the latest with the call. */
static void move_stack_buffers(Program *program, OpList stack) {
    Flow flow = flow_everywhere(program);
    Map looked_up = spread(&flow, operands_where(program, is_looked_up), BACKWARD);
    Map returned = spread(&flow, operands_where(program, is_returned), BACKWARD);
    Map kept = spread(&flow, operands_where(program, is_kept), BACKWARD);
    Map by_scope = {.arena = returned.arena};
    for (size_t i = 0; i < stack.count; i++) {
        const Op *scope = ancestor_with(stack.items[i], OP_STACK_SCOPE | OP_FUNCTION);
        Map *left = MAP_ENTRY(&by_scope, scope, Map);
        if (!left->arena)
            *left = leaving(scope, program, &returned);
        const Value *old = result_of(stack.items[i]);
        if (!map_get(left, old) && !map_get(&looked_up, old))
            continue;
        Value *buffer = move_to_heap(stack.items[i]);
        if (!map_get(&kept, old))
            set_attr(buffer->op, TEMPORARY, unit_attr(context_of(scope)));
        else if (!map_get(left, old) && buffer->op->block == body_of(scope, 0))
            free_at_exits(buffer, scope);
    }
}

/* Gives each result that may be freed a reference, and has it looked up if it may be stale. */
static void hold_results(Program *program, Op *op, const Map *may_be_freed) {
    bool is_loaded = is_element_read(op), is_direct_call = function_called_by(program, op) != NULL;
    bool may_be_stale = is_loaded || has_trait(op, OP_INDIRECT_CALL) ||
                        (is_direct_call && !may_call_import(program, op));
    if (!may_be_stale && !is_direct_call &&
        !(op->results.count && memory_kind(result_of(op)) == MEMORY_HEAP))
        return;
    Builder b = builder_after(op);
    IntList held = {0};
    for (size_t i = 0; i < op->results.count; i++) {
        Value *result = op->results.items[i];
        if (!is_memref(type_of(result)) || !(is_loaded || map_get(may_be_freed, result)) ||
            comes_with_reference(&program->symbols, result))
            continue;
        PUSH(b.context->scratch, &held, (int64_t)i);
        Builder at_once = builder_after(op);
        BUILD(&at_once, RT_RETAIN, .operands = VALUES(result));
        if (may_be_stale)
            require_in_buffer(&b, result,
                              is_loaded ? "loads a memref that was never stored, or whose buffer "
                                          "is gone"
                                        : "returns a buffer that has been freed");
    }
    if (held.count)
        set_attr(op, COUNTED_RESULTS, i64_array_attr(b.context, (Ints){held.items, held.count}));
}

static void report(Builder b, Values buffers, const Map *wanted) {
    for (size_t i = 0; i < buffers.count; i++)
        if (map_get(wanted, buffers.items[i]))
            BUILD(&b, RT_REPORT_BUFFER, .operands = VALUES(buffers.items[i]));
}

/* A global is reported where it is asked for: an earlier call may have stored a view of it. */
static void report_buffers(Program *program, const Flow *flow) {
    Map wanted = spread(flow, operands_where(program, is_looked_up), BACKWARD);
    Map is_listed = {.arena = wanted.arena};
    OpList globals = {0}, named = collect_ops(program->module, MEMREF_GET_GLOBAL);
    for (size_t i = 0; i < named.count; i++) {
        const Attr *name = op_attr(named.items[i], "name");
        if (map_get(&wanted, result_of(named.items[i])) && map_add(&is_listed, name))
            PUSH(wanted.arena, &globals, resolve_symbol(&program->symbols, named.items[i], name));
    }
    for (size_t f = 0; f < program->functions.count; f++) {
        Op *function = program->functions.items[f]->op;
        bool asks = false;
        WALK (op, function) {
            asks |= op_is(op, RT_IN_BUFFER);
            if (op_is(op, RT_ALLOC_RESULT) || may_call_import(program, op))
                report(builder_after(op), op->results, &wanted);
        }
        if (is_declaration(function))
            continue;
        Builder b = builder_before(body_of(function, 0)->first);
        if (is_public(function))
            report(b, arguments_of(b.block), &wanted);
        for (size_t i = 0; asks && i < globals.count; i++)
            BUILD(&b, RT_REPORT_BUFFER,
                  .operands = VALUES(memref_get_global(&b, globals.items[i])));
    }
}

static Status hold_buffers(Pass *pass, Op *module) {
    Program program = program_of(module);
    OpList stack = {0};
    bool asks = false;
    WALK (op, module)
        asks |= op_is(op, RT_IN_BUFFER) ||
                (is_element_read(op) && any_value_is(op->results, is_memref));
    WALK (op, module)
        if (has_trait(op, OP_TAKES_STACK) && (asks || !stays_local(result_of(op), NULL)))
            PUSH(pass->scratch, &stack, op);
    if (stack.count)
        move_stack_buffers(&program, stack);
    Values freed = operands_where(&program, may_be_freed_early);
    if (!freed.count && !asks)
        return STATUS_OK;
    Flow flow = flow_everywhere(&program);
    Map sources = spread(&flow, freed, BACKWARD);
    OpList ops = collect_ops(module, 0);
    ValueList owned = {0};
    for (size_t i = 0; i < ops.count; i++)
        for (size_t r = 0; r < ops.items[i]->results.count; r++)
            if (map_get(&sources, ops.items[i]->results.items[r]))
                PUSH(pass->scratch, &owned, ops.items[i]->results.items[r]);
    push_values(pass->scratch, &owned, freed);
    Map may_be_freed = spread(&flow, VALUES_OF(owned), FORWARD);
    for (size_t i = 0; i < ops.count; i++)
        hold_results(&program, ops.items[i], &may_be_freed);
    report_buffers(&program, &flow);
    return STATUS_OK;
}

const PassDef hold_buffers_pass = {
    .name = "hold-buffers",
    .summary = "Keeps alive the buffers that may be used after they are freed or out of scope.",
    .on_module = hold_buffers,
};
