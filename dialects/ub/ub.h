/* The ub dialect: poison and unreachable code. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect ub_dialect;

enum {
    UB_POISON = FIRST_CODE(DIALECT_UB),
    UB_UNREACHABLE,
};
