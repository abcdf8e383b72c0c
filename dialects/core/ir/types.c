#include "dialects/core/ir/attributes.h"

bool ints_equal(Ints a, Ints b) {
    return a.count == b.count &&
           (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

bool types_equal(Types a, Types b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i] != b.items[i])
            return false;
    return a.count == b.count;
}

static uint64_t hash_type(const Type *type) {
    const uintptr_t words[] = {
        type->kind | type->signedness << 8 | type->float_kind << 16 | type->is_unranked << 24,
        type->width,
        (uintptr_t)type->element,
        (uintptr_t)type->layout,
        (uintptr_t)type->memory_space ^ (uintptr_t)type->encoding ^ (uintptr_t)type->spelling,
    };
    uint64_t hash = hash_bytes(0, words, sizeof words);
    hash = hash_bytes(hash, type->shape.items, type->shape.count * sizeof(int64_t));
    hash = hash_bytes(hash, type->inputs.items, type->inputs.count * sizeof(Type *));
    return hash_bytes(hash, type->results.items, type->results.count * sizeof(Type *));
}

static bool same_type(const void *item, const void *key) {
    const Type *a = item, *b = key;
    return a->kind == b->kind && a->width == b->width && a->signedness == b->signedness &&
           a->float_kind == b->float_kind && a->is_unranked == b->is_unranked &&
           a->element == b->element && a->layout == b->layout &&
           a->memory_space == b->memory_space && a->encoding == b->encoding &&
           a->spelling == b->spelling && ints_equal(a->shape, b->shape) &&
           types_equal(a->inputs, b->inputs) && types_equal(a->results, b->results);
}

/* An identity map and memory space 0 are the defaults, spelt out. */
static Type normalized(Type type) {
    if (attr_is(type.layout, ATTR_AFFINE_MAP) && affine_is_identity(type.layout->map) &&
        type.layout->map.count == type.shape.count)
        type.layout = NULL;
    if (attr_is(type.memory_space, ATTR_INTEGER) && type.memory_space->bits == 0)
        type.memory_space = NULL;
    return type;
}

const Type *type_get(const Type *key) {
    Context *context = key->context;
    Type wanted = normalized(*key);
    uint64_t hash = hash_type(&wanted);
    Type *type = set_find(&context->types, hash, same_type, &wanted);
    if (type)
        return type;
    Arena *arena = context->arena;
    type = COPY_ARRAY(arena, Type, &wanted, 1);
    type->shape.items = COPY_ARRAY(arena, int64_t, key->shape.items, key->shape.count);
    type->inputs.items = COPY_ARRAY(arena, const Type *, key->inputs.items, key->inputs.count);
    type->results.items = COPY_ARRAY(arena, const Type *, key->results.items, key->results.count);
    set_add(&context->types, hash, type);
    return type;
}

#define TYPE(of_context, of_kind, ...)                                                             \
    type_get(&(Type){.context = (of_context), .kind = (of_kind), __VA_ARGS__})

const Type *none_type(Context *context) { return TYPE(context, TYPE_NONE, .width = 0); }

const Type *index_type(Context *context) { return TYPE(context, TYPE_INDEX, .width = 64); }

const Type *int_type_with_sign(Context *context, uint32_t width, Signedness signedness) {
    return TYPE(context, TYPE_INTEGER, .width = width, .signedness = signedness);
}

const Type *int_type(Context *context, uint32_t width) {
    return int_type_with_sign(context, width, SIGNLESS);
}

const Type *bool_type(Context *context) { return int_type(context, 1); }

const Type *float_type(Context *context, FloatKind kind) {
    return TYPE(context, TYPE_FLOAT, .width = element_info(kind)->bits, .float_kind = kind);
}

const Type *complex_type(const Type *element) {
    return TYPE(element->context, TYPE_COMPLEX, .element = element);
}

const Type *vector_type(Ints shape, const Type *element) {
    return TYPE(element->context, TYPE_VECTOR, .element = element, .shape = shape);
}

const Type *tensor_type(Ints shape, const Type *element) {
    return TYPE(element->context, TYPE_TENSOR, .element = element, .shape = shape);
}

const Type *memref_type(Ints shape, const Type *element) {
    return TYPE(element->context, TYPE_MEMREF, .element = element, .shape = shape);
}

const Type *unranked_type(TypeKind kind, const Type *element) {
    return TYPE(element->context, kind, .element = element, .is_unranked = true);
}

const Type *function_type(Context *context, Types inputs, Types results) {
    return TYPE(context, TYPE_FUNCTION, .inputs = inputs, .results = results);
}

const Type *pointer_type(Context *context, Text spelling) {
    return TYPE(context, TYPE_POINTER, .width = 64, .spelling = intern(context, spelling));
}

const Type *opaque_type(Context *context, Text spelling) {
    return TYPE(context, TYPE_OPAQUE, .spelling = intern(context, spelling));
}

const Type *with_element(const Type *type, const Type *element) {
    if (!is_shaped(type))
        return element;
    Type key = *type;
    key.element = element;
    return type_get(&key);
}

const Type *with_shape(const Type *type, Ints shape) {
    Type key = *type;
    key.shape = shape;
    key.is_unranked = false;
    return type_get(&key);
}

const Type *with_layout(const Type *type, const Attr *layout) {
    Type key = *type;
    key.layout = layout;
    return type_get(&key);
}
