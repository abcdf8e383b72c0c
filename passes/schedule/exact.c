#include "dialects/arith/arith.h"
#include "passes/schedule/rewrites.h"

enum { EXACT_IN_F32 = 1 << 24, SHORTEST_BLOCK = 128 };

/* A bound on the absolute value; EXACT_IN_F32 if none is known. */
static int64_t magnitude(const Kernel *kernel, const Node *node, int depth) {
    int64_t value;
    if (node->kind == NODE_OUTER && constant_i64(node->value, &value) && value > -EXACT_IN_F32)
        return min_i64(value < 0 ? -value : value, EXACT_IN_F32);
    if (node->code == ARITH_EXTSI || node->code == ARITH_EXTUI) {
        int64_t bits = node_operand(kernel, node, 0)->type->width - (node->code == ARITH_EXTSI);
        return (int64_t)1 << min_i64(bits, 24);
    }
    if (depth && (node->code == ARITH_ADDI || node->code == ARITH_SUBI))
        return magnitude(kernel, node_operand(kernel, node, 0), depth - 1) +
               magnitude(kernel, node_operand(kernel, node, 1), depth - 1);
    return EXACT_IN_F32;
}

static const Node *only_total(const Kernel *kernel) {
    const Node *found = NULL;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL && found)
            return NULL;
        found = node->kind == NODE_TOTAL ? node : found;
    }
    return found;
}

static Kernel with_float_sum(const Kernel *kernel, const Node *total, const Node *product) {
    const Type *f32 = float_type(kernel->context, FLOAT_F32);
    Kernel floats = copy_kernel(kernel);
    size_t at = node_number(kernel, total), factors[2];
    floats.nodes.count = at;
    floats.may_reorder = true;
    for (size_t i = 0; i < 2; i++)
        factors[i] = add_op(&floats, ARITH_SITOFP, f32, product->operands[i], NO_NODE);
    size_t partial = add_node(&floats, (Node){NODE_PARTIAL, .type = f32});
    size_t term = add_op(&floats, ARITH_MULF, f32, factors[0], factors[1]);
    size_t next = add_op(&floats, ARITH_ADDF, f32, partial, term), added = next + 1 - at;
    for (size_t i = at; i < kernel->nodes.count; i++) {
        Node node = kernel->nodes.items[i];
        for (size_t o = 0; o < node.operand_count; o++)
            node.operands[o] += node.operands[o] >= at ? added : 0;
        add_node(&floats, node);
    }
    floats.nodes.items[at + added].operands[TOTAL_PARTIAL] = partial;
    floats.nodes.items[at + added].operands[TOTAL_NEXT] = next;
    analyse_kernel(&floats);
    return floats;
}

void sum_products_as_floats(const Target *target, Kernel *kernel, Plan *plan) {
    const Node *total = only_total(kernel);
    const Node *product = total && plan->packs ? reduced_term(kernel, total) : NULL;
    if (!product || product->code != ARITH_MULI || total->type->width != 32 ||
        node_operand(kernel, total, TOTAL_NEXT)->code != ARITH_ADDI)
        return;
    int64_t largest = magnitude(kernel, node_operand(kernel, product, 0), 2) *
                      magnitude(kernel, node_operand(kernel, product, 1), 2);
    Kernel floats = with_float_sum(kernel, total, product);
    floats.longest_block = EXACT_IN_F32 / max_i64(largest, 1);
    if (floats.longest_block < SHORTEST_BLOCK || !can_pause(&floats))
        return;
    Plan replanned = plan_kernel(target, &floats);
    if (replanned.packs) {
        *kernel = floats;
        *plan = replanned;
    }
}
