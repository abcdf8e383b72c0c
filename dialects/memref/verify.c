/* What the rows of the memref dialect cannot say. */
#include "dialects/core/ir/effects.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/memref/hooks.h"

static Status verify_alignment(const Op *op) {
    int64_t alignment = op_int(op, "alignment", 1);
    if (alignment <= 0 || (alignment & (alignment - 1)))
        return op_error(op, "needs an alignment that is a power of two, got %" PRId64, alignment);
    return STATUS_OK;
}

static Status verify_same_memory(const Op *op) {
    const Type *from = source_type(op), *to = result_type(op);
    if (from->memory_space != to->memory_space)
        return op_error(op, "must keep the memory space, got %s and %s", type_text(from),
                        type_text(to));
    return STATUS_OK;
}

static Status verify_result_layout(const Op *op, const Type *wanted) {
    const Type *given = result_type(op);
    TRY(verify_same_memory(op));
    TRY(verify_same_element(op, wanted, given));
    if (!ints_equal(given->shape, wanted->shape) || !has_layout_of(given, wanted))
        return op_error(op, "needs the result type %s, got %s", type_text(wanted),
                        type_text(given));
    return STATUS_OK;
}

static size_t layout_symbol_count(const Attr *layout) {
    if (attr_is(layout, ATTR_STRIDED))
        return count_dynamic(layout->ints);
    return layout ? layout->map.symbol_count : 0;
}

Status verify_alloc(const Op *op) {
    const Type *type = result_type(op);
    size_t wanted = layout_symbol_count(type->layout), given = operands(op, ALLOC_SYMBOLS).count;
    TRY(verify_dynamic_sizes(op, type, operands(op, ALLOC_SIZES)));
    if (given != wanted)
        return op_error(op, "needs %zu symbols for its layout, got %zu", wanted, given);
    if (op_is(op, MEMREF_ALLOCA) && !ancestor_with(op, OP_STACK_SCOPE | OP_FUNCTION))
        return op_error(op, "must be within a function");
    return verify_alignment(op);
}

Status verify_realloc(const Op *op) {
    const Type *from = source_type(op), *to = result_type(op);
    if (rank_of(from) != 1 || rank_of(to) != 1 || from->layout || to->layout)
        return op_error(op, "needs memrefs of rank 1 and identity layout, got %s and %s",
                        type_text(from), type_text(to));
    TRY(verify_same_element(op, from, to));
    TRY(verify_same_memory(op));
    TRY(verify_dynamic_sizes(op, to, operands(op, REALLOC_SIZE)));
    return verify_alignment(op);
}

static Status verify_yields_results(const Op *op, OpCode terminator) {
    const Op *last = body_of(op, 0) ? body_of(op, 0)->last : NULL;
    if (!last || !op_is(last, terminator))
        return op_error(op, "needs a body that ends in '%s'",
                        op_info(context_of(op), terminator)->name);
    if (!types_equal(types_of(last->operands), types_of(op->results)))
        return op_error(last, "must give (%s), got (%s)",
                        types_text(context_of(op), types_of(op->results)),
                        types_text(context_of(op), types_of(last->operands)));
    return STATUS_OK;
}

Status verify_alloca_scope(const Op *op) {
    TRY(verify_yields_results(op, MEMREF_ALLOCA_SCOPE_RETURN));
    if (body_of(op, 0)->arguments.count)
        return op_error(op, "needs a body with no arguments");
    return STATUS_OK;
}

Status verify_assume_alignment(const Op *op) { return verify_alignment(op); }

Status verify_distinct_objects(const Op *op) {
    if (!op->operands.count || !types_equal(types_of(op->operands), types_of(op->results)))
        return op_error(op, "needs one or more memrefs, and a result of the type of each");
    return STATUS_OK;
}

Status verify_memref_load(const Op *op) {
    TRY(verify_index_count(op, source_type(op), operands(op, LOAD_INDICES)));
    return verify_alignment(op);
}

Status verify_memref_store(const Op *op) {
    TRY(verify_index_count(op, type_of(operand(op, STORE_MEMREF)), operands(op, STORE_INDICES)));
    return verify_alignment(op);
}

Status verify_memref_prefetch(const Op *op) {
    if ((uint64_t)op_int(op, "localityHint", 0) > 3)
        return op_error(op, "needs a locality from 0 to 3");
    return verify_memref_load(op);
}

Status verify_atomic_rmw(const Op *op) {
    const Type *type = result_type(op);
    uint32_t kind = (uint32_t)op_int(op, "kind", ATOMIC_ASSIGN);
    if (kind != ATOMIC_ASSIGN && is_float(type) != atomic_takes_floats(kind))
        return op_error(op, "cannot apply '%s' to %s", enum_keyword(&atomic_kind_enum, kind),
                        type_text(type));
    if (!is_float(type) && !(is_integer(type) && type->signedness == SIGNLESS))
        return op_error(op, "needs a signless integer or a float, got %s", type_text(type));
    return verify_memref_store(op);
}

Status verify_generic_atomic_rmw(const Op *op) {
    const Type *type = result_type(op);
    if (!is_float(type) && !(is_integer(type) && type->signedness == SIGNLESS))
        return op_error(op, "needs a signless integer or a float, got %s", type_text(type));
    TRY(verify_yields_results(op, MEMREF_ATOMIC_YIELD));
    if (!types_equal(types_of(arguments_of(body_of(op, 0))), TYPES(type)))
        return op_error(op, "needs a body that takes one %s", type_text(type));
    FOR_EACH_OP (inner, body_of(op, 0)) {
        /* The body may run again, so what it does must not show. The checks of passes may trap. */
        if (!inner->made_by && (effects_of(inner) & ~(unsigned)EFFECT_TRAP))
            return op_error(inner, "has effects, which the body of an atomic update must not");
    }
    return verify_memref_load(op);
}

Status verify_memref_cast(const Op *op) {
    if (!memrefs_compatible(source_type(op), result_type(op)))
        return op_error(op, "cannot cast %s to %s", type_text(source_type(op)),
                        type_text(result_type(op)));
    return STATUS_OK;
}

Status verify_memory_space_cast(const Op *op) {
    Type moved = *source_type(op);
    moved.memory_space = result_type(op)->memory_space;
    if (type_get(&moved) != result_type(op))
        return op_error(op, "may change only the memory space, got %s and %s",
                        type_text(source_type(op)), type_text(result_type(op)));
    return STATUS_OK;
}

Status verify_memref_copy(const Op *op) {
    const Type *target = type_of(operand(op, COPY_TARGET));
    TRY(verify_same_element(op, source_type(op), target));
    return verify_same_shape(op, source_type(op), target);
}

Status verify_memref_global(const Op *op) {
    const Type *type = op_attr(op, "type")->type;
    const Attr *initial = op_attr(op, "initial_value");
    if (!is_memref(type) || !has_static_shape(type))
        return op_error(op, "needs a memref of static shape, got %s", type_text(type));
    if (initial && initial->kind != ATTR_UNIT &&
        (initial->type->element != type->element || !ints_equal(initial->type->shape, type->shape)))
        return op_error(op, "needs an initial value that matches %s, got %s", type_text(type),
                        type_text(initial->type));
    return verify_alignment(op);
}

Status verify_get_global(const Op *op, const Op *definition) {
    if (!op_is(definition, MEMREF_GLOBAL))
        return op_error(op, "needs a memref.global, but @%.*s is a '%s'",
                        TEXT_ARG(symbol_name(definition)), op_name(definition));
    const Type *wanted = op_attr(definition, "type")->type;
    if (wanted != result_type(op))
        return op_error(op, "needs the global's type %s, got %s", type_text(wanted),
                        type_text(result_type(op)));
    return STATUS_OK;
}

Status verify_metadata(const Op *op) {
    Types wanted = metadata_types(source_type(op));
    if (!types_equal(wanted, types_of(op->results)))
        return op_error(op, "needs the results %s", types_text(context_of(op), wanted));
    return STATUS_OK;
}

Status verify_memref_expansion(const Op *op) {
    TRY(verify_expansion(op));
    Reassociation groups = reassociation_of(op);
    return verify_result_layout(op,
                                expanded_type(source_type(op), &groups, result_type(op)->shape));
}

Status verify_memref_collapse(const Op *op) {
    TRY(verify_collapse(op));
    Reassociation groups = reassociation_of(op);
    if (!may_collapse(source_type(op), &groups))
        return op_error(op, "cannot collapse dimensions of %s that are not contiguous",
                        type_text(source_type(op)));
    return verify_result_layout(op, collapsed_type(source_type(op), &groups));
}

Status verify_subview(const Op *op) {
    TRY(verify_slice(op, source_type(op), result_type(op)));
    Slice slice = slice_of(op);
    return verify_result_layout(op, subview_type(source_type(op), &slice, dropped_dims(op)));
}

Status verify_memref_transpose(const Op *op) {
    AffineMap map = op_attr(op, "permutation")->map;
    if (map.symbol_count || map.count != rank_of(source_type(op)) || !affine_is_permutation(map))
        return op_error(op, "needs a permutation of %zu dimensions", rank_of(source_type(op)));
    return verify_result_layout(op, transposed_type(source_type(op), map));
}

static Status verify_stated(const Op *op, const char *what, Ints in_type, Ints stated) {
    for (size_t i = 0; i < stated.count; i++)
        if (in_type.items[i] != DYNAMIC && in_type.items[i] != stated.items[i])
            return op_error(op, "has %s other than %s has", what, type_text(result_type(op)));
    return STATUS_OK;
}

Status verify_reinterpret_cast(const Op *op) {
    const Type *type = result_type(op);
    Strides layout;
    strides_of(type, &layout);
    TRY(verify_same_element(op, source_type(op), type));
    TRY(verify_same_memory(op));
    TRY(verify_mixed(op, "static_offsets", SUBVIEW_OFFSETS, 1));
    TRY(verify_mixed(op, "static_sizes", SUBVIEW_SIZES, rank_of(type)));
    TRY(verify_mixed(op, "static_strides", SUBVIEW_STRIDES, rank_of(type)));
    TRY(verify_stated(op, "an offset", INTS(layout.offset), op_ints(op, "static_offsets")));
    TRY(verify_stated(op, "sizes", type->shape, op_ints(op, "static_sizes")));
    return verify_stated(op, "strides", (Ints){layout.items, rank_of(type)},
                         op_ints(op, "static_strides"));
}

Status verify_view(const Op *op) {
    const Type *bytes = source_type(op), *type = result_type(op);
    if (rank_of(bytes) != 1 || bytes->element != int_type(context_of(op), 8))
        return op_error(op, "needs a source of rank 1 and of i8, got %s", type_text(bytes));
    if (bytes->layout || type->layout)
        return op_error(op, "needs a source and a result of identity layout");
    TRY(verify_same_memory(op));
    return verify_dynamic_sizes(op, type, operands(op, VIEW_SIZES));
}
