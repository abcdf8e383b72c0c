#include "passes/schedule/lift.h"

#include "dialects/arith/arith.h"
#include "dialects/core/effects.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "passes/linalg/sums.h"
#include "passes/schedule/overlap.h"

enum { LARGEST_BODY = 2000 };

typedef struct Layout {
    Mixed sizes[MAX_RANK], strides[MAX_RANK], offset;
    DimSet known_sizes;
    bool has_strides;
} Layout;

typedef struct Lifter {
    Builder b;
    Map *layouts;
    Structured nest;
    Kernel *kernel;
    Map nodes; /* from a value to its node's number */
} Lifter;

static Layout *layout_entry(Lifter *lifter, Value *buffer) {
    Layout *layout = map_get(lifter->layouts, buffer);
    if (!layout) {
        layout = NEW(lifter->b.context->scratch, Layout);
        map_put(lifter->layouts, buffer, layout);
    }
    return layout;
}

static Mixed size_of(Lifter *lifter, Value *buffer, size_t dim) {
    Layout *layout = layout_entry(lifter, buffer);
    if (!has_dim(layout->known_sizes, dim))
        layout->sizes[dim] = mixed_size(&lifter->b, buffer, dim);
    layout->known_sizes |= 1U << dim;
    return layout->sizes[dim];
}

static const Layout *layout_of(Lifter *lifter, Value *buffer) {
    Layout *layout = layout_entry(lifter, buffer);
    size_t rank = rank_of(type_of(buffer));
    if (layout->has_strides)
        return layout;
    layout->has_strides = true;
    if (type_of(buffer)->layout) {
        Slice stated = memref_metadata(&lifter->b, buffer).layout;
        layout->offset = stated.offsets.items[0];
        memcpy(layout->strides, stated.strides.items, sizeof layout->strides);
        return layout;
    }
    for (size_t dim = rank; dim-- > 0;)
        layout->strides[dim] = dim + 1 == rank ? mixed_int(1)
                                               : mixed_mul(&lifter->b, layout->strides[dim + 1],
                                                           size_of(lifter, buffer, dim + 1));
    return layout;
}

typedef struct Spanned {
    Value *buffer;
    size_t dim;
} Spanned;

/* The checks have made sure that all the sizes that a loop spans are equal, so the best known of
 * them stands for the rest from here on. */
static Mixed find_extent(Lifter *lifter, size_t loop) {
    LIST(Spanned) spanned = {0};
    const Spanned *best = NULL;
    for (size_t i = 0; i < nest_operand_count(&lifter->nest); i++)
        for (size_t dim = 0; dim < lifter->nest.maps[i].count; dim++)
            if (lifter->nest.maps[i].results[dim] == affine_dim(lifter->b.context, loop))
                PUSH(lifter->b.context->scratch, &spanned,
                     (Spanned){nest_operand(&lifter->nest, i), dim});
    for (size_t i = 0; !best && i < spanned.count; i++)
        if (has_dim(layout_entry(lifter, spanned.items[i].buffer)->known_sizes,
                    spanned.items[i].dim))
            best = &spanned.items[i];
    int64_t fixed = static_loop_extent(&lifter->nest, loop);
    Mixed extent = fixed != DYNAMIC ? mixed_int(fixed)
                   : best           ? size_of(lifter, best->buffer, best->dim)
                                    : mixed_of(loop_extent(&lifter->b, &lifter->nest, loop));
    for (size_t i = 0; i < spanned.count; i++) {
        Layout *layout = layout_entry(lifter, spanned.items[i].buffer);
        if (!has_dim(layout->known_sizes, spanned.items[i].dim))
            layout->sizes[spanned.items[i].dim] = extent;
        layout->known_sizes |= 1U << spanned.items[i].dim;
    }
    return extent;
}

static bool is_addressable(const Type *type) {
    return is_memref(type) && !type->is_unranked && strides_of(type, &(Strides){0}) &&
           storage_size(type->element) && !is_vector(type->element);
}

/* The furthest buffer that counts its offset from the same place, in the same elements. */
static Value *base_of(Value *buffer) {
    while (buffer->op && buffer->index == 0 && has_trait(buffer->op, OP_VIEW) &&
           !op_is(buffer->op, MEMREF_VIEW) && !op_is(buffer->op, MEMREF_RESHAPE) &&
           is_addressable(type_of(buffer->op->operands.items[0])))
        buffer = buffer->op->operands.items[0];
    return buffer;
}

static void add_scaled(Builder *b, Access *sum, const Access *term, Mixed factor) {
    sum->offset = mixed_advance(b, sum->offset, term->offset, factor);
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        sum->strides[loop] = mixed_advance(b, sum->strides[loop], term->strides[loop], factor);
}

static bool lift_access(Lifter *lifter, size_t operand, Access *out) {
    Value *buffer = nest_operand(&lifter->nest, operand);
    AffineMap map = lifter->nest.maps[operand];
    if (!is_addressable(type_of(buffer)))
        return false;
    const Layout *layout = layout_of(lifter, buffer);
    *out = (Access){.base = base_of(buffer), .offset = layout->offset};
    for (size_t dim = 0; dim < map.count; dim++) {
        int64_t coefficients[MAX_KERNEL_LOOPS] = {0};
        Access index = {0};
        if (!affine_linear_form(map.results[dim], map.dim_count, coefficients,
                                &index.offset.constant))
            return false;
        for (size_t loop = 0; loop < map.dim_count; loop++)
            index.strides[loop] = mixed_int(coefficients[loop]);
        add_scaled(&lifter->b, out, &index, layout->strides[dim]);
    }
    return true;
}

static size_t define(Lifter *lifter, const Value *value, Node node) {
    node.type = type_of(value);
    size_t number = add_node(lifter->kernel, node);
    map_put(&lifter->nodes, value, COPY_ARRAY(lifter->nodes.arena, size_t, &number, 1));
    return number;
}

static size_t node_of(Lifter *lifter, Value *value) {
    const size_t *known = map_get(&lifter->nodes, value);
    return known ? *known : define(lifter, value, (Node){NODE_OUTER, .value = value});
}

/* An index that is linear in the loops', an invariant one included. */
static bool as_linear(Lifter *lifter, Value *value, Access *out) {
    size_t number = node_of(lifter, value);
    const Node *node = &lifter->kernel->nodes.items[number];
    if (node->kind == NODE_INDEX)
        *out = *node->access;
    else if (node->kind == NODE_OUTER && is_index(node->type))
        *out = (Access){.offset = mixed_of(node->value)};
    else
        return false;
    return true;
}

static bool lift_linear_op(Lifter *lifter, const Op *op) {
    Access sum = {0}, lhs, rhs;
    if (op_is(op, LINALG_INDEX)) {
        sum.strides[op_int(op, "dim", 0)] = mixed_int(1);
    } else if ((!op_is(op, ARITH_ADDI) && !op_is(op, ARITH_SUBI) && !op_is(op, ARITH_MULI)) ||
               !as_linear(lifter, op->operands.items[0], &lhs) ||
               !as_linear(lifter, op->operands.items[1], &rhs) ||
               (op_is(op, ARITH_MULI) && loops_of(&rhs))) {
        return false;
    } else if (op_is(op, ARITH_MULI)) {
        add_scaled(&lifter->b, &sum, &lhs, rhs.offset);
    } else {
        sum = lhs;
        add_scaled(&lifter->b, &sum, &rhs, mixed_int(op_is(op, ARITH_ADDI) ? 1 : -1));
    }
    define(lifter, result_of(op), (Node){NODE_INDEX, .access = &sum});
    return true;
}

static size_t add_index_op(Lifter *lifter, OpCode code, size_t lhs, size_t rhs) {
    return add_op(lifter->kernel, code, index_type(lifter->b.context), lhs, rhs);
}

static bool lift_load(Lifter *lifter, const Op *load) {
    Value *buffer = operand(load, LOAD_MEMREF);
    if (!is_addressable(type_of(buffer)) || is_defined_within(buffer, lifter->nest.op))
        return false;
    const Layout *layout = layout_of(lifter, buffer);
    Access access = {.base = base_of(buffer), .offset = layout->offset}, linear;
    Node node = {NODE_LOAD, .access = &access};
    Values indices = operands(load, LOAD_INDICES);
    for (size_t dim = 0; dim < indices.count; dim++) {
        if (as_linear(lifter, indices.items[dim], &linear)) {
            add_scaled(&lifter->b, &access, &linear, layout->strides[dim]);
            continue;
        }
        size_t stride = node_of(lifter, mixed_value(&lifter->b, layout->strides[dim]));
        size_t term = add_index_op(lifter, ARITH_MULI, node_of(lifter, indices.items[dim]), stride);
        node.operands[0] =
            node.operand_count ? add_index_op(lifter, ARITH_ADDI, node.operands[0], term) : term;
        node.operand_count = 1;
    }
    for (size_t i = 0; i < lifter->nest.outputs.count; i++)
        if (may_overlap(buffer, lifter->nest.outputs.items[i]))
            return false;
    define(lifter, result_of(load), node);
    return true;
}

static bool lift_op(Lifter *lifter, const Op *op) {
    if (op_is(op, MEMREF_LOAD))
        return lift_load(lifter, op);
    if (lift_linear_op(lifter, op))
        return true;
    bool is_check = op_is(op, RT_CHECK);
    if (!is_check && (effects_of(op) & ~(unsigned)EFFECT_TRAP || op->results.count != 1 ||
                      op->region_count || op->segments || op->operands.count > MAX_NODE_OPERANDS))
        return false;
    Node node = {NODE_OP, .operand_count = op->operands.count, .code = op->code,
                 .attributes = op->attributes, .location = op->location};
    for (size_t i = 0; i < op->operands.count; i++)
        node.operands[i] = node_of(lifter, op->operands.items[i]);
    lifter->kernel->has_checks |= is_check;
    if (is_check)
        add_node(lifter->kernel, node);
    else
        define(lifter, result_of(op), node);
    return true;
}

/* A loop is parallel if it moves through the outputs, whatever the op calls it. */
static bool find_reductions(Lifter *lifter) {
    const Structured *nest = &lifter->nest;
    LoopSet unit = 0, parallel = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        unit |= mixed_is(lifter->kernel->extents[loop], 1) ? only_loop(loop) : 0;
    for (size_t i = 0; i < nest->outputs.count; i++) {
        LoopSet used = loops_used_by(output_map(nest, i)) & ~unit;
        if (used != (loops_spanned_by(output_map(nest, i)) & ~unit) || (i && used != parallel))
            return false;
        parallel = used;
    }
    lifter->kernel->reductions = all_loops(nest->loop_count) & ~parallel & ~unit;
    lifter->kernel->may_reorder &= !(lifter->kernel->reductions & ~nest->reductions);
    return nest->outputs.count > 0;
}

static bool lift_arguments(Lifter *lifter, Access *accesses) {
    const Structured *nest = &lifter->nest;
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        Value *given = nest_operand(nest, i), *element = argument(nest->body, i);
        if (!is_array(type_of(given)))
            define(lifter, element, (Node){NODE_OUTER, .value = given});
        else if (!lift_access(lifter, i, &accesses[i]))
            return false;
        else if (i >= nest->inputs.count && lifter->kernel->reductions)
            define(lifter, element, (Node){.kind = NODE_PARTIAL});
        else
            define(lifter, element, (Node){NODE_LOAD, .access = &accesses[i]});
    }
    return true;
}

/* The total is kept in the wide type, and rounded as it is stored. */
static size_t lift_widened_sum(Lifter *lifter, const Sum *sum, const Type *narrow, Access *access) {
    Kernel *kernel = lifter->kernel;
    const Type *wide = type_of(sum->partial);
    size_t partial = node_of(lifter, sum->partial), next = node_of(lifter, result_of(sum->add));
    kernel->nodes.items[partial] = (Node){NODE_PARTIAL, .type = wide};
    size_t initial = add_node(kernel, (Node){NODE_LOAD, narrow, .access = access});
    initial = add_op(kernel, ARITH_EXTF, wide, initial, NO_NODE);
    size_t total =
        add_node(kernel, (Node){NODE_TOTAL, wide, 3, {partial, initial, next}, .access = access});
    return add_op(kernel, ARITH_TRUNCF, narrow, total, NO_NODE);
}

static void lift_output(Lifter *lifter, size_t output, Access *access, bool is_strict) {
    Kernel *kernel = lifter->kernel;
    const Block *body = lifter->nest.body;
    Value *old = argument(body, lifter->nest.inputs.count + output);
    const Type *type = type_of(old);
    size_t value = node_of(lifter, body->last->operands.items[output]);
    Sum sum;
    if (kernel->reductions && !is_strict && as_sum(&lifter->nest, output, &sum) && sum.is_widened) {
        value = lift_widened_sum(lifter, &sum, type, access);
    } else if (kernel->reductions) {
        size_t initial = add_node(kernel, (Node){NODE_LOAD, type, .access = access});
        value = add_node(
            kernel,
            (Node){NODE_TOTAL, type, 3, {node_of(lifter, old), initial, value}, .access = access});
    }
    add_node(kernel, (Node){NODE_STORE, type, 1, {value}, .access = access});
}

bool lift_kernel(const PassOptions *options, Symbols *symbols, Map *layouts, Op *generic,
                 Kernel *out) {
    Context *context = context_of(generic);
    Lifter lifter = {builder_before(generic), layouts, .kernel = out,
                     .nodes.arena = context->scratch};
    const Structured *nest = &lifter.nest;
    if (!as_structured(generic, &lifter.nest) || nest->loop_count >= MAX_KERNEL_LOOPS)
        return false;
    *out =
        (Kernel){context, symbols, generic, nest->loop_count, .may_reorder = !options->strict_fp};
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        out->extents[loop] = find_extent(&lifter, loop);
    Access *accesses = NEW_ARRAY(context->scratch, Access, nest_operand_count(nest));
    if (!find_reductions(&lifter) || !lift_arguments(&lifter, accesses))
        return false;
    for (const Op *op = nest->body->first; op != nest->body->last; op = op->next)
        if (out->nodes.count > LARGEST_BODY || !lift_op(&lifter, op))
            return false;
    for (size_t i = 0; i < nest->outputs.count; i++)
        lift_output(&lifter, i, &accesses[nest->inputs.count + i], options->strict_fp);
    normalize_loops(out);
    return is_self_consistent(out);
}
