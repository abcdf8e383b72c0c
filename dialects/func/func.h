/* The func dialect: functions and calls. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect func_dialect;

enum {
    FUNC_CALL = FIRST_CODE(DIALECT_FUNC),
    FUNC_CALL_INDIRECT,
    FUNC_CONSTANT, /* its attribute `value` names a function */
    FUNC_FUNC,
    FUNC_RETURN,
};

/* The operand groups of func.call_indirect. */
enum { CALL_INDIRECT_CALLEE, CALL_INDIRECT_OPERANDS };

/* A declaration; add_block(&op->regions[0], type->inputs) gives it a body. */
Op *func_func(Builder *b, Text name, const Type *type, bool is_private);
Op *func_call(Builder *b, const Op *function, Values arguments);
Op *func_return(Builder *b, Values values);
