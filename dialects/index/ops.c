/* The rows of the index dialect. An index has 64 bits, so each op means what one of arith's does,
 * and that is its canonical form: later passes need know only arith. */
#include "dialects/arith/folds.h"
#include "dialects/arith/rows.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/edit/rewriter.h"
#include "dialects/core/text/printer.h"
#include "dialects/index/index.h"

static const EnumDef predicate_enum = {
    .name = "index-predicate",
    .mnemonic = "index.cmp_predicate",
    .cases = int_predicate_cases,
    .is_bare = true,
};

static IntPredicate predicate_of(const Op *op) { return (IntPredicate)op_int(op, "pred", 0); }

static OpCode arith_code_of(const Op *op) { return *(const OpCode *)op->info->def->data; }

static Fold fold_binary(const Op *op) { return fold_integers_as(op, arith_code_of(op)); }
static Fold fold_cmp(const Op *op) { return fold_comparison_as(op, predicate_of(op)); }

static Fold fold_sizeof(const Op *op) {
    const Type *type = type_of(result_of(op));
    return fold_to_constant(int_attr(type, type->width));
}

static Fold fold_cast(const Op *op) {
    const Attr *input = constant_of(operand(op, 0));
    const Type *to = type_of(result_of(op));
    if (!attr_is(input, ATTR_INTEGER) || to->signedness != SIGNLESS)
        return no_fold();
    Int128 as_signed = sign_extend(input->bits, input->type->width);
    return fold_to_constant(
        int_attr(to, op->code == INDEX_CASTS ? as_signed : (Int128)input->bits));
}

static Status verify_cast(const Op *op) {
    const Type *from = type_of(operand(op, 0)), *to = type_of(result_of(op));
    if (!is_int_or_index(from) || !is_int_or_index(to) || is_index(from) == is_index(to))
        return op_error(op,
                        "needs index on one side and an integer on the other, but casts '%s' "
                        "to '%s'",
                        type_text(from), type_text(to));
    return STATUS_OK;
}

static const Type *without_sign(const Type *type) {
    return is_integer(type) ? int_type(type->context, type->width) : type;
}

static Value *retype(Builder *b, Value *value, const Type *type) {
    return type_of(value) == type ? value : unrealized_cast(b, value, type);
}

Value *index_op_as_arith(Builder *b, const Op *op) {
    const Type *type = type_of(result_of(op));
    switch (op->code) {
    case INDEX_CONSTANT:
    case INDEX_BOOL_CONSTANT:
        return arith_constant(b, op_attr(op, "value"));
    case INDEX_SIZEOF:
        return arith_index(b, type->width);
    case INDEX_CMP:
        return arith_cmpi(b, predicate_of(op), operand(op, BINARY_LHS), operand(op, BINARY_RHS));
    case INDEX_CASTS:
    case INDEX_CASTU: {
        Value *input = retype(b, operand(op, 0), without_sign(type_of(operand(op, 0))));
        return retype(b, arith_cast(b, arith_code_of(op), input, without_sign(type)), type);
    }
    default:
        return arith_binary(b, arith_code_of(op), operand(op, BINARY_LHS), operand(op, BINARY_RHS));
    }
}

static Match become_arith(Rewriter *rw, Op *op) {
    return replace_op(rw, op, index_op_as_arith(build_before(rw, op), op));
}

/* Each binary op: its code and name, the arith op that it stands for, its traits and summary. */
#define BINARY_OPS(X)                                                                              \
    X(ADD, "add", ADDI, OP_COMMUTATIVE, "Adds indices."),                                          \
        X(SUB, "sub", SUBI, 0, "Subtracts indices."),                                              \
        X(MUL, "mul", MULI, OP_COMMUTATIVE, "Multiplies indices."),                                \
        X(DIVS, "divs", DIVSI, OP_MAY_TRAP, "Divides signed indices, rounding toward zero."),      \
        X(DIVU, "divu", DIVUI, OP_MAY_TRAP, "Divides unsigned indices, rounding down."),           \
        X(CEILDIVS, "ceildivs", CEILDIVSI, OP_MAY_TRAP, "Divides signed indices, rounding up."),   \
        X(CEILDIVU, "ceildivu", CEILDIVUI, OP_MAY_TRAP, "Divides unsigned indices, rounding up."), \
        X(FLOORDIVS, "floordivs", FLOORDIVSI, OP_MAY_TRAP,                                         \
          "Divides signed indices, rounding down."),                                               \
        X(REMS, "rems", REMSI, OP_MAY_TRAP, "The signed remainder."),                              \
        X(REMU, "remu", REMUI, OP_MAY_TRAP, "The unsigned remainder."),                            \
        X(MAXS, "maxs", MAXSI, OP_COMMUTATIVE, "The greater signed index."),                       \
        X(MAXU, "maxu", MAXUI, OP_COMMUTATIVE, "The greater unsigned index."),                     \
        X(MINS, "mins", MINSI, OP_COMMUTATIVE, "The lesser signed index."),                        \
        X(MINU, "minu", MINUI, OP_COMMUTATIVE, "The lesser unsigned index."),                      \
        X(SHL, "shl", SHLI, 0, "Shifts left."),                                                    \
        X(SHRS, "shrs", SHRSI, 0, "Shifts right, copying the sign."),                              \
        X(SHRU, "shru", SHRUI, 0, "Shifts right, bringing in zeros."),                             \
        X(AND, "and", ANDI, OP_COMMUTATIVE, "Bitwise and."),                                       \
        X(OR, "or", ORI, OP_COMMUTATIVE, "Bitwise or."),                                           \
        X(XOR, "xor", XORI, OP_COMMUTATIVE, "Bitwise exclusive or.")

#define BINARY_ROW(CODE, NAME, ARITH, TRAITS, SUMMARY)                                             \
    [ROW(INDEX_##CODE)] = {.name = "index." NAME,                                                  \
                           .summary = SUMMARY,                                                     \
                           .traits = OP_NO_EFFECTS | (TRAITS),                                     \
                           .operands = "lhs: index, rhs: index",                                   \
                           .results = "result: index",                                             \
                           .syntax = "$lhs `,` $rhs attr-dict",                                    \
                           .fold = fold_binary,                                                    \
                           .data = &(const OpCode){ARITH_##ARITH}}
#define BINARY_PATTERN(CODE, ...) PATTERN(INDEX_##CODE, become_arith)

#define CAST(NAME, ARITH, SUMMARY)                                                                 \
    {                                                                                              \
        .name = "index." NAME, .summary = SUMMARY, .traits = OP_NO_EFFECTS,                        \
        .operands = "input: any", .results = "output: any",                                        \
        .syntax = "$input attr-dict `:` type($input) `to` type($output)", .verify = verify_cast,   \
        .fold = fold_cast, .data = &(const OpCode) {                                               \
            ARITH                                                                                  \
        }                                                                                          \
    }

static const OpDef ops[] = {
    BINARY_OPS(BINARY_ROW),
    [ROW(INDEX_CASTS)] =
        CAST("casts", ARITH_INDEX_CAST, "Converts to or from index, copying the sign."),
    [ROW(INDEX_CASTU)] =
        CAST("castu", ARITH_INDEX_CASTUI, "Converts to or from index, bringing in zeros."),
    [ROW(INDEX_CMP)] =
        {
            .name = "index.cmp",
            .summary = "Compares indices.",
            .traits = OP_NO_EFFECTS,
            .operands = "lhs: index, rhs: index",
            .results = "result: i1",
            .attributes = "pred: index-predicate",
            .syntax = "$pred `` `(` $lhs `,` $rhs `)` attr-dict",
            .fold = fold_cmp,
        },
    [ROW(INDEX_SIZEOF)] =
        {
            .name = "index.sizeof",
            .summary = "The number of bits in an index.",
            .traits = OP_NO_EFFECTS,
            .results = "result: index",
            .syntax = "attr-dict",
            .fold = fold_sizeof,
        },
    [ROW(INDEX_CONSTANT)] =
        {
            .name = "index.constant",
            .summary = "A constant index.",
            .traits = OP_NO_EFFECTS | OP_CONSTANT,
            .results = "result: index",
            .attributes = "value: index",
            .syntax = "attr-dict $value",
        },
    [ROW(INDEX_BOOL_CONSTANT)] =
        {
            .name = "index.bool.constant",
            .summary = "A constant i1.",
            .traits = OP_NO_EFFECTS | OP_CONSTANT,
            .results = "result: i1",
            .attributes = "value: bool",
            .syntax = "attr-dict $value",
        },
};

static const Pattern canonicalizations[] = {
    BINARY_OPS(BINARY_PATTERN),
    PATTERN(INDEX_CASTS, become_arith),
    PATTERN(INDEX_CASTU, become_arith),
    PATTERN(INDEX_CMP, become_arith),
};

const Dialect index_dialect = {
    .name = "index",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = (const EnumDef *const[]){&predicate_enum, NULL},
    .canonicalizations = PATTERNS(canonicalizations),
    .creates = "arith builtin",
};
