/* Makes every integer type signless, signatures included, in a module that casts tensors between
 * signs. The casts then vanish, so they cost no copy and stand in the way of no fusion. Hosts still
 * see the types that were written. A module is left alone if one of its ops reads a sign. */
#include "dialects/builtin/builtin.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/func/func.h"
#include "dialects/tensor/tensor.h"
#include "passes/generic/retype.h"
#include "passes/passes.h"

/* An integer of an unusual width keeps its sign, which says how it is padded in memory. */
static bool has_erasable_sign(const Type *type) {
    while (type->element)
        type = type->element;
    return type->signedness != SIGNLESS && find_element(KILN_SIGNED, type->width);
}

static bool casts_tensor_sign(const Op *op) {
    return (op_is(op, TENSOR_BITCAST) || op_is(op, BUILTIN_UNREALIZED_CONVERSION_CAST)) &&
           is_tensor(type_of(result_of(op))) && has_value_that(op, has_erasable_sign);
}

/* C extends a narrow argument by its sign, and vector ops print and gather by theirs. */
static bool may_read_sign(const Op *op) {
    if (op_is(op, FUNC_FUNC) && is_declaration(op)) {
        Types inputs = signature_of(op)->inputs;
        for (size_t i = 0; i < inputs.count; i++)
            if (inputs.items[i]->signedness != SIGNLESS && inputs.items[i]->width < 32)
                return true;
    }
    OpCode dialect = DIALECT_OF(op->code);
    return (dialect == DIALECT_VECTOR || dialect >= BUILT_IN_DIALECT_COUNT) &&
           has_value_that(op, has_erasable_sign);
}

static Status without_sign(UNUSED void *data, const Type *type, UNUSED Location location,
                           const Type **out) {
    *out =
        is_integer(type) && has_erasable_sign(type) ? int_type(type->context, type->width) : NULL;
    return STATUS_OK;
}

static Status retype_constants(TypeMap *map, Op *op) {
    NamedAttrs attributes = op->attributes;
    for (size_t i = 0; i < attributes.count; i++) {
        Attr key = *attributes.items[i].value;
        if ((key.kind != ATTR_DENSE && key.kind != ATTR_RESOURCE) || !has_erasable_sign(key.type))
            continue;
        TRY(map_type(map, key.type, op->location, &key.type));
        set_attr(op, attributes.items[i].name, attr_get(&key));
    }
    return STATUS_OK;
}

static Status erase_signs(Pass *pass, Op *module) {
    bool has_cast = false;
    WALK (op, module) {
        if (may_read_sign(op))
            return STATUS_OK;
        has_cast |= casts_tensor_sign(op);
    }
    if (!has_cast)
        return STATUS_OK;
    TypeMap map = {without_sign, .known.arena = pass->scratch};
    TRY(retype_all(&map, module));
    WALK (op, module)
        TRY(retype_constants(&map, op));
    OpList casts = collect_ops(module, TENSOR_BITCAST);
    for (size_t i = 0; i < casts.count; i++) {
        Op *cast = casts.items[i];
        Builder b = builder_before(cast);
        if (type_of(operand(cast, 0))->element == type_of(result_of(cast))->element)
            op_replace(cast, VALUES(tensor_cast(&b, operand(cast, 0), type_of(result_of(cast)))));
    }
    return STATUS_OK;
}

const PassDef erase_signs_pass = {
    .name = "erase-signs",
    .summary = "Makes integer types signless, so that casts between signs vanish.",
    .on_module = erase_signs,
};
