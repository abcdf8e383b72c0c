#include "passes/schedule/versions.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/linalg/linalg.h"
#include "passes/analysis/footprints.h"
#include "passes/schedule/overlap.h"

static Footprint footprint_in(Builder *b, const Kernel *kernel, const Access *access) {
    Footprint x = footprint_at(b, access->base, access->offset);
    FOR_EACH_LOOP (loop, loops_of(access))
        extend_footprint(b, &x, kernel->extents[loop], access->strides[loop]);
    return x;
}

/* Whether an output's strides may be any at all. */
static bool has_free_strides(const Op *generic) {
    Values outputs = operands(generic, STRUCTURED_OUTPUTS);
    for (size_t i = 0; i < outputs.count; i++) {
        const Value *view = outputs.items[i];
        while (view->op && view->index == 0 && has_trait(view->op, OP_VIEW) &&
               !(view_kind(view->op) == VIEW_STRIDED && type_of(view)->layout))
            view = view->op->operands.items[0];
        if (type_of(view)->layout || type_of(view)->is_unranked)
            return true;
    }
    return false;
}

static Value *never_clash(Builder *b, const Kernel *kernel, const Node *store, const Footprint *x,
                          const Node *other) {
    Footprint y = footprint_in(b, kernel, other->access);
    Value *holds = build_disjoint(b, x, &y);
    if (type_of(store->access->base)->layout || store->access->base == other->access->base)
        holds = any_of(b, holds, build_interleaved(b, x, &y));
    LoopSet loops = loops_of(store->access);
    if (kernel->reductions || kernel->ordered || writes_memory(other) ||
        loops != loops_of(other->access) ||
        type_of(store->access->base)->element != type_of(other->access->base)->element)
        return holds;
    Value *is_in_place = arith_cmpi(b, CMPI_EQ, x->first, y.first);
    FOR_EACH_LOOP (loop, loops)
        is_in_place = all_of(b, is_in_place,
                             arith_cmpi(b, CMPI_EQ, mixed_value(b, store->access->strides[loop]),
                                        mixed_value(b, other->access->strides[loop])));
    return any_of(b, holds, is_in_place);
}

Value *build_order_is_free(const Kernel *kernel) {
    if (!op_attr(kernel->op, MAY_OVERLAP))
        return NULL;
    Builder b = builder_before(kernel->op);
    Value *holds = NULL;
    FOR_EACH_NODE (store, kernel) {
        if (store->kind != NODE_STORE)
            continue;
        Footprint x = footprint_in(&b, kernel, store->access);
        bool stands_still = parallel_loops(kernel) & ~loops_of(store->access);
        if (has_free_strides(kernel->op))
            holds = all_of(&b, holds,
                           stands_still ? arith_bool(&b, false) : build_never_repeats(&b, &x));
        FOR_EACH_NODE (other, kernel) {
            /* is_self_consistent has judged the loads from the same base. */
            if (other != store && other->kind != NODE_TOTAL && nodes_conflict(store, other) &&
                (other->access->base != store->access->base || writes_memory(other)))
                holds = all_of(&b, holds, never_clash(&b, kernel, store, &x, other));
        }
    }
    int64_t known;
    return holds && constant_i64(holds, &known) && known ? NULL : holds;
}
