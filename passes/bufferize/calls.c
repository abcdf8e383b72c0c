/* Tensors across calls. A function is analysed before its callers, which learn from its summary
 * which arguments it writes to and what its results may share. A function that is called before it
 * has been analysed keeps instead to a promise: each of its results has a buffer of its own. */
#include "dialects/bufferization/bufferization.h"
#include "passes/bufferize/analysis.h"

typedef struct ParameterUse {
    bool is_read, is_written, is_escaped;
    const Window *window;
} ParameterUse;

typedef struct Summary {
    ParameterUse *parameters;
    const Tensor **results; /* NULL if each has a buffer of its own */
} Summary;

bool is_marked_writable(const Function *function, size_t parameter) {
    const Attr *writable = argument_attr(function->op, parameter, WRITABLE_ARGUMENT);
    const Attr *access = argument_attr(function->op, parameter, "bufferization.access");
    if (is_declaration(function->op) && attr_is(access, ATTR_STRING))
        return !text_is(access->text, "read");
    return !function->is_address_taken && attr_is(writable, ATTR_INTEGER) && writable->bits;
}

static bool may_write_parameter(const Function *function, size_t parameter) {
    if (is_flexible(function) && !argument_attr(function->op, parameter, WRITABLE_ARGUMENT))
        return true;
    return is_marked_writable(function, parameter);
}

bool callee_reads(const Function *callee, size_t parameter) {
    return !callee->summary || callee->summary->parameters[parameter].is_read;
}

static Summary *new_summary(Arena *arena, const Function *function) {
    Summary *summary = NEW(arena, Summary);
    summary->parameters = NEW_ARRAY(arena, ParameterUse, signature_of(function->op)->inputs.count);
    return summary;
}

static bool wants_own_buffer(Program *program, const Use *use) {
    if (!takes_tensor(use))
        return false;
    if (!has_trait(use->user, OP_RETURN))
        return wants_to_write(use);
    const Function *function = map_get(&program->function_of, parent_of(use->user));
    return function && function->is_reentered;
}

/* A reentered function takes over each argument that can reach a write or its return. */
void summarize_reentered(Program *program) {
    Map wanted = {0};
    for (size_t f = 0; f < program->functions.count; f++) {
        Function *function = program->functions.items[f];
        if (!function->is_reentered || !function->has_tensors)
            continue;
        if (!wanted.arena) {
            Flow flow = flow_across(program);
            wanted = spread(&flow, operands_where(program, wants_own_buffer), BACKWARD);
        }
        function->summary = new_summary(program->scratch, function);
        Values arguments = arguments_of(body_of(function->op, 0));
        for (size_t i = 0; i < arguments.count; i++)
            function->summary->parameters[i] = (ParameterUse){
                .is_read = true,
                .is_written =
                    may_write_parameter(function, i) && map_get(&wanted, arguments.items[i]),
            };
    }
}

void enter_function(Analysis *analysis) {
    const Function *function = analysis->function;
    Values arguments = arguments_of(body_of(function->op, 0));
    for (size_t i = 0; i < arguments.count; i++) {
        if (!is_tensor(type_of(arguments.items[i])))
            continue;
        bool is_writable = function->summary ? function->summary->parameters[i].is_written
                                             : may_write_parameter(function, i);
        Tensor *tensor = hold_new(&analysis->aliases, arguments.items[i],
                                  is_writable ? NULL : "it is an argument that is not writable");
        tensor->storages.items[0]->parameter = arguments.items[i];
    }
}

static bool is_slice(const Window *window) {
    while (window && !window->slice)
        window = window->parent;
    return window != NULL;
}

/* The copies that results need on their way to a host. A slice has had one, for its layout. */
static void explain_deliveries(Analysis *analysis, const Op *op) {
    Map is_taken = {.arena = analysis->aliases.arena};
    for (size_t i = 0; i < op->operands.count; i++) {
        const Tensor *tensor = tensor_at(analysis, &op->uses[i]);
        const char *obstacle = NULL;
        for (size_t s = 0; s < tensor->storages.count && !is_slice(tensor->window); s++) {
            const Storage *storage = tensor->storages.items[s];
            if (storage->read_only && !storage->is_escaped)
                obstacle = storage->read_only;
            else if (map_get(&is_taken, storage))
                obstacle = "another result has it";
            map_put(&is_taken, storage, storage);
        }
        if (obstacle)
            explain(analysis->plan, op, tensor->value, "%s must return a buffer of its own, but %s",
                    op_text(analysis->plan, op), obstacle);
    }
}

void analyse_return(Analysis *analysis, Op *op) {
    const Function *function = analysis->function;
    if (analysis->plan->report && is_public(function->op) && !function->summary)
        explain_deliveries(analysis, op);
    for (size_t i = 0; i < op->operands.count; i++) {
        if (!takes_tensor(&op->uses[i]))
            continue;
        if (function->summary)
            claim(analysis, &op->uses[i], NULL, NULL);
        else
            arrive_at_join(analysis, &op->uses[i], function->results.items[i]);
    }
}

void leave_function(Analysis *analysis) {
    Aliases *aliases = &analysis->aliases;
    Function *function = analysis->function;
    for (size_t i = 0; i < analysis->loans.count; i++)
        if (analysis->loans.items[i]->is_escaped)
            end_loan(analysis, analysis->loans.items[i]);
    if (function->summary)
        return;
    Summary *summary = function->summary = new_summary(aliases->arena, function);
    summary->results = NEW_ARRAY(aliases->arena, const Tensor *, function->results.count);
    for (size_t i = 0; i < function->results.count; i++) {
        if (!is_tensor(type_of(function->results.items[i])))
            continue;
        finish_join(analysis, function->results.items[i], SIZE_MAX);
        const Tensor *result = summary->results[i] = tensor_of(aliases, function->results.items[i]);
        for (size_t s = 0; s < result->storages.count; s++)
            end_loan(analysis, result->storages.items[s]);
    }
    Values arguments = arguments_of(body_of(function->op, 0));
    for (size_t i = 0; i < arguments.count; i++) {
        if (!is_tensor(type_of(arguments.items[i])))
            continue;
        const Tensor *tensor = tensor_of(aliases, arguments.items[i]);
        const Storage *storage = tensor->storages.items[0];
        summary->parameters[i] = (ParameterUse){tensor->reads.count != 0, storage->is_written,
                                                storage->is_escaped, tensor->window};
    }
}

typedef struct CallSite {
    Analysis *analysis;
    Op *op;
    const Function *callee; /* NULL if it is indirect */
    const Summary *summary; /* NULL if nothing is known of it */
    Storages lent;
    Map storages; /* the callee's own, to what stands for them here */
    bool *is_returned;
} CallSite;

static void pass_arguments(CallSite *call) {
    for (size_t i = 0; i < call->op->operands.count; i++) {
        Use *use = &call->op->uses[i];
        if (!takes_tensor(use))
            continue;
        bool is_written = call->summary ? call->summary->parameters[i].is_written
                                        : call->callee && is_marked_writable(call->callee, i);
        if (is_written)
            claim(call->analysis, use, NULL, &call->lent);
    }
}

/* It may be any argument, or memory that the callee keeps. */
static void hold_unknown_result(CallSite *call, Value *result) {
    Aliases *aliases = &call->analysis->aliases;
    Storages storages = {{new_storage(aliases, "it comes from a function that is not known")}, 1};
    for (size_t i = 0; i < call->op->operands.count; i++)
        if (takes_tensor(&call->op->uses[i]))
            add_storages(&storages, &tensor_at(call->analysis, &call->op->uses[i])->storages);
    hold(aliases, result, new_window(aliases, result, NULL), &storages);
}

static Storage *storage_here(CallSite *call, const Storage *inner) {
    Storage *storage = map_get(&call->storages, inner);
    if (!storage) {
        storage = new_storage(&call->analysis->aliases, inner->read_only);
        storage->is_escaped = inner->is_escaped;
        if (inner->loan && !inner->read_only)
            storage->read_only = "it shows a buffer of the program's";
        map_put(&call->storages, inner, storage);
    }
    return storage;
}

static void hold_known_result(CallSite *call, Value *result, const Tensor *inner) {
    Aliases *aliases = &call->analysis->aliases;
    const Value *parameter = inner->storages.items[0]->parameter;
    /* An argument of a function that is not flexible may be copied to give it another layout. */
    if (parameter && is_flexible(call->callee) &&
        inner->window == call->summary->parameters[parameter->index].window) {
        hold_same(call->analysis, result,
                  tensor_at(call->analysis, &call->op->uses[parameter->index]));
        call->is_returned[parameter->index] = true;
        return;
    }
    Storages storages = call->lent;
    for (size_t s = 0; s < inner->storages.count; s++) {
        parameter = inner->storages.items[s]->parameter;
        if (parameter)
            add_storages(&storages,
                         &tensor_at(call->analysis, &call->op->uses[parameter->index])->storages);
        /* A read-only parameter may hide aliases that were not followed. */
        if (!parameter || inner->storages.items[s]->is_escaped)
            add_storage(&storages, storage_here(call, inner->storages.items[s]));
    }
    hold(aliases, result, new_window(aliases, result, NULL), &storages);
}

void analyse_call(Analysis *analysis, Op *op) {
    Arena *arena = analysis->aliases.arena;
    const Function *callee = function_called_by(analysis->program, op);
    CallSite call = {analysis,
                     op,
                     callee,
                     callee ? callee->summary : NULL,
                     .storages.arena = arena,
                     .is_returned = NEW_ARRAY(arena, bool, op->operands.count)};
    pass_arguments(&call);
    for (size_t i = 0; i < op->results.count; i++) {
        Value *result = op->results.items[i];
        if (!is_tensor(type_of(result)))
            continue;
        if (!call.summary)
            hold_unknown_result(&call, result);
        else if (call.summary->results)
            hold_known_result(&call, result, call.summary->results[i]);
        else
            hold_any(analysis, result, &call.lent);
    }
    for (size_t i = 0; call.summary && i < op->operands.count; i++) {
        const ParameterUse *parameter = &call.summary->parameters[i];
        if (parameter->is_written && !call.is_returned[i])
            give_away(tensor_at(analysis, &op->uses[i]));
        if (parameter->is_escaped)
            let_escape(&tensor_at(analysis, &op->uses[i])->storages);
    }
}
