#include "dialects/core/ir/attributes.h"

#include <stdlib.h>

static uint64_t hash_attr(const Attr *attr) {
    const uint64_t words[] = {attr->kind,
                              (uintptr_t)attr->type ^ (uintptr_t)attr->enum_def,
                              (uint64_t)attr->bits,
                              (uint64_t)(attr->bits >> 64),
                              (uintptr_t)attr->text.data,
                              attr->map.dim_count};
    uint64_t hash = hash_bytes(0, words, sizeof words);
    hash = hash_bytes(hash, attr->data.data, attr->data.length);
    hash = hash_bytes(hash, attr->ints.items, attr->ints.count * sizeof(int64_t));
    hash = hash_bytes(hash, attr->items.items, attr->items.count * sizeof(Attr *));
    hash = hash_bytes(hash, attr->entries.items, attr->entries.count * sizeof(NamedAttr));
    return hash_bytes(hash, attr->map.results, attr->map.count * sizeof(AffineExpr *));
}

static Text bytes_of(const void *items, size_t count, size_t size) {
    return (Text){items, count * size};
}

#define SAME_SPAN(a, b)                                                                            \
    text_equal(bytes_of((a).items, (a).count, sizeof *(a).items),                                  \
               bytes_of((b).items, (b).count, sizeof *(b).items))

static bool same_attr(const void *item, const void *key) {
    const Attr *a = item, *b = key;
    return a->kind == b->kind && a->type == b->type && a->bits == b->bits &&
           a->text.data == b->text.data && a->enum_def == b->enum_def &&
           text_equal(a->data, b->data) && ints_equal(a->ints, b->ints) &&
           SAME_SPAN(a->items, b->items) && SAME_SPAN(a->entries, b->entries) &&
           affine_maps_equal(a->map, b->map);
}

const Attr *attr_get(const Attr *key) {
    Context *context = key->context;
    Attr wanted = *key;
    if (key->text.data || key->kind == ATTR_STRING || key->kind == ATTR_SYMBOL)
        wanted.text.data = intern(context, key->text);
    uint64_t hash = hash_attr(&wanted);
    Attr *attr = set_find(&context->attributes, hash, same_attr, &wanted);
    if (attr)
        return attr;
    Arena *arena = context->arena;
    attr = COPY_ARRAY(arena, Attr, &wanted, 1);
    attr->ints.items = COPY_ARRAY(arena, int64_t, key->ints.items, key->ints.count);
    attr->items.items = COPY_ARRAY(arena, const Attr *, key->items.items, key->items.count);
    attr->entries.items = COPY_ARRAY(arena, NamedAttr, key->entries.items, key->entries.count);
    attr->map.results = COPY_ARRAY(arena, const AffineExpr *, key->map.results, key->map.count);
    set_add(&context->attributes, hash, attr);
    return attr;
}

#define ATTR(of_context, of_kind, ...)                                                             \
    attr_get(&(Attr){.context = (of_context), .kind = (of_kind), __VA_ARGS__})

const Attr *unit_attr(Context *context) { return ATTR(context, ATTR_UNIT, .bits = 0); }

const Attr *bits_attr(const Type *type, Uint128 bits) {
    return ATTR(type->context, is_float(type) ? ATTR_FLOAT : ATTR_INTEGER, .type = type,
                .bits = truncate_bits(bits, type->width));
}

const Attr *int_attr(const Type *type, Int128 value) { return bits_attr(type, (Uint128)value); }

const Attr *bool_attr(Context *context, bool value) { return int_attr(bool_type(context), value); }

const Attr *i64_attr(Context *context, int64_t value) {
    return int_attr(int_type(context, 64), value);
}

const Attr *index_attr(Context *context, int64_t value) {
    return int_attr(index_type(context), value);
}

const Attr *float_attr(const Type *type, double value) {
    return bits_attr(type, float_to_bits(type->float_kind, value));
}

const Attr *string_attr(Context *context, Text text) {
    return ATTR(context, ATTR_STRING, .text = text);
}

const Attr *symbol_attr(Context *context, Text name) {
    return ATTR(context, ATTR_SYMBOL, .text = name);
}

const Attr *type_attr(const Type *type) { return ATTR(type->context, ATTR_TYPE, .type = type); }

const Attr *array_attr(Context *context, Attrs items) {
    return ATTR(context, ATTR_ARRAY, .items = items);
}

const Attr *dictionary_attr(Context *context, NamedAttrs entries) {
    NamedAttr *sorted = COPY_ARRAY(context->scratch, NamedAttr, entries.items, entries.count);
    for (size_t i = 0; i < entries.count; i++)
        sorted[i].name = intern(context, text_of(sorted[i].name));
    sort_named(sorted, entries.count);
    return ATTR(context, ATTR_DICTIONARY, .entries = {sorted, entries.count});
}

const Attr *dense_array_attr(const Type *element, Ints values) {
    return ATTR(element->context, ATTR_DENSE_ARRAY, .type = element, .ints = values);
}

const Attr *i64_array_attr(Context *context, Ints values) {
    return dense_array_attr(int_type(context, 64), values);
}

const Attr *map_attr(Context *context, AffineMap map) {
    return ATTR(context, ATTR_AFFINE_MAP, .map = map);
}

const Attr *strided_attr(Context *context, int64_t offset, Ints strides) {
    int64_t *ints = NEW_ARRAY(context->scratch, int64_t, strides.count + 1);
    ints[0] = offset;
    for (size_t i = 0; i < strides.count; i++)
        ints[i + 1] = strides.items[i];
    return ATTR(context, ATTR_STRIDED, .ints = {ints, strides.count + 1});
}

const Attr *enum_attr(Context *context, const EnumDef *def, uint32_t value) {
    if (!def->mnemonic)
        return int_attr(int_type(context, def->width), value);
    return ATTR(context, ATTR_ENUM, .enum_def = def, .bits = value);
}

Int128 attr_int(const Attr *attr) {
    if (!attr->type || attr->type->signedness == UNSIGNED)
        return (Int128)attr->bits;
    return sign_extend(attr->bits, attr->type->width);
}

double attr_float(const Attr *attr) {
    return float_from_bits(attr->type->float_kind, (uint64_t)attr->bits);
}

const Attr *find_named(NamedAttrs entries, const char *name) {
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].name[0] == name[0] && strcmp(entries.items[i].name, name) == 0)
            return entries.items[i].value;
    return NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const NamedAttr *)a)->name, ((const NamedAttr *)b)->name);
}

void sort_named(NamedAttr *items, size_t count) {
    if (count > 1)
        qsort(items, count, sizeof *items, compare_names);
}

const char *enum_keyword(const EnumDef *def, uint32_t value) {
    const struct EnumCase *entry = def->cases;
    while (entry->keyword && entry->value != value)
        entry++;
    return entry->keyword;
}

bool enum_value(const EnumDef *def, Text keyword, uint32_t *out) {
    for (const struct EnumCase *entry = def->cases; entry->keyword; entry++)
        if (text_is(keyword, entry->keyword)) {
            *out = entry->value;
            return true;
        }
    return false;
}
