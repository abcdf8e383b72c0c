#include "dialects/core/ir/symbols.h"
#include "dialects/memref/shared.h"

Value *memref_dim(Builder *b, Value *buffer, size_t dim) {
    return mixed_value(b, mixed_size(b, buffer, dim));
}

Value *memref_load(Builder *b, Value *buffer, Values indices) {
    return BUILD_VALUE(b, MEMREF_LOAD, .groups = GROUPS(VALUES(buffer), indices));
}

void memref_store(Builder *b, Value *item, Value *buffer, Values indices) {
    BUILD(b, MEMREF_STORE, .groups = GROUPS(VALUES(item), VALUES(buffer), indices));
}

Value *memref_alloc(Builder *b, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, MEMREF_ALLOC, .groups = GROUPS(dynamic_sizes, NO_VALUES),
                       .result_types = TYPES(type));
}

Value *memref_alloc_of(Builder *b, const MixedList *sizes, const Type *element) {
    return memref_alloc(b, memref_type(static_part(b->context, sizes), element),
                        dynamic_part(b->context, sizes));
}

Value *memref_alloca(Builder *b, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, MEMREF_ALLOCA, .groups = GROUPS(dynamic_sizes, NO_VALUES),
                       .result_types = TYPES(type));
}

void memref_copy(Builder *b, Value *source, Value *target) {
    BUILD(b, MEMREF_COPY, .operands = VALUES(source, target));
}

Value *memref_cast(Builder *b, Value *buffer, const Type *type) {
    return cast_array(b, buffer, type);
}

Op *memref_constant(const Builder *b, Symbols *symbols, const char *stem, const Type *type,
                    const Attr *contents) {
    Context *context = b->context;
    Op *top = b->before ? b->before : owner_of(b->block);
    while (!has_trait(parent_of(top), OP_SYMBOL_TABLE))
        top = parent_of(top);
    Builder outside = {context, top->block, top, b->location};
    Text name = unused_symbol_name(symbols, parent_of(top), text_of(stem));
    Op *global =
        BUILD(&outside, MEMREF_GLOBAL,
              .attributes = NAMED({"sym_name", string_attr(context, name)},
                                  {"sym_visibility", string_attr(context, text_of("private"))},
                                  {"type", type_attr(type)}, {"constant", unit_attr(context)},
                                  {"initial_value", contents}));
    add_symbol(symbols, global);
    return global;
}

Value *memref_get_global(Builder *b, const Op *global) {
    return BUILD_VALUE(b, MEMREF_GET_GLOBAL, .result_types = TYPES(op_attr(global, "type")->type),
                       .attributes = NAMED({"name", symbol_attr(b->context, symbol_name(global))}));
}

Value *memref_subview(Builder *b, Value *buffer, const Slice *slice, DimSet dropped) {
    const Type *type = subview_type(type_of(buffer), slice, dropped);
    return build_value(b, MEMREF_SUBVIEW, slice_state(b->context, VALUES(buffer), slice, type));
}

Value *memref_reinterpret_cast(Builder *b, Value *buffer, const Slice *layout) {
    Strides strides = {.offset = layout->offsets.items[0].constant};
    for (size_t d = 0; d < layout->strides.count; d++)
        strides.items[d] = layout->strides.items[d].constant;
    const Type *type =
        strided_type(type_of(buffer), static_part(b->context, &layout->sizes), &strides);
    return build_value(b, MEMREF_REINTERPRET_CAST,
                       slice_state(b->context, VALUES(buffer), layout, type));
}

Value *memref_expand_shape(Builder *b, Value *buffer, const Reassociation *groups,
                           const MixedList *sizes) {
    const Type *type = expanded_type(type_of(buffer), groups, static_part(b->context, sizes));
    return build_reassociation(b, MEMREF_EXPAND_SHAPE, buffer, groups, sizes, type);
}

Value *memref_collapse_shape(Builder *b, Value *buffer, const Reassociation *groups) {
    return build_reassociation(b, MEMREF_COLLAPSE_SHAPE, buffer, groups, NULL,
                               collapsed_type(type_of(buffer), groups));
}

Types metadata_types(const Type *memref) {
    Context *context = memref->context;
    TypeList types = {0};
    PUSH(context->scratch, &types, strided_type(memref, (Ints){0}, &(Strides){0}));
    for (size_t i = 0; i <= 2 * rank_of(memref); i++)
        PUSH(context->scratch, &types, index_type(context));
    return TYPES_OF(types);
}

static Mixed known_or(int64_t known, Value *value) {
    return (Mixed){known == DYNAMIC ? value : NULL, known};
}

Metadata memref_metadata(Builder *b, Value *buffer) {
    const Type *type = type_of(buffer);
    size_t rank = rank_of(type);
    Strides known;
    strides_of(type, &known);
    Value *const *parts = BUILD(b, MEMREF_EXTRACT_STRIDED_METADATA, .operands = VALUES(buffer),
                                .result_types = metadata_types(type))
                              ->results.items;
    Metadata metadata = {.base = parts[0]};
    Slice *layout = &metadata.layout;
    layout->offsets = (MixedList){1, {known_or(known.offset, parts[1])}};
    layout->sizes.count = layout->strides.count = rank;
    for (size_t d = 0; d < rank; d++) {
        layout->sizes.items[d] = known_or(size_of_dim(type, d), parts[2 + d]);
        layout->strides.items[d] = known_or(known.items[d], parts[2 + rank + d]);
    }
    return metadata;
}
