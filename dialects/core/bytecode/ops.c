/* Reads ops, blocks and regions. The text parser's own code makes each op. */
#include "dialects/core/bytecode/decoder.h"

/* The parts that an op has. */
enum {
    HAS_ATTRIBUTES = 1 << 0,
    HAS_RESULTS = 1 << 1,
    HAS_OPERANDS = 1 << 2,
    HAS_SUCCESSORS = 1 << 3,
    HAS_REGIONS = 1 << 4,
    HAS_USE_ORDERS = 1 << 5,
    HAS_PROPERTIES = 1 << 6,
};

/* What the ops of one region can refer to. */
typedef struct RegionScope {
    /* A region's own values are numbered after those of the regions around it, as far out as the
     * nearest isolated op. One that is used before it is defined has a stand-in here. */
    ValueList *values;
    size_t next_value, end_value;
    BlockList blocks;
    size_t depth;
    bool is_skipped; /* it is in a transform script */
} RegionScope;

static void read_block(Decoder *d, RegionScope *scope, Block *block);

static void define_value(Decoder *d, RegionScope *scope, Value *value) {
    if (!has_item(d, scope->next_value, scope->end_value, "value"))
        return;
    Value **slot = &scope->values->items[scope->next_value++];
    if (*slot)
        replace_uses(*slot, value);
    *slot = value;
}

static Values read_operands(Decoder *d, const RegionScope *scope, Block *block) {
    size_t count = read_count(d);
    Value **operands = NEW_ARRAY(d->scratch, Value *, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t index = read_unsigned(d);
        if (!has_item(d, index, scope->values->count, "value"))
            break;
        Value **slot = &scope->values->items[index];
        if (!*slot)
            *slot =
                COPY_ARRAY(d->scratch, Value, &((Value){none_type(d->context), .block = block}), 1);
        operands[i] = *slot;
    }
    return (Values){operands, count};
}

static void read_successors(Decoder *d, const RegionScope *scope, OpState *state) {
    BlockList successors = {0};
    for (size_t count = read_count(d); count--;) {
        uint64_t index = read_unsigned(d);
        if (has_item(d, index, scope->blocks.count, "block"))
            PUSH(d->scratch, &successors, scope->blocks.items[index]);
    }
    state->successors = successors.items;
    state->successor_count = successors.count;
}

/* In a script, which is skipped, every type is `none`. */
static const Type *value_type(Decoder *d, bool is_skipped, uint64_t index) {
    return is_skipped ? none_type(d->context) : type_entry(d, index);
}

static Types read_result_types(Decoder *d, bool is_skipped) {
    size_t count = read_count(d);
    const Type **types = NEW_ARRAY(d->scratch, const Type *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = value_type(d, is_skipped, read_unsigned(d));
    return (Types){types, count};
}

/* The order of a value's uses has no bearing on what a program does. */
static void skip_use_orders(Decoder *d, size_t value_count) {
    for (size_t count = value_count > 1 ? read_count(d) : 1; count--;) {
        bool is_paired;
        if (value_count > 1)
            read_unsigned(d);
        for (size_t uses = checked_count(d, read_flagged(d, &is_paired)); uses--;)
            read_unsigned(d);
    }
}

static void read_region(Decoder *d, RegionScope scope, Region *region) {
    size_t block_count = read_count(d), first = scope.values->count;
    size_t value_count = block_count ? read_count(d) : 0;
    if (!spend(d, block_count * sizeof(Block) + value_count * sizeof(Value *)))
        return;
    scope.next_value = first;
    scope.end_value = first + value_count;
    while (scope.values->count < scope.end_value)
        PUSH(d->scratch, scope.values, NULL);
    while (scope.blocks.count < block_count)
        PUSH(d->scratch, &scope.blocks, add_block(region, NO_TYPES));
    for (size_t i = 0; i < block_count; i++)
        read_block(d, &scope, scope.blocks.items[i]);
    if (scope.next_value != scope.end_value)
        malformed(d, "a region defines %zu of its %zu values", scope.next_value - first,
                  value_count);
    scope.values->count = first;
}

static void read_regions(Decoder *d, const RegionScope *outer, Op *op, bool is_isolated,
                         bool is_skipped) {
    if (outer->depth == MAX_REGION_DEPTH)
        return refuse(d, STATUS_LIMIT,
                      "regions are nested more than %d deep, which is kiln's limit",
                      MAX_REGION_DEPTH);
    ValueList own_values = {0};
    RegionScope scope = {is_isolated ? &own_values : outer->values, .depth = outer->depth + 1,
                         .is_skipped = is_skipped};
    bool has_section = is_isolated && d->version >= WITH_REGION_SECTIONS;
    uint8_t id = SECTION_OPS;
    Text section = has_section ? read_section(d, &id) : d->in, rest = d->in;
    if (id != SECTION_OPS)
        malformed(d, "expected a section of ops, found section %d", id);
    d->in = section;
    for (size_t i = 0; i < op->region_count; i++)
        read_region(d, scope, &op->regions[i]);
    if (has_section) {
        expect_no_more(d, "an op's regions");
        d->in = rest;
    }
}

static void look_up(Decoder *d, StoredOp *op) {
    const Encoding *encoding = op->dialect->encoding;
    if (memchr(op->short_name.data, 0, op->short_name.length) ||
        memchr(op->dialect->name.data, 0, op->dialect->name.length))
        return malformed(d, "an op's name holds a NUL");
    if (!spend(d, op->dialect->name.length))
        return;
    const char *name = op->full_name = arena_printf(
        d->scratch, "%.*s.%.*s", TEXT_ARG(op->dialect->name), TEXT_ARG(op->short_name));
    if (encoding && encoding->todays_op)
        name = encoding->todays_op(d->context, name + op->dialect->name.length + 1);
    if (!name)
        refuse(d, STATUS_UNSUPPORTED,
               "'%s' is not among the versions of ops that kiln reads; export the module for an "
               "older target version, or as text",
               op->full_name);
    else if (!is_script(d->parser, text_of(name), true))
        succeeds(d, generic_op_info(d->parser, text_of(name), &op->name, &op->info));
}

/* A property outranks an attribute of its name, which can only have been added to the op. */
static void add_dictionary(Decoder *d, const Attr *dictionary, NamedAttrList *attributes) {
    size_t property_count = attributes->count;
    if (dictionary->kind != ATTR_DICTIONARY)
        return malformed(d, "an op's attributes are not a dictionary");
    sort_named(attributes->items, property_count);
    for (size_t i = 0, at = 0; i < dictionary->entries.count; i++) {
        NamedAttr entry = dictionary->entries.items[i];
        while (at < property_count && strcmp(attributes->items[at].name, entry.name) < 0)
            at++;
        if (at == property_count || attributes->items[at].name != entry.name)
            PUSH(d->scratch, attributes, entry);
    }
}

/* Leaves them out if `state` has no `info`. */
static void read_attributes(Decoder *d, StoredOp *op, uint8_t parts, OpState *state) {
    uint64_t dictionary = parts & HAS_ATTRIBUTES ? read_unsigned(d) : 0;
    uint64_t properties = parts & HAS_PROPERTIES ? read_unsigned(d) : 0;
    if (!state->info)
        return;
    NamedAttrList attributes = {0};
    if (parts & HAS_PROPERTIES && has_item(d, properties, d->properties.count, "set of properties"))
        read_properties(d, op, d->properties.items[properties], &attributes, &state->properties);
    if (parts & HAS_ATTRIBUTES)
        add_dictionary(d, attr_entry(d, dictionary), &attributes);
    for (size_t i = 0; i < attributes.count && !d->status; i++)
        spend(d, sizeof(NamedAttr) + strlen(attributes.items[i].name));
    const Encoding *encoding = op->dialect->encoding;
    if (encoding && encoding->upgrade_attributes && op->info->code && !d->status)
        encoding->upgrade_attributes(op->info, &attributes);
    state->attributes = NAMED_OF(attributes);
}

/* All of the op but its regions; NULL on a failure. `info` is NULL if it is to be skipped. */
static Op *read_op_itself(Decoder *d, RegionScope *scope, Block *block, StoredOp *stored,
                          uint8_t parts, bool *is_isolated) {
    OpState state = {.info = scope->is_skipped ? NULL : stored->info, .location = d->location};
    read_attributes(d, stored, parts, &state);
    if (parts & HAS_RESULTS)
        state.result_types = read_result_types(d, !state.info);
    if (parts & HAS_OPERANDS)
        state.operands = read_operands(d, scope, block);
    if (parts & HAS_SUCCESSORS)
        read_successors(d, scope, &state);
    if (parts & HAS_USE_ORDERS)
        skip_use_orders(d, state.result_types.count);
    if (parts & HAS_REGIONS)
        state.region_count = checked_count(d, read_flagged(d, is_isolated));
    state.info = state.info ? state.info : unregistered_op_info(d->context, text_of("script"));
    Op *op = NULL;
    if (d->status || !succeeds(d, make_generic_op(d->parser, &state, &op)))
        return NULL;
    op_insert(op, block, NULL);
    for (size_t i = 0; i < op->results.count; i++)
        define_value(d, scope, op->results.items[i]);
    return op;
}

static void read_op(Decoder *d, RegionScope *scope, Block *block) {
    d->location = byte_location(d);
    uint64_t index = read_unsigned(d);
    uint8_t parts = read_byte(d);
    if (!has_item(d, index, d->ops.count, "op name"))
        return;
    const Attr *stated = read_location(d);
    d->location.stated = text_is(stated->text, "unknown") ? NULL : stated;
    StoredOp *stored = &d->ops.items[index];
    if (!stored->full_name && !scope->is_skipped)
        look_up(d, stored);
    bool is_skipped = scope->is_skipped || !stored->info, is_isolated = false;
    Op *op = read_op_itself(d, scope, block, stored, parts, &is_isolated);
    if (!op)
        return;
    inherit_place(op);
    if (op->region_count)
        read_regions(d, scope, op, is_isolated, is_skipped);
    if (d->status || scope->is_skipped)
        return;
    if (!is_skipped)
        return finish_op(d->parser, op, stored->name, NULL);
    warn_of_script(d->parser, op->location, text_of(stored->full_name));
    if (has_used_results(op))
        refuse(d, STATUS_INVALID, "a result of '%s' is used before it", stored->full_name);
    op_erase(op);
}

static void read_arguments(Decoder *d, RegionScope *scope, Block *block) {
    for (size_t count = read_count(d); count-- && !d->status;) {
        bool has_location = true;
        uint64_t type = d->version >= WITH_OPTIONAL_LOCATIONS ? read_flagged(d, &has_location)
                                                              : read_unsigned(d);
        if (has_location)
            read_unsigned(d);
        define_value(d, scope, add_argument(block, value_type(d, scope->is_skipped, type)));
    }
    if (d->version >= WITH_USE_ORDERS && read_byte(d))
        skip_use_orders(d, block->arguments.count);
}

static void read_block(Decoder *d, RegionScope *scope, Block *block) {
    bool has_arguments;
    size_t count = checked_count(d, read_flagged(d, &has_arguments));
    if (has_arguments)
        read_arguments(d, scope, block);
    while (count-- && !d->status)
        read_op(d, scope, block);
}

void read_ops(Decoder *d, Block *block) {
    ValueList values = {0};
    read_block(d, &(RegionScope){.values = &values}, block);
    expect_no_more(d, "the ops");
}
