#include "dialects/core/ir/records.h"

#include "dialects/core/ops/op_def.h"

size_t field_count(const RecordDef *def) {
    size_t count = 0;
    while (count < MAX_FIELDS && def->fields[count].name)
        count++;
    return count;
}

const Attr *zero_field(Context *context, const RecordDef *def, size_t index) {
    if (!def->omits_zeros)
        return NULL;
    switch (def->fields[index].kind) {
    case FIELD_INTEGER:
        return i64_attr(context, 0);
    case FIELD_INTEGERS:
        return i64_array_attr(context, (Ints){0});
    case FIELD_FLOAT:
        return float_attr(float_type(context, FLOAT_F64), 0);
    default:
        return NULL;
    }
}

const Attr *record_attr(Context *context, const RecordDef *def, Attrs values) {
    assert(values.count == field_count(def));
    return attr_get(&(Attr){.context = context,
                            .kind = ATTR_RECORD,
                            .text = text_of(def->mnemonic),
                            .items = values,
                            .record_def = def});
}

static void read_field(FieldKind kind, const Attr *value, void *member) {
    switch (kind) {
    case FIELD_INTEGER:
        *(int64_t *)member = (int64_t)attr_int(value);
        break;
    case FIELD_INTEGERS:
        *(Ints *)member = value->ints;
        break;
    case FIELD_BOOL:
        *(bool *)member = value->bits != 0;
        break;
    case FIELD_FLOAT:
        *(double *)member = attr_float(value);
        break;
    case FIELD_TYPE:
        *(const Type **)member = value->type ? value->type : float_type(value->context, FLOAT_F32);
        break;
    case FIELD_ATTR:
        *(const Attr **)member = value;
        break;
    }
}

void read_record(const Attr *record, void *out) {
    for (size_t i = 0; record && i < record->items.count; i++) {
        const Field *field = &record->record_def->fields[i];
        read_field(field->kind, record->items.items[i], (char *)out + field->offset);
    }
}

const RecordDef *find_record(Registry registry, Text mnemonic) {
    for (size_t i = 0; i < registry.count; i++)
        for (const RecordDef *const *def = registry.dialects[i]->records; def && *def; def++)
            if (text_is(mnemonic, (*def)->mnemonic))
                return *def;
    return NULL;
}
