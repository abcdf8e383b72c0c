#include "passes/loops/promote.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/loops/fast_path.h"
#include "passes/loops/survey.h"

/* A check within the loop might be what guards the element. */
static bool is_promotable(const Op *loop, const Op *store) {
    const Value *memref = accessed_memref(store);
    Values indices = accessed_indices(store);
    for (size_t d = 0; d < indices.count; d++)
        if (is_defined_within(indices.items[d], loop))
            return false;
    WALK (op, loop) {
        if (op_is(op, RT_CHECK))
            return false;
        if (is_access(op) && accessed_memref(op) == memref &&
            (op->block != store->block || !values_equal(accessed_indices(op), indices)))
            return false;
    }
    return true;
}

static Op *find_promotable(const Op *loop) {
    FOR_EACH_OP (op, body_of(loop, 0))
        if (is_memref_store(op) && is_promotable(loop, op))
            return op;
    return NULL;
}

bool updates_one_element(const Op *loop) { return find_promotable(loop) != NULL; }

/* Moves the body to a new loop, which has the element as the last value that it carries. */
static Op *carry_element(Builder *b, const Op *old, Value *memref, Values indices) {
    const Block *body = body_of(old, 0);
    Values inits =
        values_join(b->context, operands(old, FOR_INITS), VALUES(memref_load(b, memref, indices)));
    Loop loop = scf_for_begin(b, operand(old, FOR_LOWER), operand(old, FOR_UPPER),
                              operand(old, FOR_STEP), inits);
    Value *element = loop.carried.items[inits.count - 1];
    for (size_t i = 0; i < body->arguments.count; i++)
        replace_uses(argument(body, i), argument(b->block, i));
    for (Op *op = body->first, *next; (next = op->next); op = next) {
        if (!is_access(op) || accessed_memref(op) != memref)
            op_insert(op, b->block, b->before);
        else if (is_memref_load(op))
            replace_uses(result_of(op), element);
        else
            element = indexed_access(op).stored;
    }
    Values results =
        scf_for_end(b, loop, values_join(b->context, body->last->operands, VALUES(element)));
    memref_store(b, results.items[results.count - 1], memref, indices);
    return loop.op;
}

/* If the loop does not run, the element need not exist. */
static void run_only_if_entered(Op *loop) {
    Builder b = builder_before(loop);
    Value *runs = arith_cmpi(&b, CMPI_SLT, operand(loop, FOR_LOWER), operand(loop, FOR_UPPER));
    if (is_true(runs))
        return;
    Op *branch = scf_if_begin(&b, runs, types_of(loop->results));
    for (size_t i = 0; i < loop->results.count; i++)
        replace_uses(loop->results.items[i], branch->results.items[i]);
    op_insert(loop, b.block, b.before);
    scf_else(&b, branch, loop->results);
    scf_if_end(&b, branch, operands(loop, FOR_INITS));
}

static void promote_within(Op *loop) {
    int64_t step;
    if (!constant_i64(operand(loop, FOR_STEP), &step) || step <= 0 || !find_promotable(loop))
        return;
    run_only_if_entered(loop);
    for (const Op *store; (store = find_promotable(loop));) {
        Builder b = builder_before(loop);
        Op *next = carry_element(&b, loop, accessed_memref(store), accessed_indices(store));
        op_replace(loop, values_slice(next->results, 0, loop->results.count));
        loop = next;
    }
}

void promote_elements(Op *root) {
    OpList loops = collect_ops(root, SCF_FOR);
    for (size_t i = loops.count; i-- > 0;)
        promote_within(loops.items[i]);
}
