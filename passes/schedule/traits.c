#include "passes/schedule/traits.h"

#include "dialects/arith/arith.h"
#include "dialects/complex/complex.h"
#include "dialects/core/interfaces/cost.h"
#include "passes/schedule/overlap.h"

int64_t cycles_in(const Kernel *kernel, Phase phase) {
    int64_t cycles = 0;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_OP && node->phases & phase)
            cycles += row_cost(op_info(kernel->context, node->code)->def);
    }
    return cycles;
}

bool is_step_load(const Kernel *kernel, const Node *node) {
    return node->kind == NODE_LOAD && node->loops & kernel->reductions;
}

bool is_shared_along(const Kernel *kernel, size_t loop) {
    FOR_EACH_NODE (node, kernel) {
        if (is_step_load(kernel, node) && !has_loop(node->loops, loop))
            return true;
    }
    return false;
}

bool has_reuse(const Kernel *kernel) {
    FOR_EACH_NODE (a, kernel) {
        if (!is_step_load(kernel, a))
            continue;
        FOR_EACH_NODE (b, kernel) {
            LoopSet parallel = parallel_loops(kernel);
            if (is_step_load(kernel, b) && a->loops & ~b->loops & parallel &&
                b->loops & ~a->loops & parallel)
                return true;
        }
    }
    return false;
}

static bool is_exact(OpCode code) { return code != ARITH_ADDF && code != ARITH_MULF; }

const Node *reduced_term(const Kernel *kernel, const Node *total) {
    const Node *partial = node_operand(kernel, total, TOTAL_PARTIAL);
    const Node *next = node_operand(kernel, total, TOTAL_NEXT);
    CombiningKind kind;
    if (next->kind != NODE_OP || !combining_kind_for(next->code, &kind) ||
        (!is_exact(next->code) && (!kernel->may_reorder || next->type->width < 32)))
        return NULL;
    for (size_t side = 0; side < 2; side++)
        if (node_operand(kernel, next, side) == partial &&
            !node_operand(kernel, next, 1 - side)->uses_partial)
            return node_operand(kernel, next, 1 - side);
    return NULL;
}

CombiningKind combiner_of(const Kernel *kernel, const Node *total) {
    CombiningKind kind = COMBINE_ADD;
    combining_kind_for(node_operand(kernel, total, TOTAL_NEXT)->code, &kind);
    return kind;
}

bool repeats_initial(const Kernel *kernel, const Node *total) {
    OpCode code = node_operand(kernel, total, TOTAL_NEXT)->code;
    return code == ARITH_MAXNUMF || code == ARITH_MINNUMF;
}

const Node *only_total(const Kernel *kernel) {
    const Node *found = NULL;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL && found)
            return NULL;
        found = node->kind == NODE_TOTAL ? node : found;
    }
    return found;
}

bool is_associative(const Kernel *kernel) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL && !reduced_term(kernel, node))
            return false;
    }
    return true;
}

size_t contiguous_loop(const Node *node, LoopSet among) {
    LoopSet found = 0;
    FOR_EACH_LOOP (loop, among) {
        found |= mixed_is(node->access->strides[loop], 1) ? only_loop(loop) : 0;
    }
    return last_loop(found);
}

int64_t contiguous_run(const Kernel *kernel, const Node *node, LoopSet among) {
    int64_t run = 1;
    for (size_t loop = kernel->loop_count; loop-- > 0;)
        if (has_loop(among, loop) && mixed_is(node->access->strides[loop], run)) {
            run = static_mul(run, max_i64(estimate(kernel->extents[loop]), 1));
            among &= ~only_loop(loop);
            loop = kernel->loop_count;
        }
    return run;
}

LoopSet shared_rows(const Kernel *kernel, size_t lane_loop) {
    LoopSet rows = parallel_loops(kernel) & ~only_loop(lane_loop);
    FOR_EACH_NODE (node, kernel) {
        if (is_step_load(kernel, node) && has_loop(node->loops, lane_loop))
            rows &= ~node->loops;
    }
    return rows;
}

bool can_pause_in_place(const Kernel *kernel, size_t lane_loop) {
    FOR_EACH_NODE (total, kernel) {
        if (total->kind != NODE_TOTAL)
            continue;
        if (!total->access->base || type_of(total->access->base)->element != total->type ||
            !mixed_is(total->access->strides[lane_loop], 1))
            return false;
        FOR_EACH_NODE (load, kernel) {
            if (load->kind == NODE_LOAD && load->phases != PHASE_START &&
                !(load->loops & kernel->reductions) && nodes_conflict(total, load))
                return false;
        }
    }
    return true;
}

bool is_sum(const Kernel *kernel, const Node *node) {
    if (node->kind != NODE_TOTAL || !kernel->may_reorder || kernel->longest_block)
        return false;
    size_t partial = node->operands[TOTAL_PARTIAL], next = node->operands[TOTAL_NEXT], uses = 0;
    const Node *add = node_operand(kernel, node, TOTAL_NEXT);
    if ((add->code != ARITH_ADDF && add->code != COMPLEX_ADD) ||
        (add->operands[0] != partial && add->operands[1] != partial))
        return false;
    FOR_EACH_NODE (user, kernel) {
        for (size_t i = 0; user != node && i < user->operand_count; i++)
            uses += user->operands[i] == partial || user->operands[i] == next;
    }
    return uses == 1;
}
