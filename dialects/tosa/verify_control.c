/* Verifies the ops of TOSA that infer no tensor: those on shapes, regions and variables. */
#include "dialects/tosa/hooks.h"

Status verify_tosa_apply_scale(const Op *op) {
    const Type *result = result_type(op);
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *type = type_at(op, i);
        if (with_element(type, element_of(result)) != result || element_of(type)->width > 64 ||
            element_of(result)->width > 64)
            return op_error(op, "needs operands in the shape of its result, of up to 64 bits");
    }
    return verify_held_element(op, "a shift", type_at(op, 2), int_type(context_of(op), 8));
}

static size_t length_of(const Value *shape) {
    return (size_t)element_count(held_type(type_of(shape)));
}

static Status constant_position(const Op *op, size_t group, int64_t *out) {
    const Op *constant = defined_by(operand(op, group), TOSA_CONST);
    const Attr *value = constant ? scalar_or_splat(op_attr(constant, "values")) : NULL;
    if (!attr_is(value, ATTR_INTEGER) || attr_int(value) < 0 || attr_int(value) > INT32_MAX)
        return op_error(op, "needs a start and a size that are constants, and not negative");
    *out = (int64_t)attr_int(value);
    return STATUS_OK;
}

Status verify_tosa_shape_op(const Op *op) {
    size_t length = length_of(result_of(op)), total = 0, axis;
    int64_t start = 0, size = 0;
    switch (op->code) {
    case TOSA_CONST_SHAPE:
        if (!is_index(op_attr(op, "values")->type->element))
            return op_error(op, "needs 'values' of type index");
        total = (size_t)element_count(op_attr(op, "values")->type);
        /* Upstream writes an empty shape with one value too. */
        return verify_length(op, "values", !length && total == 1 ? 0 : total, length);
    case TOSA_DIM:
        if (is_ranked(type_at(op, 0)))
            TRY(verify_dim_attr(op, "axis", rank_of(type_at(op, 0)), &axis));
        return verify_length(op, "output", length, 1);
    case TOSA_CONCAT_SHAPE:
        for (size_t i = 0; i < op->operands.count; i++)
            total += length_of(op->operands.items[i]);
        return verify_length(op, "output", length, total);
    case TOSA_SLICE_SHAPE:
        TRY(constant_position(op, 1, &start));
        TRY(constant_position(op, 2, &size));
        if ((size_t)(start + size) > length_of(operand(op, 0)))
            return op_error(op, "reaches past the end of its shape");
        return verify_length(op, "output", length, (size_t)size);
    default:
        for (size_t i = 0; i < op->operands.count; i++)
            TRY(verify_length(op, "output", length, length_of(op->operands.items[i])));
        return STATUS_OK;
    }
}

static Status verify_like(const Op *op, const char *what, const Type *given, const Type *wanted) {
    if (!is_tensor(given) || !shapes_compatible(given, wanted))
        return op_error(op, "needs %s like '%s', but has '%s'", what, type_text(wanted),
                        type_text(given));
    return verify_held_element(op, what, given, wanted);
}

static Status verify_all_like(const Op *op, const char *what, Values given, Values wanted) {
    if (given.count != wanted.count)
        return op_error(op, "needs %s for each of %zu, but has %zu", what, wanted.count,
                        given.count);
    for (size_t i = 0; i < given.count; i++)
        TRY(verify_like(op, what, type_of(given.items[i]), type_of(wanted.items[i])));
    return STATUS_OK;
}

static Status verify_condition(const Op *op, Values condition) {
    const Type *type = condition.count == 1 ? type_of(condition.items[0]) : NULL;
    if (type && is_bool(element_of(type)) && (type->is_unranked || element_count(type) == 1))
        return STATUS_OK;
    return op_error(op, "needs a condition that is a tensor of one i1");
}

static Status verify_bodies(const Op *op) {
    return body_of(op, 0) && body_of(op, 1) ? STATUS_OK : op_error(op, "has an empty region");
}

Status verify_tosa_if(const Op *op) {
    TRY(verify_bodies(op));
    for (size_t i = 0; i < op->region_count; i++) {
        const Block *body = body_of(op, i);
        if (body->arguments.count)
            TRY(verify_all_like(op, "a block argument", arguments_of(body), operands(op, 1)));
        TRY(verify_all_like(op, "a yielded value", body->last->operands, op->results));
    }
    return verify_condition(op, operands(op, 0));
}

Status verify_tosa_while(const Op *op) {
    TRY(verify_bodies(op));
    TRY(verify_all_like(op, "an operand", op->operands, op->results));
    for (size_t i = 0; i < op->region_count; i++)
        TRY(verify_all_like(op, "a block argument", arguments_of(body_of(op, i)), op->results));
    TRY(verify_all_like(op, "a yielded value", body_of(op, 1)->last->operands, op->results));
    return verify_condition(op, body_of(op, 0)->last->operands);
}

const Type *tosa_variable_type(const Op *variable) {
    Ints written = op_ints(variable, "var_shape");
    int64_t shape[MAX_RANK];
    for (size_t d = 0; d < written.count; d++)
        shape[d] = written.items[d] < 0 ? DYNAMIC : written.items[d];
    return tensor_type((Ints){shape, written.count}, op_attr(variable, "type")->type);
}

/* A use may be verified before its variable is. */
static bool is_sound_variable(const Op *op) {
    const Attr *shape = op_attr(op, "var_shape"), *type = op_attr(op, "type");
    return attr_is(shape, ATTR_DENSE) && is_index(shape->type->element) &&
           (uint64_t)element_count(shape->type) <= MAX_RANK && attr_is(type, ATTR_TYPE) &&
           (is_float(type->type) || is_integer(held_type(type->type)));
}

Status verify_tosa_variable(const Op *op) {
    if (!is_sound_variable(op))
        return op_error(op, "needs a type of numbers, and at most %d sizes of type index",
                        MAX_RANK);
    const Attr *value = op_attr(op, "initial_value");
    return value ? verify_like(op, "an initial value", value->type, tosa_variable_type(op))
                 : STATUS_OK;
}

const Op *tosa_variable_of(const Op *use) {
    const Op *table = ancestor_with(use, OP_SYMBOL_TABLE);
    for (const Op *op = table ? body_of(table, 0)->first : NULL; op; op = op->next)
        if (op_is(op, TOSA_VARIABLE) && op_attr(op, "sym_name") == op_attr(use, "name"))
            return op;
    return NULL;
}

Status verify_tosa_variable_use(const Op *op) {
    const Op *variable = tosa_variable_of(op);
    if (!variable)
        return op_error(op, "names '%.*s', which is not a tosa.variable of its module",
                        TEXT_ARG(op_attr(op, "name")->text));
    if (!is_sound_variable(variable))
        return verify_tosa_variable(variable);
    const Value *value = op->results.count ? result_of(op) : operand(op, 0);
    return verify_like(op, "a value", type_of(value), tosa_variable_type(variable));
}
