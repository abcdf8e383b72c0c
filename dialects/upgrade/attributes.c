/* Attributes whose kind has changed: strings that became enums, lists that became dense arrays,
 * dictionaries that became records. */
#include "dialects/core/ir/records.h"
#include "dialects/core/ops/rules.h"
#include "dialects/upgrade/forms.h"

/* Of "GT", or of #mhlo<"comparison_direction GT">. */
static Text keyword_in(const Attr *attr) {
    const char *space = attr->kind == ATTR_OPAQUE ? strrchr(attr->text.data, ' ') : NULL;
    if (space && strstr(attr->text.data, "hlo<\""))
        return (Text){space + 1, strcspn(space + 1, "\"")};
    return attr->kind == ATTR_STRING ? attr->text : text_of("");
}

static const Attr *as_enum(const EnumDef *def, const Attr *attr) {
    uint32_t value;
    return def && enum_value(def, keyword_in(attr), &value) ? enum_attr(attr->context, def, value)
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

static const Attr *upgrade_items(const OpInfo *info, const Part *part, const Attr *list) {
    Context *context = info->context;
    const char *mnemonic =
        arena_printf(context->scratch, "%s.%s", info->dialect->name,
                     strcmp(part->name, "precision_config") ? "iterator_type" : "precision");
    const EnumDef *def = find_enum_by_mnemonic(context->registry, text_of(mnemonic));
    AttrList items = {0};
    for (size_t i = 0; i < list->items.count; i++)
        PUSH(context->scratch, &items, as_group(as_enum(def, list->items.items[i])));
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

/* StableHLO's lists were once dense elements, with one for each dimension at most. */
static const Attr *without_shape(const Type *element, const Attr *attr) {
    bool is_list = attr->kind == ATTR_DENSE && is_int_or_index(attr->type->element) &&
                   rank_of(attr->type) <= 1 && (uint64_t)element_count(attr->type) <= MAX_RANK;
    return is_list ? dense_array_attr(element, attr_ints(attr)) : attr;
}

/* NULL unless each entry of the dictionary is one of the record's integers or lists of them. */
static const Attr *as_record(const RecordDef *def, const Attr *dictionary) {
    Context *context = dictionary->context;
    const Type *i64 = int_type(context, 64);
    const Attr *values[MAX_FIELDS];
    size_t used = 0;
    for (size_t i = 0; i < field_count(def); i++) {
        const Attr *zero = zero_field(context, def, i), *given = NULL;
        for (size_t j = 0; j < dictionary->entries.count; j++)
            if (strcmp(dictionary->entries.items[j].name, def->fields[i].name) == 0)
                given = dictionary->entries.items[j].value;
        used += given != NULL;
        values[i] = given ? without_shape(i64, given) : zero;
        FieldKind kind = def->fields[i].kind;
        if (kind > FIELD_INTEGERS ||
            !attr_is(values[i], kind == FIELD_INTEGER ? ATTR_INTEGER : ATTR_DENSE_ARRAY) ||
            values[i]->type != i64)
            return NULL;
    }
    return used == dictionary->entries.count
               ? record_attr(context, def, (Attrs){values, field_count(def)})
               : NULL;
}

static const Attr *converted(const OpInfo *info, const Part *part, const Attr *attr) {
    const Type *fixed = fixed_type_of(info->context, part);
    if (attr->kind == ATTR_ARRAY)
        return fixed ? as_dense_array(part, fixed, attr) : upgrade_items(info, part, attr);
    if (attr->kind == ATTR_DENSE && fixed && info->dialect->records)
        return without_shape(fixed, attr);
    for (const RecordDef *const *def = info->dialect->records; def && *def; def++) {
        const Attr *record = attr->kind == ATTR_DICTIONARY ? as_record(*def, attr) : NULL;
        if (record && part_admits_attr(part, record))
            return record;
    }
    return as_enum(part->enum_def, attr);
}

const Attr *upgrade_attr(const OpInfo *info, const Part *part, const Attr *attr) {
    bool lists_strings =
        attr->kind == ATTR_ARRAY && attr->items.count && attr->items.items[0]->kind == ATTR_STRING;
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
