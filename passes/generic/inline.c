/* Inlines callees of one block, then erases those that are left unused.
 * Small callees are copied innermost first, as are those on tensors, which fusion must see, while a
 * budget lasts. A larger one with one caller waits until all is decided; these are then copied
 * outermost first, so that a chain of them copies each op once.
 * The module grows in proportion to its size at most. A call that closes a cycle stays. */
#include "dialects/core/ir/origins.h"
#include "dialects/core/ir/symbols.h"
#include "passes/generic/symbol_dce.h"
#include "passes/passes.h"

/* In ops. */
enum {
    LARGEST_COPIED = 64,
    LARGEST_MOVED = 2000, /* into its only caller */
    LEAST_BUDGET = 8000,  /* for larger callees on tensors... */
    BUDGET_PER_OP = 2,    /* ...and this many more for each op of the module */
};

typedef struct CallGraphNode {
    Op *op;
    OpList calls;
    size_t next_call, caller_count;
    bool is_entered, is_done;
    bool is_waiting; /* to take the place of its only call */
    /* Once it is done, and counting the callees that are waiting: */
    size_t size, depth;
    bool takes_stack, makes_tensors;
} CallGraphNode;

typedef struct Inliner {
    Arena *scratch;
    Symbols symbols;
    Map functions;
    size_t budget;
} Inliner;

static CallGraphNode *function_of(Inliner *inliner, Op *op) {
    CallGraphNode *function = map_get(&inliner->functions, op);
    if (!function) {
        function = NEW(inliner->scratch, CallGraphNode);
        function->op = op;
        map_put(&inliner->functions, op, function);
    }
    return function;
}

static CallGraphNode *target_of(Inliner *inliner, const Op *call) {
    Op *callee = callee_of(&inliner->symbols, call);
    return callee && has_trait(callee, OP_FUNCTION) ? function_of(inliner, callee) : NULL;
}

static size_t depth_of(const Op *op) {
    size_t depth = 0;
    for (; !has_trait(op, OP_FUNCTION); op = parent_of(op))
        depth++;
    return depth;
}

/* What `op` calls, if that is waiting to take its place. */
static const CallGraphNode *waiting_at(Inliner *inliner, const Op *op) {
    const CallGraphNode *callee = has_trait(op, OP_CALL) ? target_of(inliner, op) : NULL;
    return callee && callee->is_waiting ? callee : NULL;
}

static void measure(Inliner *inliner, CallGraphNode *function) {
    WALK (op, function->op) {
        const CallGraphNode *callee = waiting_at(inliner, op);
        size_t depth = depth_of(op) + (callee ? callee->depth - 1 : 0);
        function->size += callee ? callee->size - 1 : 1; /* its return is left out */
        function->depth = depth > function->depth ? depth : function->depth;
        function->takes_stack |= callee ? callee->takes_stack : has_trait(op, OP_TAKES_STACK);
        function->makes_tensors |= op->results.count && is_tensor(type_of(op->results.items[0]));
    }
    function->is_done = true;
}

static bool runs_once(const Op *call) {
    return has_trait(parent_of(call), OP_FUNCTION) && call->block == call->block->parent->first;
}

static bool is_called_once(const CallGraphNode *callee) {
    return callee->caller_count == 1 && !is_public(callee->op);
}

static bool can_inline(const Op *call, const CallGraphNode *caller, const CallGraphNode *callee) {
    const Block *body = body_of(callee->op, 0);
    return callee->is_done && body && !body->next && has_trait(body->last, OP_RETURN) &&
           !op_attr(callee->op, "no_inline") && !op_attr(call, "no_inline") &&
           parent_of(callee->op) == parent_of(caller->op) &&
           depth_of(call) + callee->depth < MAX_REGION_DEPTH / 2 &&
           (!callee->takes_stack || (is_called_once(callee) && runs_once(call)));
}

static void inline_call(Inliner *inliner, Op *call, const CallGraphNode *callee) {
    Builder b = builder_before(call);
    Map mapping = {.arena = inliner->scratch};
    Op *before = call->previous;
    Values results = build_block_copy(&b, body_of(callee->op, 0), call->operands, &mapping);
    note_inlining(before ? before->next : call->block->first, call);
    op_replace(call, results);
}

static void inline_calls(Inliner *inliner, CallGraphNode *caller) {
    for (size_t i = 0; i < caller->calls.count; i++) {
        Op *call = caller->calls.items[i];
        CallGraphNode *callee = target_of(inliner, call);
        if (!can_inline(call, caller, callee))
            continue;
        bool is_afforded = callee->makes_tensors && callee->size <= inliner->budget;
        if (callee->size <= LARGEST_COPIED) {
            inline_call(inliner, call, callee);
        } else if (is_called_once(callee)) {
            callee->is_waiting = callee->size <= LARGEST_MOVED || is_afforded;
        } else if (is_afforded) {
            inliner->budget -= callee->size;
            inline_call(inliner, call, callee);
        }
    }
    measure(inliner, caller);
}

/* The walk goes on into each copy, which may hold more calls of the kind. */
static void inline_waiting(Inliner *inliner, Op *function) {
    for (Op *before = function, *op; (op = walk_next(function, before));) {
        const CallGraphNode *callee = waiting_at(inliner, op);
        if (callee)
            inline_call(inliner, op, callee);
        else
            before = op;
    }
}

static void visit_callees_first(Inliner *inliner, CallGraphNode *start) {
    LIST(CallGraphNode *) path = {0};
    for (CallGraphNode *next = start; next || path.count;) {
        if (next && !next->is_entered) {
            next->is_entered = true;
            PUSH(inliner->scratch, &path, next);
        }
        if (!path.count)
            return;
        CallGraphNode *top = path.items[path.count - 1];
        bool has_more = top->next_call < top->calls.count;
        next = has_more ? target_of(inliner, top->calls.items[top->next_call++]) : NULL;
        if (!has_more)
            inline_calls(inliner, path.items[--path.count]);
    }
}

static Status inline_functions(Pass *pass, Op *module) {
    Inliner inliner = {.scratch = pass->scratch, .functions.arena = pass->scratch};
    LIST(CallGraphNode *) callers = {0};
    size_t op_count = 0;
    WALK (op, module) {
        op_count++;
        CallGraphNode *callee = has_trait(op, OP_CALL) ? target_of(&inliner, op) : NULL;
        Op *around = callee ? ancestor_with(op, OP_FUNCTION) : NULL;
        if (!around)
            continue;
        CallGraphNode *caller = function_of(&inliner, around);
        callee->caller_count++;
        if (!caller->calls.count)
            PUSH(pass->scratch, &callers, caller);
        PUSH(pass->scratch, &caller->calls, op);
    }
    inliner.budget = pass->options->opt_level ? LEAST_BUDGET + BUDGET_PER_OP * op_count : 0;
    for (size_t i = 0; i < callers.count; i++)
        visit_callees_first(&inliner, callers.items[i]);
    for (size_t i = 0; i < callers.count; i++)
        if (!callers.items[i]->is_waiting)
            inline_waiting(&inliner, callers.items[i]->op);
    return erase_unused_symbols(pass, module);
}

const PassDef inline_pass = {
    "inline", "Replaces calls of small, once-used and tensor functions by their bodies.",
    .on_module = inline_functions};
