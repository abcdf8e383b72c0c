/* Views whose types or lists were once allowed to say less, or more, than they must today. */
#include "dialects/arith/arith.h"
#include "dialects/core/verify/checks.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/tensor.h"
#include "dialects/upgrade/forms.h"

/* What does not pass is left for the verifier to report. */
static bool passes(Status (*check)(const Op *op), const Op *op) {
    if (check(op) == STATUS_OK)
        return true;
    clear_error(context_of(op));
    return false;
}

/* Gives the op's result `type`, and its users a cast to the type that they knew. */
static void retype(Op *op, const Type *type) {
    Builder b = builder_after(op);
    Op *cast =
        BUILD(&b, MEMREF_CAST, .operands = op->results, .result_types = types_of(op->results));
    replace_uses_except(result_of(op), result_of(cast), cast);
    set_type(result_of(op), type);
}

static const Type *inferred_type(const Op *op) {
    if (op_is(op, MEMREF_TRANSPOSE))
        return transposed_type(source_type(op), op_attr(op, "permutation")->map);
    if (op_is(op, MEMREF_SUBVIEW)) {
        Slice slice = slice_of(op);
        return subview_type(source_type(op), &slice, dropped_dims(op));
    }
    Reassociation groups = reassociation_of(op);
    return op_is(op, MEMREF_COLLAPSE_SHAPE)
               ? collapsed_type(source_type(op), &groups)
               : expanded_type(source_type(op), &groups, result_type(op)->shape);
}

static bool have_same_strides(const Type *a, const Type *b) {
    Strides of_a, of_b;
    if (!strides_of(a, &of_a) || !strides_of(b, &of_b))
        return true;
    for (size_t d = 0; d < rank_of(a); d++)
        if (size_of_dim(a, d) != 1 && of_a.items[d] != of_b.items[d])
            return false;
    return of_a.offset == of_b.offset;
}

/* A view's type could leave an offset or a stride dynamic although it follows from the operands.
 * A reshape's layout could be an affine map. */
Status state_exact_layout(Op *op, UNUSED const char *detail) {
    if (!passes(verify_row, op) || !is_memref(source_type(op)) ||
        !passes(op->info->def->verify, op))
        return STATUS_OK;
    const Type *given = result_type(op), *exact = inferred_type(op);
    bool is_reshape = op_is(op, MEMREF_COLLAPSE_SHAPE) || op_is(op, MEMREF_EXPAND_SHAPE);
    if (!have_same_strides(given, exact) || (is_reshape && attr_is(given->layout, ATTR_AFFINE_MAP)))
        retype(op, exact);
    return STATUS_OK;
}

static void append_entry(Op *op, const char *statics, size_t group, Mixed entry) {
    Context *context = context_of(op);
    MixedList list = op_mixed(op, statics, group);
    list.items[list.count++] = entry;
    set_attr(op, statics, i64_array_attr(context, static_part(context, &list)));
    set_operands(op, group, dynamic_part(context, &list));
}

static bool has_short_lists(const Op *op, size_t first_group, size_t rank) {
    static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
    size_t count = op_ints(op, names[0]).count;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Ints list = op_ints(op, names[i]);
        if (list.count != count || count_dynamic(list) != operands(op, first_group + i).count)
            return false;
    }
    return count > 0 && count < rank;
}

/* Until LLVM 14 a slice could leave out its last dimensions, which it then took whole. */
Status complete_slice(Op *op, const char *detail) {
    size_t group = op->info->parts[PART_OPERAND].count - 3;
    Value *whole = operand(op, group - 1);
    while (whole && has_short_lists(op, group, rank_of(whole->type)) && passes(verify_row, op)) {
        Builder b = builder_before(op);
        size_t dim = op_ints(op, "static_sizes").count;
        Mixed size = mixed_int(size_of_dim(whole->type, dim));
        if (size.constant == DYNAMIC)
            size.value = result_of(BUILD(&b, is_tensor(whole->type) ? TENSOR_DIM : MEMREF_DIM,
                                         .operands = VALUES(whole, arith_index(&b, (int64_t)dim))));
        append_entry(op, "static_offsets", group, mixed_int(0));
        append_entry(op, "static_sizes", group + 1, size);
        append_entry(op, "static_strides", group + 2, mixed_int(1));
    }
    return op_is(op, MEMREF_SUBVIEW) ? state_exact_layout(op, detail) : STATUS_OK;
}

/* Makes dynamic what is dynamic in `stated`, and says whether that changed anything. */
static bool forget_dynamic(int64_t *known, Ints stated) {
    bool has_changed = false;
    for (size_t i = 0; i < stated.count; i++)
        if (stated.items[i] == DYNAMIC && known[i] != DYNAMIC) {
            known[i] = DYNAMIC;
            has_changed = true;
        }
    return has_changed;
}

/* The type of a memref.reinterpret_cast could be static where its operands are not. */
Status relax_reinterpreted_type(Op *op, UNUSED const char *detail) {
    if (!passes(verify_row, op))
        return STATUS_OK;
    const Type *given = result_type(op);
    Ints offsets = op_ints(op, "static_offsets"), sizes = op_ints(op, "static_sizes"),
         strides = op_ints(op, "static_strides");
    Strides layout;
    if (offsets.count != 1 || sizes.count != rank_of(given) || strides.count != sizes.count ||
        !strides_of(given, &layout))
        return STATUS_OK;
    int64_t *shape = COPY_ARRAY(context_of(op)->scratch, int64_t, given->shape.items, sizes.count);
    bool says_more = forget_dynamic(&layout.offset, offsets);
    says_more |= forget_dynamic(shape, sizes);
    says_more |= forget_dynamic(layout.items, strides);
    if (says_more)
        retype(op, strided_type(given, (Ints){shape, sizes.count}, &layout));
    return STATUS_OK;
}
