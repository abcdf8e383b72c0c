#include "passes/bufferize/program.h"

#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"

static Function *add_function(Program *program, Op *op) {
    Arena *scratch = program->pass->scratch;
    Function *function = NEW(scratch, Function);
    Types types = signature_of(op)->results;
    ValueList results = {0};
    for (size_t i = 0; i < types.count; i++) {
        Value *result = NEW(scratch, Value);
        result->type = types.items[i];
        PUSH(scratch, &results, result);
    }
    *function = (Function){.op = op, .results = VALUES_OF(results)};
    function->has_tensors = !is_declaration(op) && any_tensor(arguments_of(body_of(op, 0)));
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
            PUSH(program->pass->scratch, &function->callees, callee);
            PUSH(program->pass->scratch, &callee->calls, op);
        }
        if (op_is(op, FUNC_CONSTANT)) {
            Op *named = resolve_symbol(&program->symbols, op, op_attr(op, "value"));
            Function *taken = map_get(&program->function_of, named);
            if (taken)
                taken->is_address_taken = true;
        }
        function->has_tensors |= any_tensor(op->operands) || any_tensor(op->results);
    }
}

typedef struct Visit {
    Function *function;
    size_t next_callee;
    bool is_done;
} Visit;

static void order_from(Program *program, Function *root, Map *visits) {
    Arena *scratch = program->pass->scratch;
    LIST(Visit *) path = {0};
    for (Function *next = root; next || path.count;) {
        Visit *seen = next ? map_get(visits, next) : NULL;
        if (seen) {
            next->is_reentered |= !seen->is_done;
        } else if (next) {
            Visit *visit = NEW(scratch, Visit);
            visit->function = next;
            map_put(visits, next, visit);
            PUSH(scratch, &path, visit);
        }
        if (!path.count)
            return;
        Visit *top = path.items[path.count - 1];
        top->is_done = top->next_callee == top->function->callees.count;
        next = top->is_done ? NULL : top->function->callees.items[top->next_callee++];
        if (top->is_done)
            PUSH(scratch, &program->functions, path.items[--path.count]->function);
    }
}

Program program_of(Pass *pass, Op *module) {
    Program program = {.pass = pass, .module = module, .function_of.arena = pass->scratch};
    LIST(Function *) all = {0};
    for (Op *op = walk_next(module, module); op;) {
        if (has_trait(op, OP_FUNCTION))
            PUSH(pass->scratch, &all, add_function(&program, op));
        op = has_trait(op, OP_FUNCTION) ? walk_past(module, op) : walk_next(module, op);
    }
    for (size_t i = 0; i < all.count; i++)
        read_body(&program, all.items[i]);
    Map visits = {.arena = pass->scratch};
    for (size_t i = 0; i < all.count; i++)
        order_from(&program, all.items[i], &visits);
    return program;
}

typedef struct FlowNode {
    ValueList neighbours[2]; /* by Direction */
} FlowNode;

static void add_neighbour(Flow *flow, const Value *value, Direction direction, Value *neighbour) {
    FlowNode *node = map_get(&flow->nodes, value);
    if (!node) {
        node = NEW(flow->nodes.arena, FlowNode);
        map_put(&flow->nodes, value, node);
    }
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
    Flow flow = {.nodes.arena = program->pass->scratch};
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
    Arena *scratch = program->pass->scratch;
    Value *memory = NEW(scratch, Value), *sent = NEW(scratch, Value), *back = NEW(scratch, Value);
    for (size_t f = 0; f < program->functions.count; f++) {
        const Function *function = program->functions.items[f];
        if (function->is_address_taken && is_declaration(function->op)) {
            connect_through(&flow, NO_VALUES, sent, function->results);
        } else if (function->is_address_taken) {
            connect_through(&flow, NO_VALUES, sent, arguments_of(body_of(function->op, 0)));
        }
        if (function->is_address_taken)
            connect_through(&flow, function->results, back, NO_VALUES);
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
                    PUSH(program->pass->scratch, &found, op->operands.items[i]);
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
