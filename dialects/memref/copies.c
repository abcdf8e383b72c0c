#include "dialects/memref/copies.h"

#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "dialects/scf/scf.h"

const Type *dense_memref(const Type *array) {
    return array->is_unranked ? unranked_type(TYPE_MEMREF, array->element)
                              : memref_type(array->shape, array->element);
}

bool is_temporary(const Op *op) { return op_is(op, MEMREF_ALLOC) && op_attr(op, TEMPORARY); }

Value *temporary_buffer(Builder *b, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, MEMREF_ALLOC, .groups = GROUPS(dynamic_sizes, NO_VALUES),
                       .result_types = TYPES(type),
                       .attributes = NAMED({"alignment", i64_attr(b->context, 64)},
                                           {TEMPORARY, unit_attr(b->context)}));
}

static Value *allocate(Builder *b, const Type *type, Values sizes, bool is_ours) {
    return is_ours ? temporary_buffer(b, type, sizes) : memref_alloc(b, type, sizes);
}

static const Type *with_memory_space(const Type *type, const Attr *memory_space) {
    Type key = *type;
    key.memory_space = memory_space;
    return type_get(&key);
}

Value *in_memory_space(Builder *b, Value *buffer, const Attr *memory_space) {
    return BUILD_VALUE(b, MEMREF_MEMORY_SPACE_CAST, .operands = VALUES(buffer),
                       .result_types = TYPES(with_memory_space(type_of(buffer), memory_space)));
}

static Value *allocate_unranked(Builder *b, Value *like, bool is_ours) {
    const Type *element = type_of(like)->element;
    Value *rank = BUILD_VALUE(b, MEMREF_RANK, .operands = VALUES(like)), *one = arith_index(b, 1);
    Value *shape = temporary_buffer(b, memref_type(INTS(DYNAMIC), type_of(rank)), VALUES(rank));
    Loop loop = scf_for_begin(b, arith_index(b, 0), rank, one, VALUES(one));
    Value *size = BUILD_VALUE(b, MEMREF_DIM, .operands = VALUES(like, loop.index));
    memref_store(b, size, shape, VALUES(loop.index));
    Values count = scf_for_end(b, loop, VALUES(arith_muli(b, loop.carried.items[0], size)));
    Value *flat = allocate(b, memref_type(INTS(DYNAMIC), element), count, is_ours);
    return BUILD_VALUE(b, MEMREF_RESHAPE, .operands = VALUES(flat, shape),
                       .result_types = TYPES(unranked_type(TYPE_MEMREF, element)));
}

static Value *copy_as(Builder *b, Value *buffer, const Type *type, bool is_ours) {
    Value *copy = type->is_unranked
                      ? allocate_unranked(b, buffer, is_ours)
                      : allocate(b, type, dynamic_sizes_for(b, buffer, type), is_ours);
    memref_copy(b, buffer, copy);
    return copy;
}

Value *copy_of(Builder *b, Value *buffer, bool is_ours) {
    return copy_as(b, buffer, with_layout(with_memory_space(type_of(buffer), NULL), NULL), is_ours);
}

static bool is_static_layout(const Attr *layout) {
    return attr_is(layout, ATTR_STRIDED) ? !count_dynamic(layout->ints) : !layout->map.symbol_count;
}

Value *buffer_as(Builder *b, Value *buffer, const Type *type, bool must_copy, bool is_ours) {
    const Type *plain = with_memory_space(type, NULL);
    if (must_copy || !is_relaxation(type_of(buffer), plain)) {
        if (is_ranked(type) && !is_ranked(type_of(buffer)))
            buffer = memref_cast(
                b, buffer,
                with_dynamic_layout(with_memory_space(type, type_of(buffer)->memory_space)));
        if (!plain->layout || is_relaxation(with_layout(plain, NULL), plain))
            buffer = copy_of(b, buffer, is_ours);
        else if (is_static_layout(plain->layout))
            buffer = copy_as(b, buffer, plain, is_ours);
        else
            return NULL;
    }
    return in_memory_space(b, memref_cast(b, buffer, plain), type->memory_space);
}
