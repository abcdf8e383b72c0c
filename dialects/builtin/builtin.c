#include "dialects/builtin/builtin.h"

static Status verify_module(const Op *op) {
    if (!body_of(op, 0) || body_of(op, 0)->arguments.count)
        return op_error(op, "needs one block, with no arguments");
    for (size_t i = 0; i < op->attributes.count; i++) {
        const char *name = op->attributes.items[i].name;
        if (!strchr(name, '.') && !find_part(op->info, text_of(name)))
            return op_error(op, "attribute '%s' needs a dialect's prefix, as in 'my.%s'", name,
                            name);
    }
    return STATUS_OK;
}

static Status verify_cast(const Op *op) {
    return op->results.count ? STATUS_OK : op_error(op, "needs at least one result");
}

/* The cast whose results are exactly `values`, or NULL. */
static const Op *cast_to(Values values) {
    const Op *cast =
        values.count ? defined_by(values.items[0], BUILTIN_UNREALIZED_CONVERSION_CAST) : NULL;
    return cast && values_equal(cast->results, values) ? cast : NULL;
}

static Fold fold_cast(const Op *op) {
    const Op *inner = cast_to(op->operands);
    const Op *const chain[] = {op, inner};
    for (size_t i = 0; i < COUNT_OF(chain) && chain[i] && op->results.count == 1; i++)
        if (chain[i]->operands.count == 1 &&
            chain[i]->operands.items[0]->type == result_of(op)->type)
            return fold_to_value(chain[i]->operands.items[0]);
    return no_fold();
}

static const OpDef ops[] = {
    [ROW(BUILTIN_MODULE)] =
        {
            .name = "builtin.module",
            .summary = "Holds functions, globals and other modules.",
            .traits = OP_SYMBOL_TABLE | OP_ISOLATED | OP_SINGLE_BLOCK | OP_NO_TERMINATOR,
            .attributes = "sym_name: symbol-name?, sym_visibility: string?",
            .regions = "body",
            .default_dialect = "builtin",
            .syntax = "($sym_name^)? attr-dict-with-keyword $body",
            .verify = verify_module,
        },
    [ROW(BUILTIN_UNREALIZED_CONVERSION_CAST)] =
        {
            .name = "builtin.unrealized_conversion_cast",
            .summary = "Stands for a conversion between types that is yet to be resolved.",
            .traits = OP_NO_EFFECTS,
            .operands = "inputs: any...",
            .results = "outputs: any...",
            .syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
            .verify = verify_cast,
            .fold = fold_cast,
        },
};

const Dialect builtin_dialect = {.name = "builtin", .ops = ops, .op_count = COUNT_OF(ops)};

Value *unrealized_cast(Builder *b, Value *value, const Type *type) {
    return BUILD_VALUE(b, BUILTIN_UNREALIZED_CONVERSION_CAST, .operands = VALUES(value),
                       .result_types = TYPES(type));
}
