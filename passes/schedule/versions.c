#include "passes/schedule/versions.h"

#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/schedule/overlap.h"

/* NULL unless the type leaves that stride open. */
static const Type *with_unit_stride(const Type *type) {
    Strides layout;
    size_t rank = rank_of(type);
    if (!is_memref(type) || !rank || !strides_of(type, &layout) ||
        layout.items[rank - 1] != DYNAMIC)
        return NULL;
    layout.items[rank - 1] = 1;
    return strided_type(type, type->shape, &layout);
}

static void version(Op *generic) {
    Builder b = builder_before(generic);
    Value *all_unit = NULL;
    for (size_t i = 0; i < generic->operands.count; i++) {
        Value *buffer = generic->operands.items[i];
        if (!with_unit_stride(type_of(buffer)))
            continue;
        Mixed stride =
            memref_metadata(&b, buffer).layout.strides.items[rank_of(type_of(buffer)) - 1];
        Value *is_unit = arith_cmpi(&b, CMPI_EQ, mixed_value(&b, stride), arith_index(&b, 1));
        all_unit = all_unit ? arith_binary(&b, ARITH_ANDI, all_unit, is_unit) : is_unit;
    }
    if (!all_unit)
        return;
    Op *branch = scf_if_begin(&b, all_unit, NO_TYPES);
    Map mapping = {.arena = b.context->scratch};
    for (size_t i = 0; i < generic->operands.count; i++) {
        Value *buffer = generic->operands.items[i];
        const Type *type = with_unit_stride(type_of(buffer));
        if (type)
            map_put(&mapping, buffer, memref_cast(&b, buffer, type));
    }
    build_clone(&b, generic, &mapping);
    scf_else(&b, branch, NO_VALUES);
    op_insert(generic, b.block, b.before);
    set_attr(generic, LEFT_AS_LOOPS, unit_attr(b.context));
    scf_if_end(&b, branch, NO_VALUES);
}

void version_by_stride(Op *root) {
    OpList generics = collect_ops(root, LINALG_GENERIC);
    for (size_t i = 0; i < generics.count; i++)
        if (!generics.items[i]->results.count && !is_structured(parent_of(generics.items[i])))
            version(generics.items[i]);
}

static Value *both(Builder *b, Value *lhs, Value *rhs) {
    return lhs ? arith_binary(b, ARITH_ANDI, lhs, rhs) : rhs;
}

static Value *either(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_ORI, lhs, rhs);
}

/* Where an access lies, in bytes. */
typedef struct Footprint {
    LoopSet loops;
    Value *first, *low, *length, *element;
    Value *steps[MAX_KERNEL_LOOPS], *reaches[MAX_KERNEL_LOOPS]; /* neither is negative */
} Footprint;

static Footprint footprint_of(Builder *b, const Kernel *kernel, const Access *access) {
    Value *size = arith_index(b, (int64_t)storage_size(type_of(access->base)->element));
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *first =
        BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, .operands = VALUES(access->base));
    first = arith_addi(b, first, arith_muli(b, mixed_value(b, access->offset), size));
    Footprint out = {loops_of(access), first, first, .length = size, .element = size};
    FOR_EACH_LOOP (loop, out.loops) {
        Value *step = arith_muli(b, mixed_value(b, access->strides[loop]), size);
        Value *last = arith_subi(b, mixed_value(b, kernel->extents[loop]), one);
        out.steps[loop] = arith_binary(b, ARITH_MAXSI, step, arith_subi(b, zero, step));
        out.reaches[loop] = arith_muli(b, out.steps[loop], last);
        out.length = arith_addi(b, out.length, out.reaches[loop]);
        out.low =
            arith_addi(b, out.low, arith_muli(b, arith_binary(b, ARITH_MINSI, step, zero), last));
    }
    return out;
}

/* The length that is covered by the loops whose steps compare with `pitch` in that way. */
static Value *row_length(Builder *b, const Footprint *x, Value *pitch, IntPredicate is_within) {
    Value *length = x->element;
    FOR_EACH_LOOP (loop, x->loops)
        length = arith_addi(b, length,
                            arith_select(b, arith_cmpi(b, is_within, x->steps[loop], pitch),
                                         x->reaches[loop], arith_index(b, 0)));
    return length;
}

/* Whether their rows alternate, as those of two blocks of columns of one matrix do. */
static Value *interleave(Builder *b, const Footprint *x, const Footprint *y) {
    Value *pitch = arith_index(b, 1);
    FOR_EACH_LOOP (loop, x->loops)
        pitch = arith_binary(b, ARITH_MAXSI, pitch, x->steps[loop]);
    Value *shift = arith_subi(b, arith_binary(b, ARITH_REMUI, y->low, pitch),
                              arith_binary(b, ARITH_REMUI, x->low, pitch));
    shift = arith_binary(b, ARITH_MINUI, shift, arith_addi(b, shift, pitch));
    Value *end = arith_addi(b, shift, row_length(b, y, pitch, CMPI_NE));
    return both(b, arith_cmpi(b, CMPI_SLE, row_length(b, x, pitch, CMPI_NE), shift),
                arith_cmpi(b, CMPI_SLE, end, pitch));
}

/* Whether no two iterations meet: each loop steps over all that the shorter steps cover. */
static Value *never_repeats(Builder *b, const Footprint *x, const Kernel *kernel) {
    Value *holds = arith_bool(b, !(parallel_loops(kernel) & ~x->loops));
    FOR_EACH_LOOP (loop, x->loops) {
        Value *others = arith_subi(b, row_length(b, x, x->steps[loop], CMPI_SLE), x->reaches[loop]);
        Value *runs_once =
            arith_cmpi(b, CMPI_SLE, mixed_value(b, kernel->extents[loop]), arith_index(b, 1));
        holds =
            both(b, holds, either(b, arith_cmpi(b, CMPI_SLE, others, x->steps[loop]), runs_once));
    }
    return holds;
}

/* Whether an output's strides may be any at all. */
static bool has_free_strides(const Op *generic) {
    Values outputs = operands(generic, STRUCTURED_OUTPUTS);
    for (size_t i = 0; i < outputs.count; i++) {
        const Value *view = outputs.items[i];
        while (view->op && view->index == 0 && has_trait(view->op, OP_VIEW) &&
               !(op_is(view->op, MEMREF_REINTERPRET_CAST) && type_of(view)->layout))
            view = view->op->operands.items[0];
        if (type_of(view)->layout || type_of(view)->is_unranked)
            return true;
    }
    return false;
}

static Value *never_clash(Builder *b, const Kernel *kernel, const Node *store, const Footprint *x,
                          const Node *other) {
    Footprint y = footprint_of(b, kernel, other->access);
    Value *holds = either(b, arith_cmpi(b, CMPI_ULE, arith_addi(b, x->low, x->length), y.low),
                          arith_cmpi(b, CMPI_ULE, arith_addi(b, y.low, y.length), x->low));
    if (type_of(store->access->base)->layout || store->access->base == other->access->base)
        holds = either(b, holds, interleave(b, x, &y));
    if (kernel->reductions || writes_memory(other) || x->loops != y.loops ||
        type_of(store->access->base)->element != type_of(other->access->base)->element)
        return holds;
    Value *is_in_place = arith_cmpi(b, CMPI_EQ, x->first, y.first);
    FOR_EACH_LOOP (loop, x->loops)
        is_in_place = both(b, is_in_place,
                           arith_cmpi(b, CMPI_EQ, mixed_value(b, store->access->strides[loop]),
                                      mixed_value(b, other->access->strides[loop])));
    return either(b, holds, is_in_place);
}

Value *build_order_is_free(const Kernel *kernel) {
    if (!op_attr(kernel->op, MAY_OVERLAP))
        return NULL;
    Builder b = builder_before(kernel->op);
    Value *holds = NULL;
    FOR_EACH_NODE (store, kernel) {
        if (store->kind != NODE_STORE)
            continue;
        Footprint x = footprint_of(&b, kernel, store->access);
        if (has_free_strides(kernel->op))
            holds = both(&b, holds, never_repeats(&b, &x, kernel));
        FOR_EACH_NODE (other, kernel) {
            /* is_self_consistent has judged the loads from the same base. */
            if (other != store && other->kind != NODE_TOTAL && nodes_conflict(store, other) &&
                (other->access->base != store->access->base || writes_memory(other)))
                holds = both(&b, holds, never_clash(&b, kernel, store, &x, other));
        }
    }
    int64_t known;
    return holds && constant_i64(holds, &known) && known ? NULL : holds;
}
