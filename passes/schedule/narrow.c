/* Sums of products of narrow integers. A 32-bit multiply is slow, so they go four or two steps at a
 * time, or failing that as floats, in blocks short enough to be exact. */
#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "passes/schedule/rewrites.h"
#include "passes/schedule/tile.h"

enum { WORD = 4 }; /* bytes */
enum { EXACT_IN_F32 = 1 << 24, SHORTEST_BLOCK = 128, ROWS_WORTH_GATHERING = 32 };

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

/* Ends a kernel that began as `kernel`'s nodes before its total. */
static void end_with_sum(Kernel *rebuilt, const Kernel *kernel, const Node *total, OpCode add,
                         size_t term) {
    size_t at = node_number(kernel, total);
    const Type *type = rebuilt->nodes.items[term].type;
    size_t partial = add_node(rebuilt, (Node){NODE_PARTIAL, .type = type});
    size_t next = add_op(rebuilt, add, type, partial, term), added = next + 1 - at;
    for (size_t i = at; i < kernel->nodes.count; i++) {
        Node node = kernel->nodes.items[i];
        for (size_t o = 0; o < node.operand_count; o++)
            node.operands[o] += node.operands[o] >= at ? added : 0;
        add_node(rebuilt, node);
    }
    rebuilt->nodes.items[at + added].operands[TOTAL_PARTIAL] = partial;
    rebuilt->nodes.items[at + added].operands[TOTAL_NEXT] = next;
    analyse_kernel(rebuilt);
}

static bool sum_as_floats(const Kernel *kernel, const Node *total, Kernel *floats) {
    const Node *product = reduced_term(kernel, total);
    const Type *f32 = float_type(kernel->context, FLOAT_F32);
    int64_t largest = 1;
    size_t factors[2];
    for (size_t i = 0; i < 2; i++) {
        largest *= magnitude(kernel, node_operand(kernel, product, i), 2);
        factors[i] = add_op(floats, ARITH_SITOFP, f32, product->operands[i], NO_NODE);
    }
    floats->may_reorder = true;
    floats->longest_block = EXACT_IN_F32 / max_i64(largest, 1);
    end_with_sum(floats, kernel, total, ARITH_ADDF,
                 add_op(floats, ARITH_MULF, f32, factors[0], factors[1]));
    return floats->longest_block >= SHORTEST_BLOCK;
}

static bool fits_half(const Kernel *kernel, const Node *node) {
    return magnitude(kernel, node, 2) <= INT16_MAX + (node->code == ARITH_EXTSI);
}

/* Whether each call fills the panels by transposing, which joined steps would turn into gathers. */
static bool packs_across(const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_LOAD && is_packable(kernel, plan, node) &&
            !mixed_is(node->access->strides[plan->lane_loop], 1) &&
            !is_known_constant(kernel, node))
            return true;
    }
    return false;
}

static size_t loop_to_join(const Kernel *kernel, int64_t steps) {
    LoopSet divisible = 0;
    FOR_EACH_LOOP (loop, kernel->reductions) {
        Mixed extent = kernel->extents[loop];
        divisible |= is_static(extent) && extent.constant % steps == 0 ? only_loop(loop) : 0;
    }
    return last_loop(divisible);
}

/* Makes the nodes take the even steps of `loop`, and returns their twins, which take the odd. */
static size_t *add_twins(Builder *b, Kernel *kernel, size_t loop) {
    size_t count = kernel->nodes.count, *twins = NEW_ARRAY(b->context->scratch, size_t, count);
    kernel->extents[loop].constant /= 2;
    for (size_t i = 0; i < count; i++) {
        Node twin = kernel->nodes.items[i];
        twins[i] = i;
        if (!has_loop(twin.loops, loop) || twin.uses_partial)
            continue;
        for (size_t o = 0; o < twin.operand_count; o++)
            twin.operands[o] = twins[twin.operands[o]];
        Mixed stride = twin.access ? twin.access->strides[loop] : mixed_int(0);
        if (twin.access)
            twin.access->strides[loop] = mixed_mul(b, stride, mixed_int(2));
        twins[i] = add_node(kernel, twin);
        if (twin.access)
            kernel->nodes.items[twins[i]].access->offset =
                mixed_add(b, twin.access->offset, stride);
    }
    return twins;
}

static size_t add_op_on(Kernel *kernel, OpCode code, size_t lhs, size_t rhs) {
    size_t op = add_op(kernel, code, kernel->nodes.items[lhs].type, lhs, rhs);
    kernel->nodes.items[op].loops = kernel->nodes.items[lhs].loops;
    return op;
}

static size_t add_op_with(Builder *b, Kernel *kernel, OpCode code, size_t lhs, int64_t rhs) {
    return add_op_on(kernel, code, lhs,
                     add_outer(kernel, arith_int(b, kernel->nodes.items[lhs].type, rhs)));
}

/* Makes one step of each two, whose factors hold the low `bits` of both. */
static void join_steps(Builder *b, Kernel *kernel, size_t loop, int bits, size_t factors[2]) {
    const size_t *twins = add_twins(b, kernel, loop);
    for (size_t i = 0; i < 2; i++) {
        size_t low = add_op_with(b, kernel, ARITH_ANDI, factors[i], (1 << bits) - 1);
        size_t high = add_op_with(b, kernel, ARITH_SHLI, twins[factors[i]], bits);
        factors[i] = add_op_on(kernel, ARITH_ORI, low, high);
    }
}

static bool sum_in_pairs(Builder *b, const Kernel *kernel, const Plan *plan, const Node *total,
                         Kernel *paired) {
    const Node *product = reduced_term(kernel, total);
    size_t loop = loop_to_join(kernel, 2), factors[] = {product->operands[0], product->operands[1]};
    if (loop == NO_LOOP || packs_across(kernel, plan) ||
        !has_loop(product->loops, plan->lane_loop) ||
        !fits_half(kernel, node_operand(kernel, product, 0)) ||
        !fits_half(kernel, node_operand(kernel, product, 1)))
        return false;
    join_steps(b, paired, loop, 16, factors);
    size_t term = add_op(paired, ARITH_MULI, total->type, factors[0], factors[1]);
    paired->nodes.items[term].takes_pairs = true;
    end_with_sum(paired, kernel, total, ARITH_ADDI, term);
    return true;
}

static bool extends_byte(const Kernel *kernel, const Node *node) {
    return (node->code == ARITH_EXTSI || node->code == ARITH_EXTUI) &&
           node_operand(kernel, node, 0)->type->width <= 8;
}

bool sums_byte_products(const Kernel *kernel) {
    const Node *total = only_total(kernel);
    const Node *product = total ? reduced_term(kernel, total) : NULL;
    return product && product->code == ARITH_MULI && total->type->width == 32 &&
           extends_byte(kernel, node_operand(kernel, product, 0)) &&
           extends_byte(kernel, node_operand(kernel, product, 1));
}

/* Whether a factor's four steps along the loop are one word of memory. */
static bool lies_in_words(const Kernel *kernel, const Node *factor, size_t loop) {
    const Node *load = node_operand(kernel, factor, 0);
    if (load->kind != NODE_LOAD || is_lookup(load) || load->type->width != 8 ||
        !mixed_is(load->access->strides[loop], 1))
        return false;
    FOR_EACH_LOOP (other, load->loops & ~only_loop(loop)) {
        Mixed stride = load->access->strides[other];
        if (!is_static(stride) || stride.constant < 0 || stride.constant % WORD)
            return false;
    }
    return true;
}

/* Its access still counts in bytes. */
static size_t add_word_load(Kernel *joined, const Kernel *kernel, const Node *factor, size_t loop) {
    size_t word = add_node(joined, *node_operand(kernel, factor, 0));
    joined->nodes.items[word].type = factor->type;
    joined->nodes.items[word].access->strides[loop] = mixed_int(WORD);
    return word;
}

void count_in_words(Builder *b, Node *load) {
    Access *access = load->access;
    if (load->kind != NODE_LOAD || type_of(access->base)->element == load->type)
        return;
    access->base = BUILD_VALUE(
        b, MEMREF_VIEW, .operands = VALUES(flat_view(b, access), mixed_value(b, access->offset)),
        .result_types = TYPES(memref_type(INTS(INT64_C(1) << 40), load->type)));
    access->offset = mixed_int(0);
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        access->strides[loop].constant /= WORD;
}

/* One CPU's instruction takes bytes that are all signed or all unsigned, and another's takes
 * unsigned ones first and signed ones second. */
static bool sum_in_fours(Builder *b, const Target *target, const Kernel *kernel, const Plan *plan,
                         const Node *total, Kernel *joined) {
    const Node *product = reduced_term(kernel, total);
    const Node *x[] = {node_operand(kernel, product, 0), node_operand(kernel, product, 1)};
    size_t loop = loop_to_join(kernel, WORD),
           factors[] = {product->operands[0], product->operands[1]};
    bool is_mixed = x[0]->code != x[1]->code;
    if (loop == NO_LOOP || !has_loop(product->loops, plan->lane_loop) ||
        !sums_byte_products(kernel) ||
        !(is_mixed ? target->has_mixed_dot && plan->lanes >= WORD : target->has_byte_dot))
        return false;
    bool are_words[] = {lies_in_words(kernel, x[0], loop), lies_in_words(kernel, x[1], loop)};
    size_t wide = !has_loop(x[0]->loops, plan->lane_loop);
    if (!are_words[wide] &&
        (!plan->packs || (packs_across(kernel, plan) &&
                          estimated_extent(kernel, plan->row_loops) < ROWS_WORTH_GATHERING)))
        return false;
    join_steps(b, joined, loop, 8, factors);
    join_steps(b, joined, loop, 16, factors);
    for (size_t i = 0; i < 2; i++)
        factors[i] = are_words[i] ? add_word_load(joined, kernel, x[i], loop) : factors[i];
    /* Only the second operand can be one lane of a register. */
    size_t first = is_mixed ? x[0]->code == ARITH_EXTSI : wide;
    size_t term = add_op(joined, RT_BYTE_DOT, total->type, factors[first], factors[!first]);
    NamedAttr signs[] = {{"lhs_is_signed", bool_attr(b->context, x[first]->code == ARITH_EXTSI)},
                         {"rhs_is_signed", bool_attr(b->context, x[!first]->code == ARITH_EXTSI)}};
    joined->nodes.items[term].attributes =
        (NamedAttrs){COPY_ARRAY(b->context->scratch, NamedAttr, signs, 2), 2};
    end_with_sum(joined, kernel, total, ARITH_ADDI, term);
    return true;
}

static Kernel nodes_before(const Kernel *kernel, const Node *node) {
    Kernel start = copy_kernel(kernel);
    start.nodes.count = node_number(kernel, node);
    return start;
}

static bool adopt(const Target *target, Kernel *kernel, Plan *plan, const Kernel *rebuilt) {
    Plan replanned = plan_kernel(target, rebuilt);
    if (!(replanned.packs || replanned.streams_weights) || replanned.lane_loop != plan->lane_loop)
        return false;
    *kernel = *rebuilt;
    *plan = replanned;
    return true;
}

void speed_narrow_products(Builder *b, const Target *target, Kernel *kernel, Plan *plan) {
    const Node *total = only_total(kernel);
    const Node *product =
        total && (plan->packs || plan->streams_weights) ? reduced_term(kernel, total) : NULL;
    if (!product || product->code != ARITH_MULI || total->type->width != 32 ||
        node_operand(kernel, total, TOTAL_NEXT)->code != ARITH_ADDI)
        return;
    Kernel fours = nodes_before(kernel, total), pairs = nodes_before(kernel, total);
    Kernel floats = nodes_before(kernel, total);
    if ((sum_in_fours(b, target, kernel, plan, total, &fours) &&
         adopt(target, kernel, plan, &fours)) ||
        !plan->packs)
        return;
    bool has_floats = sum_as_floats(kernel, total, &floats);
    if ((target->has_pair_dot || !has_floats) && sum_in_pairs(b, kernel, plan, total, &pairs) &&
        adopt(target, kernel, plan, &pairs))
        plan->unroll = 1; /* or LLVM reorders the sums, and runs out of registers */
    else if (has_floats)
        adopt(target, kernel, plan, &floats);
}
