#include "dialects/stablehlo/checks.h"

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

Status verify_element(const Op *op, const char *what, const Type *given, const Type *wanted) {
    if (element_of(given) == element_of(wanted))
        return STATUS_OK;
    return op_error(op, "needs %s with elements of type '%s', but has '%s'", what,
                    type_text(element_of(wanted)), type_text(given));
}

static bool types_agree(const Type *a, const Type *b) {
    if (is_tensor(a) && is_tensor(b))
        return a->element == b->element && a->is_unranked == b->is_unranked &&
               shapes_compatible(a, b);
    if (a->kind != TYPE_TUPLE || b->kind != TYPE_TUPLE || a->inputs.count != b->inputs.count)
        return a == b;
    for (size_t i = 0; a != b && i < a->inputs.count; i++)
        if (!types_agree(a->inputs.items[i], b->inputs.items[i]))
            return false;
    return true;
}

Status verify_agree(const Op *op, const char *what, const Type *given, const Type *wanted) {
    if (types_agree(given, wanted))
        return STATUS_OK;
    return op_error(op, "needs %s of type '%s', but has '%s'", what, type_text(wanted),
                    type_text(given));
}

Status verify_all_agree(const Op *op, const char *noun, Types given, Types wanted) {
    if (given.count != wanted.count)
        return op_error(op, "needs %zu %s%s, but has %zu", wanted.count, noun, plural(wanted.count),
                        given.count);
    for (size_t i = 0; i < given.count; i++)
        if (!types_agree(given.items[i], wanted.items[i]))
            return op_error(op, "needs %s #%zu to be '%s', but it is '%s'", noun, i,
                            type_text(wanted.items[i]), type_text(given.items[i]));
    return STATUS_OK;
}

Status verify_result(const Op *op, Ints wanted) {
    TRY(verify_element(op, "a result", result_type(op), op->operands.items[0]->type));
    return verify_shape(op, "a result", result_type(op), wanted);
}

Status verify_one_shape(const Op *op, const char *what, Values values, IntList *out) {
    if (!values.count)
        return op_error(op, "needs %s", what);
    *out = sizes_without(values.items[0]->type, 0);
    for (size_t i = 1; i < values.count; i++) {
        TRY(verify_shape(op, what, values.items[i]->type, INTS_OF(*out)));
        for (size_t dim = 0; dim < out->count; dim++)
            out->items[dim] = known_size(out->items[dim], size_of_dim(values.items[i]->type, dim));
    }
    return STATUS_OK;
}

Status verify_shape_operand(const Op *op, size_t group, size_t wanted) {
    return verify_length(op, op->info->parts[PART_OPERAND].items[group].name,
                         (size_t)size_of_dim(type_at(op, group), 0), wanted);
}

Ints constant_sizes(const Op *op, size_t group) {
    const Attr *value = constant_of(operand(op, group));
    return attr_is(value, ATTR_DENSE) && value->type == type_at(op, group) ? attr_ints(value)
                                                                           : (Ints){0};
}

Status verify_output_shape(const Op *op, size_t group) {
    TRY(verify_shape_operand(op, group, rank_of(result_type(op))));
    Ints sizes = constant_sizes(op, group);
    TRY(verify_at_least(op, op->info->parts[PART_OPERAND].items[group].name, sizes, 0));
    return sizes.count ? verify_shape(op, "a result", result_type(op), sizes) : STATUS_OK;
}

Status divide_into_groups(const Op *op, const char *what, int64_t *size, int64_t groups) {
    if (*size != DYNAMIC && *size % groups)
        return op_error(op, "cannot divide %" PRId64 " %s into %" PRId64 " groups", *size, what,
                        groups);
    *size = *size == DYNAMIC ? DYNAMIC : *size / groups;
    return STATUS_OK;
}

static Status verify_return(const Op *op, size_t region) {
    const Block *body = body_of(op, region);
    if (!body)
        return op_error(op, "has an empty region, which needs a 'stablehlo.return'");
    if (!op_is(body->last, STABLEHLO_RETURN))
        return op_error(body->last, "cannot end a block of '%s', which needs 'stablehlo.return'",
                        op_name(op));
    return STATUS_OK;
}

Status verify_region(const Op *op, size_t region, Types arguments, Types returned) {
    TRY(verify_return(op, region));
    const Block *body = body_of(op, region);
    TRY(verify_all_agree(op, "block argument", types_of(arguments_of(body)), arguments));
    return verify_all_agree(op, "returned value", types_of(body->last->operands), returned);
}

Status verify_promotion(const Op *op, const Type *from, const Type *to) {
    if (from->kind == to->kind && (is_float(from) || is_complex(from) || from->width <= to->width))
        return STATUS_OK;
    return op_error(op, "cannot combine elements of type '%s' as '%s'", type_text(from),
                    type_text(to));
}

Status verify_reducer(const Op *op, size_t region, Values inputs, Values inits) {
    if (op->results.count != inputs.count)
        return op_error(op, "needs %zu result%s, but has %zu", inputs.count, plural(inputs.count),
                        op->results.count);
    TypeList arguments = {0};
    for (size_t i = 0; i < 2 * inputs.count; i++)
        PUSH(context_of(op)->scratch, &arguments,
             scalar_tensor(op->results.items[i % inputs.count]->type));
    for (size_t i = 0; i < inputs.count; i++) {
        const Type *element = arguments.items[i]->element;
        TRY(verify_promotion(op, inputs.items[i]->type->element, element));
        if (inits.count)
            TRY(verify_promotion(op, inits.items[i]->type->element, element));
    }
    return verify_region(op, region, TYPES_OF(arguments), (Types){arguments.items, inputs.count});
}
