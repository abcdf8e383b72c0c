#include "dialects/scf/regions.h"

Status expect_types(const Op *op, const char *what, Values given, Types wanted) {
    if (given.count != wanted.count)
        return op_error(op, "needs %zu %s, got %zu", wanted.count, what, given.count);
    for (size_t i = 0; i < given.count; i++)
        if (type_of(given.items[i]) != wanted.items[i])
            return op_error(op, "needs #%zu of its %s to be %s, got %s", i, what,
                            type_text(wanted.items[i]), type_text(type_of(given.items[i])));
    return STATUS_OK;
}

Status expect_body(const Op *op, size_t region, Types arguments, OpCode terminator) {
    const Block *body = body_of(op, region);
    if (!body)
        return op_error(op, "needs a block in region #%zu", region);
    TRY(expect_types(op, "region arguments", arguments_of(body), arguments));
    if (!op_is(body->last, terminator))
        return op_error(op, "needs region #%zu to end in '%s'", region,
                        op_info(context_of(op), terminator)->name);
    return STATUS_OK;
}

Status expect_yielding_body(const Op *op, size_t region, Types arguments, OpCode terminator) {
    TRY(expect_body(op, region, arguments, terminator));
    const Op *yield = body_of(op, region)->last;
    return expect_types(yield, "operands", yield->operands, types_of(op->results));
}

Status expect_branches(const Op *op, OpCode terminator) {
    TRY(expect_yielding_body(op, 0, NO_TYPES, terminator));
    if (body_of(op, 1))
        return expect_yielding_body(op, 1, NO_TYPES, terminator);
    if (op->results.count)
        return op_error(op, "needs an else region, because it has results");
    return STATUS_OK;
}

Types indices_then(Context *context, size_t count, Values rest) {
    const Type **types = NEW_ARRAY(context->scratch, const Type *, count + rest.count);
    for (size_t i = 0; i < count + rest.count; i++)
        types[i] = i < count ? index_type(context) : type_of(rest.items[i - count]);
    return (Types){types, count + rest.count};
}

Status expect_few_indices(const Op *op, size_t count) {
    if (count > MAX_LOOPS)
        return error_at(context_of(op), STATUS_LIMIT, op->location,
                        "'%s' has %zu indices, and the limit is %d", op_name(op), count, MAX_LOOPS);
    return STATUS_OK;
}
