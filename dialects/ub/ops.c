/* The rows of the ub dialect. */
#include "dialects/arith/arith.h"
#include "dialects/core/edit/rewriter.h"
#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/core/text/printer.h"
#include "dialects/tensor/tensor.h"
#include "dialects/ub/ub.h"

static Status verify_poison(const Op *op) {
    const Attr *value = op_attr(op, "value");
    if (value && value->kind != ATTR_OPAQUE)
        return op_error(op, "needs a poison attribute as its value, got %s", attr_text(value));
    return STATUS_OK;
}

static Match poison_tensor_is_empty(Rewriter *rw, Op *op) {
    const Type *type = type_of(result_of(op));
    if (!is_tensor(type))
        return no_match(rw, "it is not a tensor");
    Builder *b = build_before(rw, op);
    const Type *ranked = is_ranked(type) ? type : tensor_type((Ints){0}, type->element);
    Value *sizes[MAX_RANK];
    size_t count = count_dynamic(ranked->shape);
    for (size_t i = 0; i < count; i++)
        sizes[i] = arith_index(b, 0);
    Value *empty =
        BUILD_VALUE(b, TENSOR_EMPTY, .operands = {sizes, count}, .result_types = TYPES(ranked));
    if (ranked != type)
        empty = BUILD_VALUE(b, TENSOR_CAST, .operands = VALUES(empty), .result_types = TYPES(type));
    return replace_op(rw, op, empty);
}

/* A poisoned tensor is one whose contents are unspecified. */
static void make_empty(Op *op) {
    const Type *type = type_of(result_of(op));
    if (!is_tensor(type))
        return;
    Builder b = builder_before(op);
    MixedList sizes = {.count = rank_of(type)};
    for (size_t d = 0; d < sizes.count; d++)
        sizes.items[d] = mixed_int(max_i64(size_of_dim(type, d), 0));
    op_replace(op, VALUES(tensor_cast(&b, tensor_empty_of(&b, &sizes, type->element), type)));
}

static const OpDef ops[] = {
    [ROW(UB_POISON)] =
        {
            .name = "ub.poison",
            .summary = "A value that must not matter.",
            .traits = OP_NO_EFFECTS | OP_UNDEFINED,
            .results = "result: any",
            .attributes = "value: any = #ub.poison",
            .syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)",
            .verify = verify_poison,
            .bufferize = BUFFERIZABLE(.prepare = make_empty),
        },
    [ROW(UB_UNREACHABLE)] =
        {
            .name = "ub.unreachable",
            .summary = "Ends a block that must not run; traps if it does.",
            .traits = OP_ASSERTS | OP_TERMINATOR | OP_MAY_TRAP,
            .syntax = "attr-dict",
        },
};

static const Pattern canonicalizations[] = {PATTERN(UB_POISON, poison_tensor_is_empty)};

const Dialect ub_dialect = {
    .name = "ub",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(canonicalizations),
    .creates = "arith tensor",
};
