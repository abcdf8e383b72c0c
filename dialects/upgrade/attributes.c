/* Attributes whose kind has changed: strings that became enums, lists that became dense arrays. */
#include "dialects/core/rules.h"
#include "dialects/upgrade/forms.h"

static const Attr *as_enum(const EnumDef *def, const Attr *attr) {
    uint32_t value;
    return def && attr->kind == ATTR_STRING && enum_value(def, attr->text, &value)
               ? enum_attr(attr->context, def, value)
               : attr;
}

/* A reassociation's group was once a map whose results are the dimensions in it. */
static const Attr *as_group(const Attr *attr) {
    Context *context = attr->context;
    AttrList dims = {0};
    for (size_t i = 0; i < attr->map.count; i++) {
        if (attr->map.results[i]->kind != AFFINE_DIM)
            return attr;
        PUSH(context->scratch, &dims, i64_attr(context, attr->map.results[i]->value));
    }
    return attr->kind == ATTR_AFFINE_MAP ? array_attr(context, ATTRS_OF(dims)) : attr;
}

static const Attr *upgrade_items(const OpInfo *info, const Attr *list) {
    Context *context = info->context;
    const char *mnemonic = arena_printf(context->scratch, "%s.iterator_type", info->dialect->name);
    const EnumDef *iterators = find_enum_by_mnemonic(context->registry, text_of(mnemonic));
    AttrList items = {0};
    for (size_t i = 0; i < list->items.count; i++)
        PUSH(context->scratch, &items, as_group(as_enum(iterators, list->items.items[i])));
    return array_attr(context, ATTRS_OF(items));
}

/* In a list of sizes, -1 was what marked a dynamic one. */
static const Attr *as_dense_array(const Part *part, const Type *element, const Attr *list) {
    IntList values = {0};
    for (size_t i = 0; i < list->items.count; i++) {
        if (list->items.items[i]->kind != ATTR_INTEGER)
            return list;
        int64_t value = (int64_t)attr_int(list->items.items[i]);
        PUSH(list->context->scratch, &values,
             value == -1 && strcmp(part->name, "static_sizes") == 0 ? DYNAMIC : value);
    }
    return dense_array_attr(element, INTS_OF(values));
}

static const Attr *converted(const OpInfo *info, const Part *part, const Attr *attr) {
    const Type *fixed = fixed_type_of(info->context, part);
    if (attr->kind == ATTR_ARRAY)
        return fixed ? as_dense_array(part, fixed, attr) : upgrade_items(info, attr);
    return as_enum(part->enum_def, attr);
}

const Attr *upgrade_attr(const OpInfo *info, const Part *part, const Attr *attr) {
    if (attr->kind != ATTR_ARRAY && attr->kind != ATTR_STRING)
        return attr;
    bool lists_strings = attr->items.count && attr->items.items[0]->kind == ATTR_STRING;
    if (part_admits_attr(part, attr) && !lists_strings)
        return attr;
    const Attr *today = converted(info, part, attr);
    return part_admits_attr(part, today) ? today : attr;
}

Status rename_attribute(Op *op, const char *detail) {
    const char *today = strchr(detail, '=') + 1;
    const Attr *attr = NULL;
    Text older = {detail, (size_t)(today - 1 - detail)};
    for (size_t i = 0; i < op->attributes.count && !attr && !op_attr(op, today); i++)
        if (text_is(older, op->attributes.items[i].name)) {
            attr = op->attributes.items[i].value;
            set_attr(op, op->attributes.items[i].name, NULL);
            set_attr(op, today, upgrade_attr(op->info, find_part(op->info, text_of(today)), attr));
        }
    return STATUS_OK;
}
