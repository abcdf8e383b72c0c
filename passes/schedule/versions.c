#include "passes/schedule/versions.h"

#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"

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
