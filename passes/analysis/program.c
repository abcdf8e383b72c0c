#include "passes/analysis/program.h"

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/kiln/kiln.h"
#include "dialects/linalg/linalg.h"

static Function *add_function(Program *program, Op *op) {
    Arena *scratch = program->scratch;
    Function *function = NEW(scratch, Function);
    Types types = signature_of(op)->results;
    ValueList results = {0};
    for (size_t i = 0; i < types.count; i++) {
        Value *result = NEW(scratch, Value);
        result->type = types.items[i];
        PUSH(scratch, &results, result);
    }
    *function = (Function){.op = op, .results = VALUES_OF(results)};
    function->has_tensors =
        !is_declaration(op) && any_value_is(arguments_of(body_of(op, 0)), is_tensor);
    map_put(&program->function_of, op, function);
    return function;
}

Function *function_called_by(Program *program, const Op *op) {
    if (!has_trait(op, OP_CALL))
        return NULL;
    return map_get(&program->function_of, callee_of(&program->symbols, op));
}

static void read_body(Program *program, Function *function) {
    WALK (op, function->op) {
        Function *callee = function_called_by(program, op);
        if (callee) {
            PUSH(program->scratch, &function->calls_made, op);
            PUSH(program->scratch, &callee->calls, op);
        }
        if (has_trait(op, OP_TAKES_ADDRESS)) {
            Op *named = resolve_symbol(&program->symbols, op, op_attr(op, "value"));
            Function *taken = map_get(&program->function_of, named);
            if (taken)
                taken->is_address_taken = true;
        }
        function->has_tensors |= has_value_that(op, is_tensor);
    }
}

typedef struct Visit {
    size_t next_call;
    bool is_entered, is_done;
} Visit;

/* The stack is explicit, since a chain of calls may be very long. */
static void order_from(Program *program, Function *root, Map *visits) {
    LIST(Function *) path = {0};
    for (Function *next = root; next || path.count;) {
        if (next) {
            Visit *visit = MAP_ENTRY(visits, next, Visit);
            next->is_reentered |= visit->is_entered && !visit->is_done;
            if (!visit->is_entered)
                PUSH(program->scratch, &path, next);
            visit->is_entered = true;
            next = NULL;
            continue;
        }
        Function *top = path.items[path.count - 1];
        Visit *visit = map_get(visits, top);
        if ((visit->is_done = visit->next_call == top->calls_made.count))
            PUSH(program->scratch, &program->functions, path.items[--path.count]);
        else
            next = function_called_by(program, top->calls_made.items[visit->next_call++]);
    }
}

Program program_of(Op *module) {
    Arena *scratch = context_of(module)->scratch;
    Program program = {scratch, module, .function_of.arena = scratch};
    LIST(Function *) all = {0};
    for (Op *op = walk_next(module, module); op;) {
        if (has_trait(op, OP_FUNCTION))
            PUSH(scratch, &all, add_function(&program, op));
        op = has_trait(op, OP_FUNCTION) ? walk_past(module, op) : walk_next(module, op);
    }
    for (size_t i = 0; i < all.count; i++)
        read_body(&program, all.items[i]);
    Map visits = {.arena = scratch};
    for (size_t i = 0; i < all.count; i++)
        order_from(&program, all.items[i], &visits);
    return program;
}

typedef struct FlowNode {
    ValueList neighbours[2]; /* by Direction */
} FlowNode;

static void add_neighbour(Flow *flow, const Value *value, Direction direction, Value *neighbour) {
    FlowNode *node = MAP_ENTRY(&flow->nodes, value, FlowNode);
    PUSH(flow->nodes.arena, &node->neighbours[direction], neighbour);
}

static void connect(Flow *flow, Value *from, Value *to) {
    if (from && is_array(type_of(to))) {
        add_neighbour(flow, from, FORWARD, to);
        add_neighbour(flow, to, BACKWARD, from);
    }
}

static void connect_each(Flow *flow, Values from, Values to) {
    for (size_t i = 0; i < to.count; i++)
        connect(flow, from.items[i], to.items[i]);
}

static void connect_op(Flow *flow, const Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        Value *result = op->results.items[i];
        if (is_array(type_of(result)))
            connect(flow, updated_use(result) ? updated_tensor(result) : viewed_by(result), result);
    }
    for (size_t i = 0; i < op->operands.count; i++) {
        if (!is_array(type_of(op->operands.items[i])))
            continue;
        Targets targets = targets_of(&op->uses[i]);
        for (size_t t = 0; t < targets.count; t++)
            connect(flow, op->operands.items[i], targets.items[t]);
    }
}

Flow flow_within(const Op *function) {
    Flow flow = {.nodes.arena = context_of(function)->scratch};
    WALK (op, function)
        connect_op(&flow, op);
    return flow;
}

Flow flow_across(Program *program) {
    Flow flow = {.nodes.arena = program->scratch};
    for (size_t f = 0; f < program->functions.count; f++) {
        const Function *function = program->functions.items[f];
        WALK (op, function->op) {
            connect_op(&flow, op);
            if (has_trait(op, OP_RETURN) && parent_of(op) == function->op)
                connect_each(&flow, op->operands, function->results);
            const Function *callee = function_called_by(program, op);
            if (callee && !is_declaration(callee->op)) {
                connect_each(&flow, op->operands, arguments_of(body_of(callee->op, 0)));
                connect_each(&flow, callee->results, op->results);
            }
        }
    }
    return flow;
}

bool may_call_import(Program *program, const Op *op) {
    const Function *callee = function_called_by(program, op);
    return callee ? is_declaration(callee->op) : has_trait(op, OP_INDIRECT_CALL);
}

bool exposes_to_import(Program *program, const Use *use) {
    const Function *callee = function_called_by(program, use->user);
    return may_call_import(program, use->user) &&
           !(callee && argument_attr(callee->op, use_index(use), WAS_TENSOR));
}

static void connect_through(Flow *flow, Values from, Value *hub, Values to) {
    for (size_t i = 0; i < from.count; i++)
        if (is_array(type_of(from.items[i]))) {
            add_neighbour(flow, from.items[i], FORWARD, hub);
            add_neighbour(flow, hub, BACKWARD, from.items[i]);
        }
    for (size_t i = 0; i < to.count; i++)
        connect(flow, hub, to.items[i]);
}

Flow flow_everywhere(Program *program) {
    Flow flow = flow_across(program);
    Arena *scratch = program->scratch;
    Value *memory = NEW(scratch, Value), *sent = NEW(scratch, Value), *back = NEW(scratch, Value);
    for (size_t f = 0; f < program->functions.count; f++) {
        const Function *function = program->functions.items[f];
        if (function->is_address_taken) {
            const Block *body = body_of(function->op, 0);
            connect_through(&flow, NO_VALUES, sent, body ? arguments_of(body) : function->results);
            connect_through(&flow, function->results, back, NO_VALUES);
        }
        WALK (op, function->op) {
            if (has_trait(op, OP_INDIRECT_CALL)) {
                connect_through(&flow, op->operands, sent, NO_VALUES);
                connect_through(&flow, NO_VALUES, back, op->results);
            } else if (may_call_import(program, op)) {
                const Op *callee = function_called_by(program, op)->op;
                for (size_t i = 0; i < op->results.count; i++)
                    if (!result_attr(callee, i, WAS_TENSOR))
                        connect_through(&flow, op->operands, NEW(scratch, Value),
                                        values_slice(op->results, i, 1));
            } else if (is_memref_load(op) || is_structured(op)) {
                connect_through(&flow, NO_VALUES, memory,
                                op->region_count ? arguments_of(body_of(op, 0)) : op->results);
            }
            for (size_t i = 0; i < op->operands.count; i++)
                if (is_stored(&op->uses[i]))
                    connect_through(&flow, values_slice(op->operands, i, 1), memory, NO_VALUES);
        }
    }
    return flow;
}

void spread_mark(const Flow *flow, Values seeds, Direction direction, Map *marks,
                 const void *mark) {
    ValueList pending = {0};
    push_values(marks->arena, &pending, seeds);
    while (pending.count) {
        Value *value = pending.items[--pending.count];
        if (map_get(marks, value))
            continue;
        map_put(marks, value, mark);
        const FlowNode *node = map_get(&flow->nodes, value);
        if (node)
            push_values(marks->arena, &pending, VALUES_OF(node->neighbours[direction]));
    }
}

Map spread(const Flow *flow, Values seeds, Direction direction) {
    Map reached = {.arena = flow->nodes.arena};
    spread_mark(flow, seeds, direction, &reached, flow);
    return reached;
}

Values operands_where(Program *program, bool (*test)(Program *program, const Use *use)) {
    ValueList found = {0};
    for (size_t f = 0; f < program->functions.count; f++)
        WALK (op, program->functions.items[f]->op)
            for (size_t i = 0; i < op->operands.count; i++)
                if (is_array(type_of(op->operands.items[i])) && test(program, &op->uses[i]))
                    PUSH(program->scratch, &found, op->operands.items[i]);
    return VALUES_OF(found);
}

static bool is_written_through(Program *program, const Use *use) {
    const Function *callee = function_called_by(program, use->user);
    if (!is_memref(type_of(used_value(use))))
        return false;
    if (!callee)
        return may_write_memory(use);
    if (!is_declaration(callee->op))
        return false;
    size_t index = use_index(use);
    if (argument_attr(callee->op, index, WAS_TENSOR))
        return argument_attr(callee->op, index, MAY_BE_WRITTEN) != NULL;
    const Attr *access = argument_attr(callee->op, index, "bufferization.access");
    return !attr_is(access, ATTR_STRING) || !text_is(access->text, "read");
}

Map written_memrefs(Program *program, const Flow *flow) {
    return spread(flow, operands_where(program, is_written_through), BACKWARD);
}
