/* The entries that make and describe types. Each new type goes through the parser, which holds the
 * rules and limits of all. */
#include "api/ir/handles.h"
#include "dialects/core/text/printer.h"

static kiln_ir_type *read_type(kiln_ir *ir, Text text) {
    const Type *type;
    if (type_from_text(ir->context, text, &type) != STATUS_OK)
        must(ir, note_at(ir->context, (Location){0}, "in the type '%.200s'", text.data));
    return type_handle(ir, type);
}

static kiln_ir_type *checked_type(kiln_ir *ir, const Type *type) {
    return read_type(ir, text_of(spell_type(ir->context->scratch, type)));
}

kiln_ir_type *kiln_ir_parse_type(const kiln_ir *ir, const char *format, ...) {
    ENTER(NULL);
    FORMATTED(self, text);
    return read_type(self, text);
}

kiln_ir_type *kiln_ir_shaped_type(const kiln_ir *ir, kiln_ir_kind kind, kiln_ir_type *element,
                                  int rank, const int64_t *sizes) {
    ENTER(NULL);
    if (kind != KILN_IR_VECTOR && kind != KILN_IR_TENSOR && kind != KILN_IR_MEMREF)
        REFUSE(self, "the kind must be a vector, a tensor or a memref");
    if (rank < KILN_UNRANKED || rank > MAX_RANK)
        REFUSE(self, "the rank must be at most %d, but is %d", MAX_RANK, rank);
    Type key = {self->context,
                kind == KILN_IR_VECTOR   ? TYPE_VECTOR
                : kind == KILN_IR_TENSOR ? TYPE_TENSOR
                                         : TYPE_MEMREF,
                .is_unranked = rank == KILN_UNRANKED, .element = given_type(self, element),
                .shape = {sizes, rank == KILN_UNRANKED ? 0 : (size_t)rank}};
    need_items(self, sizes, key.shape.count);
    return checked_type(self, type_get(&key));
}

kiln_ir_type *kiln_ir_function_type(const kiln_ir *ir, kiln_ir_types inputs,
                                    kiln_ir_types results) {
    ENTER(NULL);
    return checked_type(
        self, function_type(self->context, given_types(self, inputs), given_types(self, results)));
}

static kiln_ir_types lasting_handles(kiln_ir *ir, Types types) {
    kiln_ir_type **items = NEW_ARRAY(ir->context->arena, kiln_ir_type *, types.count);
    for (size_t i = 0; i < types.count; i++)
        items[i] = type_handle(ir, types.items[i]);
    return (kiln_ir_types){items, types.count};
}

static const kiln_ir_type_info no_type = {.text = "", .name = "", .parameters = ""};

static const kiln_ir_type_info *describe(kiln_ir *ir, const Type *type) {
    static const kiln_ir_kind kinds[] = {
        [TYPE_INDEX] = KILN_IR_INDEX,      [TYPE_INTEGER] = KILN_IR_INTEGER,
        [TYPE_FLOAT] = KILN_IR_FLOAT,      [TYPE_COMPLEX] = KILN_IR_COMPLEX,
        [TYPE_VECTOR] = KILN_IR_VECTOR,    [TYPE_TENSOR] = KILN_IR_TENSOR,
        [TYPE_MEMREF] = KILN_IR_MEMREF,    [TYPE_FUNCTION] = KILN_IR_FUNCTION,
        [TYPE_OPAQUE] = KILN_IR_DIALECT,   [TYPE_POINTER] = KILN_IR_DIALECT,
        [TYPE_AGGREGATE] = KILN_IR_DIALECT};
    Arena *arena = ir->context->arena;
    kiln_ir_type_info *info = COPY_ARRAY(arena, kiln_ir_type_info, &no_type, 1);
    info->kind = kinds[type->kind];
    info->text = spell_type(arena, type);
    info->width = type->width;
    info->element = type_handle(ir, type->element);
    info->rank = type->is_unranked ? KILN_UNRANKED : (int32_t)rank_of(type);
    for (size_t i = 0; i < rank_of(type); i++)
        info->sizes[i] = size_of_dim(type, i);
    info->inputs = lasting_handles(ir, type->inputs);
    info->results = lasting_handles(ir, type->results);
    if (type->spelling) {
        const char *rest = type->spelling + opaque_name(type).length;
        info->name = arena_string(arena, opaque_name(type));
        info->parameters = *rest ? arena_string(arena, (Text){rest + 1, strlen(rest) - 2}) : "";
    }
    return info;
}

const kiln_ir_type_info *kiln_ir_describe_type(const kiln_ir *ir, kiln_ir_type *type) {
    ENTER(&no_type);
    const Type *described = given_type(self, type);
    if (!map_get(&self->descriptions, described))
        map_put(&self->descriptions, described, describe(self, described));
    return map_get(&self->descriptions, described);
}
