/* Replaces each structured op on memrefs by the scf.for nest that defines it: the loops in order,
 * loads, the body, stores. Needs shapes and bounds to have been checked. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/passes.h"

static void build_point(Builder *b, const Structured *nest, Values point) {
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        Value *element = argument(nest->body, i), *source = nest_operand(nest, i);
        if (!is_used(element))
            continue;
        replace_uses(element,
                     is_memref(type_of(source))
                         ? memref_load(b, source, expand_affine_map(b, nest->maps[i], point))
                         : source);
    }
    Op *yield = nest->body->last;
    FOR_EACH_OP (op, nest->body) {
        if (op->code == LINALG_INDEX)
            op_replace(op, VALUES(point.items[op_int(op, "dim", 0)]));
        else if (op != yield)
            op_insert(op, b->block, b->before);
    }
    for (size_t i = 0; i < nest->outputs.count; i++)
        memref_store(b, yield->operands.items[i], nest->outputs.items[i],
                     expand_affine_map(b, output_map(nest, i), point));
}

static void lower_to_loops(const Structured *nest) {
    Builder b = builder_before(nest->op);
    Value *zero = arith_index(&b, 0), *one = arith_index(&b, 1);
    Value *extents[MAX_LOOPS], *point[MAX_LOOPS];
    Loop loops[MAX_LOOPS];
    uint32_t units = unit_loops(nest);
    size_t depth = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        extents[loop] = has_dim(units, loop) ? NULL : loop_extent(&b, nest, loop);
    for (size_t loop = 0; loop < nest->loop_count; loop++) {
        point[loop] = zero;
        if (extents[loop]) {
            loops[depth] = scf_for_begin(&b, zero, extents[loop], one, NO_VALUES);
            point[loop] = loops[depth++].index;
        }
    }
    build_point(&b, nest, (Values){point, nest->loop_count});
    while (depth)
        scf_for_end(&b, loops[--depth], NO_VALUES);
    op_erase(nest->op);
}

static bool takes_tensor(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_tensor(type_of(op->operands.items[i])))
            return true;
    return false;
}

static Status linalg_to_loops(UNUSED Pass *pass, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Structured nest;
        if (as_structured(ops.items[i], &nest) && !takes_tensor(nest.op))
            lower_to_loops(&nest);
    }
    return STATUS_OK;
}

const PassDef linalg_to_loops_pass = {
    .name = "linalg-to-loops",
    .summary = "Replaces linalg ops on memrefs by plain loop nests.",
    .on_function = linalg_to_loops,
};
