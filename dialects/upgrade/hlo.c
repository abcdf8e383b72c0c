/* Older StableHLO, and the MHLO that it came from. */
#include "dialects/upgrade/forms.h"

/* `(%a, %b) {...} : (type, type) -> type` */
Status parse_call_like(Parser *parser, UNUSED OpState *state) {
    OperandList operands = {0};
    TRY(parse_operands(parser, PARENS, &operands));
    TRY(parse_attr_dict(parser));
    return parse_op_type(parser, operands);
}

/* `%a {...} : type` */
Status parse_same_typed(Parser *parser, UNUSED OpState *state) {
    Operand operand;
    const Type *type;
    TRY(parse_operand(parser, &operand));
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, &type));
    add_result(parser, type);
    return add_operand(parser, 0, operand, type);
}

/* The op has been read whole, so the error has its loc(...). */
Status refuse_op(Op *op, const char *detail) {
    return op_unsupported(op, "is not supported: %s", detail);
}
