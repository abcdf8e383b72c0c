/* Reads a file's header, and the tables that its ops refer to. */
#include "dialects/core/bytecode/decoder.h"

/* A file may stand for this much text, and this much more for each of its bytes. */
enum { BASE_BUDGET = 16 << 20, BUDGET_PER_BYTE = 256 };

static void read_header(Decoder *d) {
    read_bytes(d, strlen("ML\xefR"));
    d->version = read_unsigned(d);
    if (d->version > NEWEST_VERSION)
        refuse(d, STATUS_UNSUPPORTED,
               "this is version %" PRIu64 " of MLIR bytecode, and kiln reads 0 to %d; write it "
               "with `mlir-opt --emit-bytecode --emit-bytecode-version=%d`",
               d->version, NEWEST_VERSION, NEWEST_VERSION);
    while (read_byte(d)) /* the name of the program that wrote it */
        continue;
}

static void find_sections(Decoder *d, Text sections[SECTION_COUNT]) {
    while (d->in.length && !d->status) {
        uint8_t id;
        Text section = read_section(d, &id);
        if (id >= SECTION_COUNT || sections[id].data)
            malformed(d, "a section's number, %d, is unknown or is used twice", id);
        else
            sections[id] = section;
    }
    for (int id = 0; id < SECTION_COUNT; id++) {
        if (!sections[id].data && id <= SECTION_OPS)
            malformed(d, "section %d is missing", id);
        sections[id].data = sections[id].data ? sections[id].data : d->in.data;
    }
}

/* The lengths come first, from the last string's to the first's. Each counts a NUL. */
static void read_strings(Decoder *d) {
    size_t count = d->strings.count = read_count(d);
    Text *strings = d->strings.items = NEW_ARRAY(d->scratch, Text, count);
    for (size_t i = count; i-- > 0;)
        strings[i].length = read_unsigned(d);
    for (size_t i = 0; i < count; i++) {
        strings[i] = read_bytes(d, strings[i].length);
        strings[i].length -= strings[i].length > 0;
    }
    expect_no_more(d, "the strings");
}

static const Encoding *find_encoding(const Decoder *d, Text dialect) {
    const Upgrader *upgrader = d->parser->upgrader;
    for (const Encoding *const *it = upgrader ? upgrader->encodings : NULL; it && *it; it++)
        if (text_is(dialect, (*it)->dialect))
            return *it;
    return text_is(dialect, "builtin") ? &builtin_encoding : NULL;
}

/* NULL on a failure. */
static StoredDialect *read_dialect(Decoder *d) {
    uint64_t index = read_unsigned(d);
    return has_item(d, index, d->dialects.count, "dialect") ? &d->dialects.items[index] : NULL;
}

static void read_dialects_and_op_names(Decoder *d) {
    for (size_t count = read_count(d); count--;) {
        bool has_version = false;
        uint8_t id;
        Text name = string_at(d, d->version >= WITH_DIALECT_VERSIONS ? read_flagged(d, &has_version)
                                                                     : read_unsigned(d));
        if (has_version)
            read_section(d, &id);
        PUSH(d->scratch, &d->dialects, (StoredDialect){name, find_encoding(d, name), false});
    }
    if (d->version >= WITH_OPTIONAL_LOCATIONS)
        read_count(d); /* of the names in all */
    while (d->in.length && !d->status) {
        StoredDialect *dialect = read_dialect(d);
        for (size_t count = read_count(d); count--;) {
            bool was_known = true;
            Text name = string_at(d, d->version >= WITH_PROPERTIES ? read_flagged(d, &was_known)
                                                                   : read_unsigned(d));
            dialect->has_ops = true;
            PUSH(d->scratch, &d->ops, (StoredOp){dialect, name, .has_dictionary = !was_known});
        }
    }
}

/* Takes the next `length` bytes of another section than the one that is being read. */
static Text take_from(Decoder *d, Text *section, uint64_t length) {
    if (length > section->length)
        malformed(d, "an entry of %" PRIu64 " bytes ends past its section", length);
    Text taken = {section->data, d->status ? 0 : length};
    *section = (Text){section->data + taken.length, section->length - taken.length};
    return taken;
}

static void find_entries(Decoder *d, StoredEntries *entries, Text *section) {
    entries->items = NEW_ARRAY(d->scratch, StoredEntry, entries->count);
    for (size_t i = 0; i < entries->count && !d->status;) {
        const StoredDialect *dialect = read_dialect(d);
        for (size_t count = read_count(d); count-- && has_item(d, i, entries->count, "entry");) {
            bool is_encoded;
            Text bytes = take_from(d, section, read_flagged(d, &is_encoded));
            entries->items[i++] = (StoredEntry){bytes, dialect, .is_text = !is_encoded};
        }
    }
}

/* What the host has bound stays. */
static void read_resource_blob(Decoder *d, Text key, Text stored) {
    Text rest = d->in;
    d->in = stored;
    uint32_t alignment = read_alignment(d);
    uint64_t length = read_unsigned(d);
    skip_padding(d, alignment);
    Text bytes = read_bytes(d, length);
    const char *name = intern(d->context, key);
    if (!d->status && !map_get(&d->context->resources, name))
        add_resource(d->context, name, bytes, alignment);
    d->in = rest;
}

/* `dialect` is NULL for resources that belong to a tool. */
static void read_resource_group(Decoder *d, const StoredDialect *dialect, Text *section) {
    enum { KIND_BLOB };
    for (size_t count = read_count(d); count--;) {
        Text key = read_string(d), stored = take_from(d, section, read_unsigned(d));
        bool is_blob = read_byte(d) == KIND_BLOB;
        if (dialect)
            PUSH(d->scratch, &d->resource_keys, key);
        if (dialect && dialect->encoding == &builtin_encoding && is_blob && stored.length)
            read_resource_blob(d, key, stored);
    }
}

static void read_resources(Decoder *d, Text section) {
    for (size_t count = d->in.length ? read_count(d) : 0; count--;) {
        read_string(d);
        read_resource_group(d, NULL, &section);
    }
    while (d->in.length && !d->status)
        read_resource_group(d, read_dialect(d), &section);
}

static void read_tables(Decoder *d, Text sections[SECTION_COUNT]) {
    d->in = sections[SECTION_STRINGS];
    read_strings(d);
    d->in = sections[SECTION_DIALECTS];
    read_dialects_and_op_names(d);
    d->in = sections[SECTION_ENTRY_SIZES];
    d->attributes.count = read_count(d);
    d->types.count = read_count(d);
    find_entries(d, &d->attributes, &sections[SECTION_ENTRIES]);
    find_entries(d, &d->types, &sections[SECTION_ENTRIES]);
    expect_no_more(d, "the sizes of the types");
    d->in = sections[SECTION_PROPERTIES];
    for (size_t count = d->in.length ? read_count(d) : 0; count--;)
        PUSH(d->scratch, &d->properties, read_blob(d));
    d->in = sections[SECTION_RESOURCE_SIZES];
    read_resources(d, sections[SECTION_RESOURCES]);
}

static void upgrade_module(Decoder *d, Op *root) {
    Map done = {.arena = d->scratch};
    for (size_t i = 0; i < d->dialects.count; i++) {
        const Encoding *encoding = d->dialects.items[i].encoding;
        if (!d->dialects.items[i].has_ops || !encoding || map_get(&done, encoding))
            continue;
        map_put(&done, encoding, encoding);
        if (encoding->upgrade_module)
            encoding->upgrade_module(root);
    }
}

Status read_bytecode(Parser *parser, Block *block) {
    Context *context = parser->context;
    Decoder d = {.context = context,
                 .scratch = parser->scratch,
                 .parser = parser,
                 .in = context->source,
                 .budget = BASE_BUDGET + BUDGET_PER_BYTE * context->source.length,
                 .ignored =
                     attr_get(&(Attr){context, ATTR_OPAQUE, .text = text_of("kiln.ignored")})};
    Text sections[SECTION_COUNT] = {0};
    read_header(&d);
    find_sections(&d, sections);
    read_tables(&d, sections);
    d.in = sections[SECTION_OPS];
    read_ops(&d, block);
    if (!d.status)
        upgrade_module(&d, owner_of(block));
    return d.status;
}
