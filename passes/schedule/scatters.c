#include "passes/schedule/scatters.h"

#include "dialects/arith/arith.h"
#include "dialects/core/ir/effects.h"
#include "dialects/vector/vector.h"
#include "passes/analysis/footprints.h"
#include "passes/linalg/sums.h"
#include "passes/loops/fast_path.h"
#include "passes/schedule/overlap.h"

bool are_outputs_alike(const Structured *nest) {
    for (size_t i = 1; i < nest->outputs.count; i++)
        if ((loops_used_by(output_map(nest, i)) ^ loops_used_by(output_map(nest, 0))) &
            ~unit_loops(nest))
            return false;
    return true;
}

static bool can_be_tested(const Structured *nest, const Value *memref) {
    return is_ranked(type_of(memref)) && strides_of(type_of(memref), &(Strides){0}) &&
           !is_defined_within(memref, nest->op);
}

/* Whether nothing but the output's own next value depends on it, in the body or through memory.
 * That may hold only where the memrefs in each of `pairs` lie apart. */
static bool is_private(const Structured *nest, size_t output, ValueList *pairs) {
    Value *buffer = nest->outputs.items[output],
          *old = argument(nest->body, nest->inputs.count + output);
    Map depends = {.arena = context_of(nest->op)->scratch};
    map_put(&depends, old, old);
    for (const Op *op = nest->op; op; op = walk_next(nest->op, op)) {
        const Op *outermost = op == nest->op ? op : ancestor_in(op, nest->body);
        if (op != nest->op && effects_of(op) & ~(unsigned)(EFFECT_READ | EFFECT_TRAP))
            return false;
        for (size_t i = 0; i < op->operands.count; i++) {
            Value *used = op->operands.items[i];
            bool is_itself = op == nest->op ? i == nest->inputs.count + output
                                            : op == nest->body->last && i == output;
            if (is_itself)
                continue;
            if (is_memref(type_of(used)) && may_overlap(used, buffer)) {
                if (used == buffer || !can_be_tested(nest, used) || !can_be_tested(nest, buffer))
                    return false;
                push_values(depends.arena, pairs, VALUES(used, buffer));
            }
            if (map_get(&depends, used) && (!outermost->results.count || effects_of(outermost)))
                return false;
            for (size_t r = 0; map_get(&depends, used) && r < outermost->results.count; r++)
                map_put(&depends, outermost->results.items[r], old);
        }
    }
    return true;
}

/* All the outputs stay as unused inputs, since they may give the loops their extents. */
static void build_for_output(Builder *b, const Structured *nest, size_t output) {
    size_t count = nest_operand_count(nest);
    AffineMap *maps = NEW_ARRAY(b->context->scratch, AffineMap, count + 1);
    memcpy(maps, nest->maps, count * sizeof *maps);
    maps[count] = output_map(nest, output);
    Op *generic = linalg_generic_begin(
        b, &(Structured){NULL, nest->op->operands, values_slice(nest->outputs, output, 1), maps,
                         nest->loop_count, .reductions = nest->reductions});
    if (op_attr(nest->op, MAY_OVERLAP))
        set_attr(generic, MAY_OVERLAP, unit_attr(b->context));
    Value **elements =
        COPY_ARRAY(b->context->scratch, Value *, arguments_of(b->block).items, count);
    elements[nest->inputs.count + output] = argument(b->block, count);
    Map mapping = {.arena = b->context->scratch};
    Values yielded = build_block_copy(b, nest->body, (Values){elements, count}, &mapping);
    linalg_generic_end(b, generic, values_slice(yielded, output, 1));
}

void distribute(Op *generic) {
    Structured nest;
    if (generic->results.count || !as_structured(generic, &nest) || are_outputs_alike(&nest))
        return;
    ValueList pairs = {0};
    for (size_t i = 0; i < nest.outputs.count; i++)
        if (!is_private(&nest, i, &pairs))
            return;
    Builder b = builder_before(generic);
    Value *lie_apart = NULL;
    for (size_t i = 0; i < pairs.count; i += 2) {
        Footprint x = footprint_of(&b, pairs.items[i]), y = footprint_of(&b, pairs.items[i + 1]);
        lie_apart = all_of(&b, lie_apart, build_disjoint(&b, &x, &y));
    }
    Op *branch = fast_path_begin(&b, generic, lie_apart);
    for (size_t i = 0; i < nest.outputs.count; i++)
        build_for_output(&b, &nest, i);
    fast_path_end(&b, branch, generic, NO_VALUES);
}

/* Whether the updates of each element may come in any order. */
static bool commutes(const Structured *nest, bool is_strict) {
    for (size_t i = 0; i < nest->outputs.count; i++) {
        Value *old = argument(nest->body, nest->inputs.count + i),
              *next = nest->body->last->operands.items[i];
        CombiningKind kind;
        if (!next->op || !combining_kind_for(next->op->code, &kind) || !has_one_use(old) ||
            !has_one_use(next) ||
            (operand(next->op, BINARY_LHS) != old && operand(next->op, BINARY_RHS) != old) ||
            (is_strict && is_float(type_of(old))))
            return false;
    }
    return true;
}

/* Of the loops in one index, the longest may move if the order is free, and otherwise the last. */
static bool order_all_but_one(const Structured *nest, const AffineExpr *index, bool is_free,
                              LoopSet *ordered) {
    LoopSet used = 0;
    size_t kept = NO_LOOP;
    FOR_EACH_LOOP (loop, all_loops(nest->loop_count) & ~unit_loops(nest)) {
        if (!affine_uses(index, AFFINE_DIM, loop))
            continue;
        const AffineExpr *stride = affine_stride(index, loop);
        if (!stride || stride->kind != AFFINE_CONSTANT || !stride->value)
            return false;
        used |= only_loop(loop);
        if (!is_free || kept == NO_LOOP ||
            (uint64_t)static_loop_extent(nest, loop) >= (uint64_t)static_loop_extent(nest, kept))
            kept = loop;
    }
    used &= ~only_loop(kept);
    *ordered |= is_free || !used ? used : all_loops(last_loop(used) + 1);
    return true;
}

bool find_ordered_loops(const Structured *nest, bool is_strict, LoopSet *out) {
    bool is_free = commutes(nest, is_strict);
    int64_t updates = 1;
    *out = 0;
    for (size_t i = 0; i < nest->outputs.count; i++)
        for (size_t dim = 0; dim < output_map(nest, i).count; dim++)
            if (!order_all_but_one(nest, output_map(nest, i).results[dim], is_free, out))
                return false;
    FOR_EACH_LOOP (loop, *out) {
        updates = static_mul(updates, static_loop_extent(nest, loop));
    }
    for (size_t i = 0; *out && i < nest->outputs.count; i++) {
        Sum sum;
        if (!affine_maps_equal(output_map(nest, i), output_map(nest, 0)) ||
            (!is_strict && as_sum(nest, i, &sum) &&
             (sum.is_widened || (uint64_t)updates > LONGEST_PLAIN_SUM)))
            return false;
    }
    return true;
}

static bool allocates(const Op *op) { return has_trait(op, OP_ALLOCATES); }

void share_disjoint_updates(Op *root) {
    OpList loops = sequential_loops(root);
    for (size_t i = 0; i < loops.count; i++) {
        Op *loop = loops.items[i];
        /* A loop that allocates may copy a whole buffer, and so write more than its own elements.
         */
        if (!op_attr(loop, DISJOINT_UPDATES) || loop->results.count || holds_op(loop, allocates))
            continue;
        Builder b = builder_before(loop);
        Op *parallel =
            scf_parallel_begin(&b, (Space){operands(loop, FOR_LOWER), operands(loop, FOR_UPPER),
                                           operands(loop, FOR_STEP)});
        scf_parallel_end(&b, parallel);
        op_erase(body_of(loop, 0)->last);
        inline_block(body_of(loop, 0), indices_of(parallel), body_of(parallel, 0)->last);
        op_erase(loop);
    }
}
