#include "passes/generic/retype.h"

#include "dialects/core/text/printer.h"

#define BRIDGE "builtin.unrealized_conversion_cast"

static Status map_types(TypeMap *map, Types *types, Location location) {
    const Type **mapped = NEW_ARRAY(map->known.arena, const Type *, types->count);
    for (size_t i = 0; i < types->count; i++)
        TRY(map_type(map, types->items[i], location, &mapped[i]));
    types->items = mapped;
    return STATUS_OK;
}

/* The parser holds the rules of what a type may hold. */
static Status check_formed(const Type *from, const Type *to, Location location) {
    Context *context = to->context;
    Text text = text_of(spell_type(context->scratch, to));
    Status status = type_from_text(context, text, &(const Type *){0});
    if (status != STATUS_INVALID && status != STATUS_LIMIT)
        return status;
    const char *reason = context->diagnostics.error.message;
    clear_error(context);
    return error_at(context, status, location, "'%s' cannot become '%s': %s", type_text(from),
                    type_text(to), reason);
}

static Status map_parts(TypeMap *map, const Type *type, Location location, const Type **out) {
    Type key = *type;
    if (key.element)
        TRY(map_type(map, type->element, location, &key.element));
    TRY(map_types(map, &key.inputs, location));
    TRY(map_types(map, &key.results, location));
    *out = type_get(&key);
    return *out == type ? STATUS_OK : check_formed(type, *out, location);
}

Status map_type(TypeMap *map, const Type *type, Location location, const Type **out) {
    if ((*out = map_get(&map->known, type)))
        return STATUS_OK;
    TRY(map->convert(map->data, type, location, out));
    if (!*out)
        TRY(map_parts(map, type, location, out));
    map_put(&map->known, type, *out);
    return STATUS_OK;
}

bool is_bridge(const Op *op) { return op && strcmp(op_name(op), BRIDGE) == 0; }

/* NULL unless a cast of one value to one type defines it. */
static Value *bridged_from(const Value *value) {
    const Op *op = value->op;
    bool is_single =
        is_bridge(op) && !op->is_erased && op->operands.count == 1 && op->results.count == 1;
    return is_single ? op->operands.items[0] : NULL;
}

/* The value of that type which `value` stands for, or NULL. */
static Value *origin_of_type(Value *value, const Type *type) {
    enum { MAX_LINKS = 64 }; /* invalid or unreachable code may hold a cycle */
    for (size_t i = 0; value && i < MAX_LINKS; i++, value = bridged_from(value))
        if (type_of(value) == type)
            return value;
    return NULL;
}

static Op *build_bridge(Builder *b, Value *value, const Type *type) {
    return BUILD(b, find_op_info(b->context, text_of(BRIDGE))->code, .operands = VALUES(value),
                 .result_types = TYPES(type));
}

Value *bridge_to(Builder *b, Value *value, const Type *type) {
    Value *origin = origin_of_type(value, type);
    return origin ? origin : result_of(build_bridge(b, value, type));
}

Status converted_value(TypeMap *map, Builder *b, Value *value, Value **out) {
    const Type *type;
    TRY(map_type(map, type_of(value), b->location, &type));
    *out = bridge_to(b, value, type);
    return STATUS_OK;
}

/* The bridges back to the old types go at `b`, if there is one. */
static Status retype_values(TypeMap *map, Values values, Builder *b, Location location) {
    for (size_t i = 0; i < values.count; i++) {
        Value *value = values.items[i];
        const Type *old = type_of(value), *type;
        TRY(map_type(map, old, location, &type));
        if (type == old)
            continue;
        set_type(value, type);
        if (b && is_used(value)) {
            Op *back = build_bridge(b, value, old);
            replace_uses_except(value, result_of(back), back);
        }
    }
    return STATUS_OK;
}

static Status retype_block(TypeMap *map, const Op *op, Block *block, bool bridges) {
    Builder b = builder_at_start(context_of(op), block, op->location);
    return retype_values(map, arguments_of(block), bridges ? &b : NULL, op->location);
}

static Status retype_definitions(TypeMap *map, Op *op, bool bridges) {
    NamedAttrs attributes = op->attributes;
    for (size_t i = 0; i < attributes.count; i++) {
        const Attr *attr = attributes.items[i].value;
        const Type *type = attr->type;
        if (attr->kind == ATTR_TYPE)
            TRY(map_type(map, attr->type, op->location, &type));
        if (type != attr->type)
            set_attr(op, attributes.items[i].name, type_attr(type));
    }
    for (size_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            TRY(retype_block(map, op, block, bridges));
    Builder after = builder_after(op);
    return retype_values(map, op->results, bridges ? &after : NULL, op->location);
}

Status retype_op(TypeMap *map, Op *op) {
    Builder before = builder_before(op);
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *value;
        TRY(converted_value(map, &before, op->operands.items[i], &value));
        if (value != op->operands.items[i])
            set_operand(op, i, value);
    }
    for (size_t i = 0; i < op->successor_count; i++)
        TRY(retype_block(map, op, op->successors[i], true));
    return retype_definitions(map, op, true);
}

Status retype_all(TypeMap *map, Op *root) {
    WALK (op, root)
        TRY(retype_definitions(map, op, false));
    return STATUS_OK;
}

void erase_unused_bridges(OpList bridges) {
    while (bridges.count) {
        Op *op = bridges.items[--bridges.count];
        if (op->is_erased || has_used_results(op))
            continue;
        for (size_t i = 0; i < op->operands.count; i++)
            if (is_bridge(op->operands.items[i]->op))
                PUSH(context_of(op)->scratch, &bridges, op->operands.items[i]->op);
        op_erase(op);
    }
}

void reconcile_bridges(Op *root) {
    OpList bridges = collect_ops(root, find_op_info(context_of(root), text_of(BRIDGE))->code);
    for (size_t i = 0; i < bridges.count; i++) {
        Op *op = bridges.items[i];
        Value *from = op->results.count == 1 ? bridged_from(result_of(op)) : NULL;
        Value *origin = from ? origin_of_type(from, type_of(result_of(op))) : NULL;
        if (origin)
            replace_uses(result_of(op), origin);
    }
    erase_unused_bridges(bridges);
}
