/* Works out what a global holds at first, where that is plain data. */
#include "dialects/llvm/llvm.h"

/* A global whose value and its pieces take more than this in all is left to LLVM. */
enum { MOST_BUILT_BYTES = 256 << 20 };

typedef struct Evaluation {
    Map bytes; /* of each value so far that is data */
    size_t room;
} Evaluation;

/* Zeroed; NULL if there is no room. */
static char *new_value(Evaluation *e, const Type *type) {
    size_t size = storage_size(type);
    if (size > e->room)
        return NULL;
    e->room -= size;
    return NEW_ARRAY(e->bytes.arena, char, size + 1);
}

/* A value as the elements of a tensor; NULL if they would not lie as its type says. */
static const Attr *elements_of(const Attr *value, const Type *type) {
    const Type *bytes = tensor_type(INTS((int64_t)storage_size(type)), int_type(type->context, 8));
    if (value->kind == ATTR_STRING)
        return dense_attr(bytes, value->text);
    if (value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT)
        return splat_attr(tensor_type((Ints){0}, type), scalar_as(value, type));
    if (value->kind == ATTR_ARRAY)
        return NULL;
    const Type *element = value->type->element;
    if (element_count(value->type) * (int64_t)storage_size(element) != element_count(bytes))
        return NULL;
    Attr key = *value;
    key.type = tensor_type(value->type->shape, element);
    return attr_get(&key);
}

const Type *tensor_for(const Type *type) {
    int64_t sizes[MAX_RANK];
    size_t rank = 0;
    const Type *element = type;
    for (; is_aggregate(element) && element->element && rank < MAX_RANK; element = element->element)
        sizes[rank++] = element->shape.items[0];
    if (is_integer(element) || is_float(element))
        return tensor_type((Ints){sizes, rank}, element);
    return tensor_type(INTS((int64_t)storage_size(type)), int_type(type->context, 8));
}

static size_t member_offset(const Type *aggregate, size_t index) {
    if (aggregate->element)
        return index * storage_size(aggregate->element);
    size_t offset = 0;
    for (size_t i = 0; i <= index; i++) {
        size_t alignment = aggregate->is_packed ? 1 : natural_alignment(member_at(aggregate, i));
        offset = (offset + alignment - 1) / alignment * alignment;
        offset += i < index ? storage_size(member_at(aggregate, i)) : 0;
    }
    return offset;
}

static bool write_value(char *to, const Attr *value, const Type *type) {
    if (value->kind == ATTR_ARRAY) {
        for (size_t i = 0; i < value->items.count; i++)
            if (!write_value(to + member_offset(type, i), value->items.items[i],
                             member_at(type, i)))
                return false;
        return true;
    }
    const Attr *elements = elements_of(value, type);
    if (!attr_is(elements, ATTR_DENSE) || (is_vector(type) && is_bool(type->element)))
        return false;
    Text pattern = elements->data;
    for (size_t at = 0; pattern.length && at < storage_size(type); at += pattern.length)
        memcpy(to + at, pattern.data, pattern.length);
    return true;
}

static bool gives_zeros(const Op *op) {
    return op->code == LLVM_ZERO || op->code == LLVM_UNDEF || op->code == LLVM_POISON;
}

/* NULL if it is not data. */
static char *bytes_of_constant(Evaluation *e, const Attr *value, const Type *type) {
    char *bytes = new_value(e, type);
    return bytes && write_value(bytes, value, type) ? bytes : NULL;
}

/* The bytes of the op's result, given those of the values before it; NULL if it is not data. */
static char *evaluate(Evaluation *e, const Op *op) {
    const Type *type = type_of(result_of(op));
    if (gives_zeros(op))
        return new_value(e, type);
    if (op->code == LLVM_CONSTANT)
        return bytes_of_constant(e, op_attr(op, "value"), type);
    if (op->code != LLVM_INSERTVALUE)
        return NULL;
    char *before = map_get(&e->bytes, operand(op, 0));
    const char *member = map_get(&e->bytes, operand(op, 1));
    if (!before || !member)
        return NULL;
    char *whole = has_one_use(operand(op, 0)) ? before : new_value(e, type);
    if (!whole)
        return NULL;
    if (whole != before)
        memcpy(whole, before, storage_size(type));
    Ints path = op_ints(op, "position");
    char *at = whole;
    for (size_t i = 0; i < path.count; type = member_at(type, (size_t)path.items[i++]))
        at += member_offset(type, (size_t)path.items[i]);
    memcpy(at, member, storage_size(type));
    return whole;
}

static const char *built_bytes(const Op *global, const Type *type) {
    Evaluation e = {{.arena = type->context->scratch}, MOST_BUILT_BYTES};
    const Block *body = body_of(global, 0);
    if (!body)
        return bytes_of_constant(&e, op_attr(global, "value"), type);
    FOR_EACH_OP (op, body)
        if (op->results.count == 1)
            map_put(&e.bytes, result_of(op), evaluate(&e, op));
    return map_get(&e.bytes, operand(body->last, 0));
}

const Attr *initial_elements(const Op *global) {
    const Type *type = op_attr(global, "global_type")->type, *tensor = tensor_for(type);
    const Attr *value = op_attr(global, "value"), *stated = value ? elements_of(value, type) : NULL;
    if (stated || op_attr(global, "constant"))
        return stated;
    const Block *body = body_of(global, 0);
    const Op *maker = body ? operand(body->last, 0)->op : NULL;
    if (body ? gives_zeros(maker) : !value)
        return splat_attr(tensor, bits_attr(tensor->element, 0));
    const char *bytes = built_bytes(global, type);
    size_t size = storage_size(type);
    if (!bytes)
        return NULL;
    return dense_attr(tensor,
                      (Text){COPY_ARRAY(type->context->arena, char, bytes, size + 1), size});
}
