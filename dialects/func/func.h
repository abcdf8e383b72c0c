/* The func dialect: functions and calls. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

extern const Dialect func_dialect;

enum {
    FUNC_CALL = FIRST_CODE(DIALECT_FUNC),
    FUNC_CALL_INDIRECT,
    FUNC_CONSTANT,
    FUNC_FUNC,
    FUNC_RETURN,
};
