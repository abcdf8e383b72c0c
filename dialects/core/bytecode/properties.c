/* Reads an op's properties, which are stored without their names. */
#include "dialects/core/bytecode/decoder.h"

#include <stdlib.h>

typedef enum PropertyKind {
    STORED_ATTR,
    STORED_OPTIONAL,
    STORED_SEGMENTS,
    STORED_FLAG,
    STORED_INTEGER,
    STORED_LIST,
} PropertyKind;

typedef struct Property {
    const char *name; /* interned; empty if it is dropped */
    PropertyKind storage;
    uint32_t width;
} Property;

typedef struct Properties {
    Property *items;
    size_t count, capacity;
} Properties;

#define RESULT_SEGMENT_SIZES "resultSegmentSizes"

static bool lists_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const PropertyList *find_layout(const PropertyList *layouts, const char *name) {
    for (; layouts && layouts->ops; layouts++)
        if (lists_word(layouts->ops, name))
            return layouts;
    return NULL;
}

static void add_property(Decoder *d, Properties *all, Text name, PropertyKind storage,
                         uint32_t width) {
    if (text_is(name, SEGMENT_SIZES) || text_is(name, RESULT_SEGMENT_SIZES))
        storage = STORED_SEGMENTS;
    PUSH(d->scratch, all, (Property){intern(d->context, name), storage, width});
}

static Properties *listed_properties(Decoder *d, const char *list) {
    Properties *all = NEW(d->scratch, Properties);
    for (const char *at = list; *at; at += strspn(at, " ")) {
        Text name = {at, strcspn(at, "?: ")};
        const char *suffix = at + name.length;
        PropertyKind storage = *suffix == '?'     ? STORED_OPTIONAL
                               : *suffix != ':'   ? STORED_ATTR
                               : suffix[1] == 'f' ? STORED_FLAG
                               : suffix[1] == 'l' ? STORED_LIST
                                                  : STORED_INTEGER;
        add_property(d, all, name, storage,
                     storage == STORED_INTEGER ? (uint32_t)strtoul(suffix + 2, NULL, 10) : 0);
        at += strcspn(at, " ");
    }
    return all;
}

static int compare_properties(const void *a, const void *b) {
    return strcmp(((const Property *)a)->name, ((const Property *)b)->name);
}

static Properties *properties_of_row(Decoder *d, const OpInfo *info, bool are_all_stored) {
    Properties *all = NEW(d->scratch, Properties);
    const Parts *parts = &info->parts[PART_ATTRIBUTE];
    for (const Part *part = parts->items; part != parts->items + parts->count; part++)
        add_property(d, all, text_of(part->name),
                     are_all_stored || part->arity == ARITY_ONE ? STORED_ATTR : STORED_OPTIONAL, 0);
    if (info->has_segments)
        add_property(d, all, text_of(SEGMENT_SIZES), STORED_SEGMENTS, 0);
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, compare_properties);
    return all;
}

static void find_layouts(Decoder *d, StoredOp *op) {
    const Encoding *encoding = op->dialect->encoding;
    const char *name = op->full_name + op->dialect->name.length + 1;
    const PropertyList *layout = encoding ? find_layout(encoding->layouts, name) : NULL;
    for (; layout && layout->is_older; layout = find_layout(layout + 1, name))
        PUSH(d->scratch, &op->layouts, listed_properties(d, layout->properties));
    PUSH(d->scratch, &op->layouts,
         layout && layout->properties
             ? listed_properties(d, layout->properties)
             : properties_of_row(d, op->info, encoding && encoding->todays_op));
}

static const Properties *choose_layout(Decoder *d, const StoredOp *op) {
    Text start = d->in;
    size_t count = 0, chosen = 0;
    for (; op->layouts.count > 1 && d->in.length && !d->status; count++)
        read_unsigned(d);
    d->in = start;
    while (chosen + 1 < op->layouts.count && op->layouts.items[chosen]->count != count)
        chosen++;
    return op->layouts.items[chosen];
}

/* Either the first sizes in order, or each size that is not 0 with its index in the low bits. */
static const Attr *read_segments(Decoder *d, size_t group_count) {
    enum { MAX_INDEX_BITS = 8 };
    int64_t *sizes = NEW_ARRAY(d->scratch, int64_t, group_count);
    bool is_sparse;
    size_t count = checked_count(d, read_flagged(d, &is_sparse));
    uint64_t bits = count && is_sparse ? read_unsigned(d) : 0;
    for (size_t i = 0; i < count && has_item(d, bits, MAX_INDEX_BITS + 1, "index bit"); i++) {
        uint64_t stored = read_unsigned(d), group = is_sparse ? stored & ((1u << bits) - 1) : i;
        if (has_item(d, group, group_count, "segment"))
            sizes[group] = (int32_t)(stored >> bits);
    }
    return dense_array_attr(int_type(d->context, 32), (Ints){sizes, group_count});
}

/* A row keeps two groups of results as one. */
static size_t group_count(const OpInfo *info, const char *sizes) {
    return strcmp(sizes, SEGMENT_SIZES) == 0 ? info->parts[PART_OPERAND].count : 2;
}

/* NULL if it is absent. */
static const Attr *read_property(Decoder *d, const OpInfo *info, Property property) {
    Context *context = d->context;
    uint64_t value;
    switch (property.storage) {
    case STORED_OPTIONAL:
        return read_optional_attr(d);
    case STORED_FLAG:
        return read_byte(d) ? unit_attr(context) : NULL;
    case STORED_INTEGER:
        value = read_unsigned(d);
        return value ? int_attr(int_type(context, property.width), value) : NULL;
    case STORED_LIST:
        return read_byte(d)
                   ? array_attr(context, ATTRS(i64_attr(context, (int64_t)read_unsigned(d))))
                   : NULL;
    case STORED_SEGMENTS:
        if (d->version < WITH_SPARSE_SEGMENTS)
            return read_attr(d);
        return read_segments(d, group_count(info, property.name));
    default:
        return read_attr(d);
    }
}

/* The newest version moves the segment sizes to the end. */
static void read_by_layout(Decoder *d, StoredOp *op, NamedAttrList *attributes) {
    if (!op->layouts.count)
        find_layouts(d, op);
    const Properties *layout = choose_layout(d, op);
    for (int is_end = 0; is_end < 2; is_end++)
        for (size_t i = 0; i < layout->count; i++) {
            Property property = layout->items[i];
            if (is_end !=
                (property.storage == STORED_SEGMENTS && d->version >= WITH_SPARSE_SEGMENTS))
                continue;
            if (!d->in.length)
                return refuse(d, STATUS_UNSUPPORTED,
                              "'%s' has fewer properties than in the MLIR that kiln reads; try "
                              "the module as text",
                              op->full_name);
            const Attr *value = read_property(d, op->info, property);
            if (value && value != d->ignored && *property.name)
                PUSH(d->scratch, attributes, (NamedAttr){property.name, value});
        }
    if (d->in.length)
        refuse(d, STATUS_UNSUPPORTED,
               "'%s' has more properties than in the MLIR that kiln reads; try the module as text",
               op->full_name);
}

void read_properties(Decoder *d, StoredOp *op, Text stored, NamedAttrList *attributes,
                     const Attr **others) {
    Text rest = d->in;
    d->in = stored;
    const Encoding *encoding = op->dialect->encoding;
    if (op->has_dictionary && !op->info->code) {
        *others = read_attr(d);
    } else if (op->has_dictionary) {
        const Attr *dictionary = read_attr_of_kind(d, ATTR_DICTIONARY, "a dictionary");
        for (size_t i = 0; dictionary && i < dictionary->entries.count; i++)
            PUSH(d->scratch, attributes, dictionary->entries.items[i]);
    } else if (op->info->code || !(op->name->spellings.count && encoding)) {
        read_by_layout(d, op, attributes); /* The others are there only to be refused. */
    }
    d->in = rest;
}
