/* Inlines callees of one block, then erases those that are left unused.
 * Small callees are copied innermost first, as are those on tensors, which fusion must see, while a
 * budget lasts. A larger one with one caller waits until all is decided; these are then copied
 * outermost first, so that a chain of them copies each op once.
 * The module grows in proportion to its size at most. A call that closes a cycle stays. */
#include "dialects/core/ir/origins.h"
#include "passes/analysis/program.h"
#include "passes/generic/symbol_dce.h"
#include "passes/passes.h"

/* In ops. */
enum {
    LARGEST_COPIED = 64,
    LARGEST_MOVED = 2000, /* into its only caller */
    LEAST_BUDGET = 8000,  /* for larger callees on tensors... */
    BUDGET_PER_OP = 2,    /* ...and this many more for each op of the module */
};

/* Of a function whose own calls have been decided, counting the callees that are waiting. */
typedef struct Measures {
    size_t size, depth;
    bool takes_stack, makes_tensors;
    bool is_waiting; /* to take the place of its only call */
} Measures;

typedef struct Inliner {
    Program program;
    Map measures; /* by Function */
    size_t budget;
} Inliner;

static size_t depth_of(const Op *op) {
    size_t depth = 0;
    for (; !has_trait(op, OP_FUNCTION); op = parent_of(op))
        depth++;
    return depth;
}

/* Those of what `op` calls, if that is waiting to take its place. */
static const Measures *waiting_at(Inliner *inliner, const Op *op) {
    const Function *callee = function_called_by(&inliner->program, op);
    const Measures *measures = callee ? map_get(&inliner->measures, callee) : NULL;
    return measures && measures->is_waiting ? measures : NULL;
}

static void measure(Inliner *inliner, const Function *function) {
    Measures *own = MAP_ENTRY(&inliner->measures, function, Measures);
    WALK (op, function->op) {
        const Measures *callee = waiting_at(inliner, op);
        size_t depth = depth_of(op) + (callee ? callee->depth - 1 : 0);
        own->size += callee ? callee->size - 1 : 1; /* its return is left out */
        own->depth = depth > own->depth ? depth : own->depth;
        own->takes_stack |= callee ? callee->takes_stack : has_trait(op, OP_TAKES_STACK);
        own->makes_tensors |= op->results.count && is_tensor(type_of(op->results.items[0]));
    }
}

static bool runs_once(const Op *call) {
    return has_trait(parent_of(call), OP_FUNCTION) && call->block == call->block->parent->first;
}

static bool is_called_once(const Function *callee) {
    return callee->calls.count == 1 && !is_public(callee->op);
}

static bool can_inline(const Op *call, const Function *callee, const Measures *measures) {
    const Block *body = body_of(callee->op, 0);
    return body && !body->next && has_trait(body->last, OP_RETURN) &&
           !op_attr(callee->op, "no_inline") && !op_attr(call, "no_inline") &&
           parent_of(callee->op) == parent_of(ancestor_with(call, OP_FUNCTION)) &&
           depth_of(call) + measures->depth < MAX_REGION_DEPTH / 2 &&
           (!measures->takes_stack || (is_called_once(callee) && runs_once(call)));
}

static void inline_call(Inliner *inliner, Op *call) {
    const Op *callee = callee_of(&inliner->program.symbols, call);
    Builder b = builder_before(call);
    Map mapping = {.arena = b.context->scratch};
    Op *before = call->previous;
    Values results = build_block_copy(&b, body_of(callee, 0), call->operands, &mapping);
    note_inlining(before ? before->next : call->block->first, call);
    op_replace(call, results);
}

/* A callee that has not been measured closes a cycle. */
static void decide(Inliner *inliner, Op *call) {
    const Function *callee = function_called_by(&inliner->program, call);
    Measures *measures = map_get(&inliner->measures, callee);
    if (!measures || !can_inline(call, callee, measures))
        return;
    bool is_afforded = measures->makes_tensors && measures->size <= inliner->budget;
    if (measures->size <= LARGEST_COPIED) {
        inline_call(inliner, call);
    } else if (is_called_once(callee)) {
        measures->is_waiting = measures->size <= LARGEST_MOVED || is_afforded;
    } else if (is_afforded) {
        inliner->budget -= measures->size;
        inline_call(inliner, call);
    }
}

/* The walk goes on into each copy, which may hold more calls of the kind. */
static void inline_waiting(Inliner *inliner, Op *function) {
    for (Op *before = function, *op; (op = walk_next(function, before));) {
        if (waiting_at(inliner, op))
            inline_call(inliner, op);
        else
            before = op;
    }
}

static Status inline_functions(Pass *pass, Op *module) {
    Inliner inliner = {program_of(module), .measures.arena = pass->scratch};
    Function **functions = inliner.program.functions.items;
    if (pass->options->opt_level)
        inliner.budget = LEAST_BUDGET + BUDGET_PER_OP * collect_ops(module, 0).count;
    for (size_t f = 0; f < inliner.program.functions.count; f++) {
        for (size_t i = 0; i < functions[f]->calls_made.count; i++)
            decide(&inliner, functions[f]->calls_made.items[i]);
        if (functions[f]->calls.count)
            measure(&inliner, functions[f]);
    }
    for (size_t f = 0; f < inliner.program.functions.count; f++)
        if (functions[f]->calls_made.count &&
            !MAP_ENTRY(&inliner.measures, functions[f], Measures)->is_waiting)
            inline_waiting(&inliner, functions[f]->op);
    return erase_unused_symbols(pass, module);
}

const PassDef inline_pass = {
    "inline", "Replaces calls of small, once-used and tensor functions by their bodies.",
    .on_module = inline_functions};
