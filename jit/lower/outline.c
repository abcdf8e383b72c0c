#include "jit/lower/outline.h"

#include "dialects/kiln/kiln.h"
#include "dialects/scf/scf.h"

#define PIECE "kiln.piece"

/* In ops. A call costs more in a loop, so a block there may be longer. */
enum { SHORTEST_PIECE = 32, LONGEST_PIECE = 500, LONGEST_BLOCK = 1000, LONGEST_BODY = 4000 };

typedef struct Outliner {
    Arena *arena;
    KernelTest is_kernel;
} Outliner;

typedef struct Weighed {
    Op *op;
    size_t weight;
} Weighed;

bool is_piece(const Op *op) { return op->code == SCF_EXECUTE_REGION && op_attr(op, PIECE); }

/* Stack memory would end with the piece. In a loop, it would pile up if a view of it left one. */
static bool must_stay(const Op *root, bool may_repeat) {
    for (size_t i = 0; may_repeat && i < root->results.count; i++)
        if (is_memref(type_of(root->results.items[i])))
            return true;
    for (const Op *op = root; op;
         op = op->code == RT_PARALLEL ? walk_past(root, op) : walk_next(root, op))
        if (has_trait(op, OP_TAKES_STACK) || op->code == RT_ALLOC_RESULT)
            return true;
    return has_trait(root, OP_TERMINATOR | OP_CONSTANT);
}

static bool is_used_outside(const Value *value, const Block *block) {
    FOR_EACH_USE (use, value)
        if (!ancestor_in(use->user, block))
            return true;
    return false;
}

static void wrap(const Outliner *outliner, OpList run) {
    Builder b = builder_after(run.items[run.count - 1]);
    Block *body = block_create(b.context, NO_TYPES);
    for (size_t i = 0; i < run.count; i++)
        op_insert(run.items[i], body, NULL);
    ValueList leaving = {0};
    FOR_EACH_OP (op, body)
        for (size_t i = 0; i < op->results.count; i++)
            if (is_used_outside(op->results.items[i], body))
                PUSH(outliner->arena, &leaving, op->results.items[i]);
    Op *piece = BUILD(&b, SCF_EXECUTE_REGION, .result_types = types_of(VALUES_OF(leaving)),
                      .attributes = NAMED({PIECE, unit_attr(b.context)}));
    block_insert(body, &piece->regions[0], NULL);
    for (size_t i = 0; i < leaving.count; i++)
        FOR_EACH_USE (use, leaving.items[i])
            if (!ancestor_in(use->user, body))
                set_operand(use->user, use_index(use), piece->results.items[i]);
    b = builder_at_end(b.context, body, b.location);
    BUILD(&b, SCF_YIELD, .operands = VALUES_OF(leaving));
}

static bool can_go_first(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (!constant_of(op->operands.items[i]))
            return false;
    return has_trait(op, OP_CONSTANT | OP_TAKES_STACK) || op->code == RT_ALLOC_RESULT;
}

/* Returns the weight that is left. */
static size_t cut_into_pieces(const Outliner *outliner, const Weighed *ops, size_t count,
                              bool may_repeat) {
    OpList run = {0};
    size_t left = 0, weight = 0;
    for (const Weighed *it = ops; it < ops + count; it++) {
        bool stays = must_stay(it->op, may_repeat);
        left += stays ? it->weight : 0;
        if (stays && can_go_first(it->op))
            continue;
        if (!stays) {
            PUSH(outliner->arena, &run, it->op);
            weight += it->weight;
        }
        if (!stays && weight < LONGEST_PIECE)
            continue;
        if (weight >= SHORTEST_PIECE)
            wrap(outliner, run);
        left += weight >= SHORTEST_PIECE ? 1 : weight;
        run.count = weight = 0;
    }
    return left;
}

static size_t outline_within(const Outliner *outliner, Op *op, bool may_repeat);

static size_t outline_block(const Outliner *outliner, Block *block, bool may_repeat) {
    LIST(Weighed) ops = {0};
    size_t total = 0;
    FOR_EACH_OP (op, block) {
        size_t weight = !has_trait(op, OP_CONSTANT) + outline_within(outliner, op, may_repeat);
        PUSH(outliner->arena, &ops,
             (Weighed){op, weight > 1 && outliner->is_kernel(op) ? 1 : weight});
        total += ops.items[ops.count - 1].weight;
    }
    if (total <= (may_repeat ? LONGEST_BODY : LONGEST_BLOCK))
        return total;
    return cut_into_pieces(outliner, ops.items, ops.count, may_repeat);
}

static size_t outline_within(const Outliner *outliner, Op *op, bool may_repeat) {
    size_t weight = 0;
    may_repeat |= has_trait(op, OP_LOOP);
    for (size_t r = 0; r < op->region_count; r++)
        FOR_EACH_BLOCK (block, &op->regions[r])
            weight += outline_block(outliner, block, may_repeat || block->previous);
    return weight;
}

void outline_long_blocks(Op *function, KernelTest is_kernel) {
    outline_within(&(Outliner){context_of(function)->scratch, is_kernel}, function, false);
}
