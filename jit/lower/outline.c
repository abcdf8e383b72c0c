#include "jit/lower/outline.h"

#include "dialects/kiln/kiln.h"
#include "dialects/scf/scf.h"
#include "jit/lower/plan.h"
#include "jit/lower/pressure.h"

#define PIECE "kiln.piece"

/* In ops. A call costs more in a loop, so a block there may be longer. */
enum { SHORTEST_PIECE = 32, LONGEST_PIECE = 500, LONGEST_BLOCK = 1000, LONGEST_BODY = 4000 };
enum { OPS_TO_PASS = 3 }; /* one value, in or out */
enum { LONGEST_STRAY = 100, LEAST_STRAY_WORK = 500, FEWEST_SPARED = 100 };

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

static bool is_in_region(const Op *op, const Region *region) {
    while (op && op->block && op->block->parent != region)
        op = parent_of(op);
    return op && op->block;
}

static void push_leaving(ValueList *leaving, Values values, const Region *region) {
    for (size_t i = 0; i < values.count; i++) {
        const Use *use = values.items[i]->first_use;
        while (use && is_in_region(use->user, region))
            use = use->next;
        if (use)
            PUSH(values.items[i]->type->context->scratch, leaving, values.items[i]);
    }
}

Op *enclose_region(Builder *b, Region *region, Values first) {
    ValueList leaving = {0};
    push_values(b->context->scratch, &leaving, first);
    FOR_EACH_BLOCK (block, region) {
        push_leaving(&leaving, arguments_of(block), region);
        FOR_EACH_OP (op, block)
            push_leaving(&leaving, op->results, region);
    }
    Op *whole = BUILD(b, SCF_EXECUTE_REGION, .result_types = types_of(VALUES_OF(leaving)),
                      .regions = region, .region_count = 1);
    for (size_t i = 0; i < leaving.count; i++)
        FOR_EACH_USE (use, leaving.items[i])
            if (!is_in_region(use->user, whole->regions))
                set_operand(use->user, use_index(use), whole->results.items[i]);
    Builder end = builder_at_end(b->context, whole->regions->last, b->location);
    BUILD(&end, SCF_YIELD, .operands = VALUES_OF(leaving));
    return whole;
}

static Op *wrap(OpList run) {
    Builder b = builder_after(run.items[run.count - 1]);
    Region region = {0};
    block_insert(block_create(b.context, NO_TYPES), &region, NULL);
    for (size_t i = 0; i < run.count; i++)
        op_insert(run.items[i], region.first, NULL);
    Op *piece = enclose_region(&b, &region, NO_VALUES);
    set_attr(piece, PIECE, unit_attr(b.context));
    return piece;
}

static void unwrap(Op *piece) {
    Op *yield = body_of(piece, 0)->last;
    inline_block(yield->block, NO_VALUES, piece);
    op_replace(piece, yield->operands);
    op_erase(yield);
}

/* Returns the weight that is left. A wide block is not optimized, so it gains only from a piece
 * that takes more ops out of it than are needed to pass the piece's values. */
static size_t try_piece(OpList run, size_t weight, bool is_wide) {
    if (weight < SHORTEST_PIECE)
        return weight;
    Op *piece = wrap(run);
    if (!is_wide || OPS_TO_PASS * (captured_values(piece).count + piece->results.count) < weight)
        return 1;
    unwrap(piece);
    return weight;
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
    bool is_wide = is_wide_block(ops->op->block);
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
        left += try_piece(run, weight, is_wide);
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

/* Whether a loop is little code, and runs for long enough that a call is nothing beside it. */
static bool is_stray(const Op *loop) {
    uint64_t trips, length = collect_ops(loop, 0).count;
    return loop->code == SCF_FOR && constant_trip_count(loop, &trips) && length <= LONGEST_STRAY &&
           trips > LEAST_STRAY_WORK / length && !must_stay(loop, true);
}

/* One loop that is not scheduled, such as a scatter's, would take all of a function's scheduled
 * code through LLVM's loop passes. */
static void outline_stray_loops(Op *function, KernelTest is_kernel) {
    OpList strays = {0};
    size_t spared = 0;
    for (Op *op = walk_next(function, function); op; spared++) {
        bool is_loop = op->code == SCF_FOR || op->code == SCF_WHILE;
        bool is_written = is_written_loop(op);
        if ((is_written && !is_stray(op)) || (is_loop && is_kernel(op)))
            return;
        if (is_written)
            PUSH(context_of(op)->scratch, &strays, op);
        op = is_written || op->code == RT_PARALLEL ? walk_past(function, op)
                                                   : walk_next(function, op);
    }
    if (spared < FEWEST_SPARED || !holds_scheduled_loop(function))
        return;
    for (size_t i = 0; i < strays.count; i++)
        wrap((OpList){.items = &strays.items[i], .count = 1});
}

void outline_long_blocks(Op *function, KernelTest is_kernel) {
    gather_sections(function);
    split_long_switches(function);
    outline_stray_loops(function, is_kernel);
    outline_within(&(Outliner){context_of(function)->scratch, is_kernel}, function, false);
}
