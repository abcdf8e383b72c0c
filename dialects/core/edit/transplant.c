#include "dialects/core/edit/transplant.h"

#include "dialects/core/edit/edit.h"

typedef struct Copier {
    Context *to;
    Arena *scratch;
    Map copies;
} Copier;

static const Attr *copy_attr(Copier *c, const Attr *attr);
static const Type *copy_type(Copier *c, const Type *type);

static const char *copy_name(Copier *c, const char *name) {
    return name ? intern(c->to, text_of(name)) : NULL;
}

static Types copy_types(Copier *c, Types types) {
    TypeList copies = {0};
    for (size_t i = 0; i < types.count; i++)
        PUSH(c->scratch, &copies, copy_type(c, types.items[i]));
    return TYPES_OF(copies);
}

static const Type *copy_type(Copier *c, const Type *type) {
    if (!type || map_get(&c->copies, type))
        return type ? map_get(&c->copies, type) : NULL;
    Type key = *type;
    key.context = c->to;
    key.element = copy_type(c, type->element);
    key.layout = copy_attr(c, type->layout);
    key.memory_space = copy_attr(c, type->memory_space);
    key.encoding = copy_attr(c, type->encoding);
    key.inputs = copy_types(c, type->inputs);
    key.results = copy_types(c, type->results);
    key.spelling = copy_name(c, type->spelling);
    const Type *copy = type_get(&key);
    map_put(&c->copies, type, copy);
    return copy;
}

static const AffineExpr *copy_expr(Copier *c, const AffineExpr *expr) {
    switch (expr->kind) {
    case AFFINE_CONSTANT:
        return affine_constant(c->to, expr->value);
    case AFFINE_DIM:
        return affine_dim(c->to, (size_t)expr->value);
    case AFFINE_SYMBOL:
        return affine_symbol(c->to, (size_t)expr->value);
    default:
        return affine_binary(expr->kind, copy_expr(c, expr->lhs), copy_expr(c, expr->rhs));
    }
}

static NamedAttrs copy_entries(Copier *c, NamedAttrs entries) {
    NamedAttrList copies = {0};
    for (size_t i = 0; i < entries.count; i++)
        PUSH(
            c->scratch, &copies,
            (NamedAttr){copy_name(c, entries.items[i].name), copy_attr(c, entries.items[i].value)});
    return NAMED_OF(copies);
}

static const Attr *copy_attr(Copier *c, const Attr *attr) {
    if (!attr || map_get(&c->copies, attr))
        return attr ? map_get(&c->copies, attr) : NULL;
    AttrList items = {0};
    for (size_t i = 0; i < attr->items.count; i++)
        PUSH(c->scratch, &items, copy_attr(c, attr->items.items[i]));
    LIST(const AffineExpr *) results = {0};
    for (size_t i = 0; i < attr->map.count; i++)
        PUSH(c->scratch, &results, copy_expr(c, attr->map.results[i]));
    Attr key = *attr;
    key.context = c->to;
    key.type = copy_type(c, attr->type);
    key.items = ATTRS_OF(items);
    key.entries = copy_entries(c, attr->entries);
    key.map.results = results.items;
    const Attr *copy = attr_get(&key);
    if (attr->kind == ATTR_RESOURCE)
        map_put(&c->to->resources, copy->text.data,
                map_get(&attr->context->resources, attr->text.data));
    map_put(&c->copies, attr, copy);
    return copy;
}

/* A use that comes before its definition gets a stand-in. */
static Value *copy_use(Copier *c, const Value *value) {
    if (!map_get(&c->copies, value))
        map_put(&c->copies, value, NEW(c->scratch, Value));
    return map_get(&c->copies, value);
}

static void define(Copier *c, const Value *value, Value *copy) {
    Value *stand_in = map_get(&c->copies, value);
    if (stand_in)
        replace_uses(stand_in, copy);
    copy->name = copy_name(c, value->name);
    map_put(&c->copies, value, copy);
}

static Op *copy_op(Copier *c, const Op *op);

static void copy_region(Copier *c, const Region *from, Region *to) {
    FOR_EACH_BLOCK (block, from) {
        Block *copy = add_block(to, NO_TYPES);
        map_put(&c->copies, block, copy);
        for (size_t i = 0; i < block->arguments.count; i++)
            define(c, argument(block, i),
                   add_argument(copy, copy_type(c, type_of(argument(block, i)))));
    }
    FOR_EACH_BLOCK (block, from)
        FOR_EACH_OP (op, block)
            op_insert(copy_op(c, op), map_get(&c->copies, block), NULL);
}

static Op *copy_op(Copier *c, const Op *op) {
    size_t group_count = op->segments ? op->info->parts[PART_OPERAND].count : 1;
    Values *groups = NEW_ARRAY(c->scratch, Values, group_count);
    for (size_t g = 0; g < group_count; g++) {
        Values group = op->segments ? operands(op, g) : op->operands;
        ValueList copies = {0};
        for (size_t i = 0; i < group.count; i++)
            PUSH(c->scratch, &copies, copy_use(c, group.items[i]));
        groups[g] = VALUES_OF(copies);
    }
    TypeList types = {0};
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(c->scratch, &types, copy_type(c, type_of(op->results.items[i])));
    BlockList successors = {0};
    for (size_t i = 0; i < op->successor_count; i++)
        PUSH(c->scratch, &successors, map_get(&c->copies, op->successors[i]));
    Location at = op->location;
    Op *copy = op_create(&(OpState){.info = op_info(c->to, op->code),
                                    .location = {at.line, at.column, copy_attr(c, at.stated)},
                                    .groups = {groups, group_count},
                                    .result_types = TYPES_OF(types),
                                    .attributes = copy_entries(c, op->attributes),
                                    .region_count = op->region_count,
                                    .successors = successors.items,
                                    .successor_count = successors.count});
    for (size_t i = 0; i < op->region_count; i++)
        copy_region(c, &op->regions[i], &copy->regions[i]);
    for (size_t i = 0; i < op->results.count; i++)
        define(c, op->results.items[i], copy->results.items[i]);
    return copy;
}

Op *transplant(Context *to, const Op *root) {
    return copy_op(&(Copier){to, to->scratch, {.arena = to->scratch}}, root);
}
