/* Attributes that hold arrays of numbers. Their machine form is little-endian. */
#include "dialects/core/ir/attributes.h"

const Attr *dense_attr(const Type *type, Text data) {
    size_t size = storage_size(type->element);
    if (data.length > size && memcmp(data.data, data.data + size, data.length - size) == 0)
        data.length = size;
    return attr_get(
        &(Attr){.context = type->context, .kind = ATTR_DENSE, .type = type, .data = data});
}

static void write_element(char *to, const Attr *element, size_t size) {
    if (element->kind != ATTR_ARRAY) {
        memcpy(to, &element->bits, size);
        return;
    }
    write_element(to, element->items.items[0], size / 2);
    write_element(to + size / 2, element->items.items[1], size / 2);
}

static const Attr *read_element(const char *from, const Type *type) {
    size_t size = storage_size(type);
    if (is_complex(type))
        return array_attr(type->context, ATTRS(read_element(from, type->element),
                                               read_element(from + size / 2, type->element)));
    Uint128 bits = 0;
    memcpy(&bits, from, size);
    return bits_attr(type, bits);
}

const Attr *dense_attr_of(const Type *type, Attrs elements) {
    size_t size = storage_size(type->element);
    char *data = arena_allocate_raw(type->context->arena, elements.count * size);
    for (size_t i = 0; i < elements.count; i++)
        write_element(data + i * size, elements.items[i], size);
    return dense_attr(type, (Text){data, elements.count * size});
}

const Attr *splat_attr(const Type *type, const Attr *scalar) {
    return is_shaped(type) ? dense_attr_of(type, ATTRS(scalar)) : scalar;
}

bool is_splat(const Attr *attr) {
    return attr_is(attr, ATTR_DENSE) && attr->data.length == storage_size(attr->type->element);
}

const Attr *dense_element(const Attr *dense, size_t position) {
    const Type *element = dense->type->element;
    size_t offset = is_splat(dense) ? 0 : position * storage_size(element);
    assert(offset < dense->data.length);
    return read_element(dense->data.data + offset, element);
}

const Attr *scalar_or_splat(const Attr *attr) {
    if (attr_is(attr, ATTR_INTEGER) || attr_is(attr, ATTR_FLOAT))
        return attr;
    return is_splat(attr) ? dense_element(attr, 0) : NULL;
}

Ints attr_ints(const Attr *attr) {
    if (!attr || attr->kind == ATTR_DENSE_ARRAY)
        return attr ? attr->ints : (Ints){0};
    bool is_dense = attr->kind == ATTR_DENSE;
    size_t count = is_dense ? (size_t)element_count(attr->type) : attr->items.count;
    int64_t *ints = NEW_ARRAY(attr->context->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        ints[i] = (int64_t)attr_int(is_dense ? dense_element(attr, i) : attr->items.items[i]);
    return (Ints){ints, count};
}
