/* The ml_program dialect: global tensors. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect ml_program_dialect;

enum {
    ML_PROGRAM_GLOBAL = FIRST_CODE(DIALECT_ML_PROGRAM),
    ML_PROGRAM_GLOBAL_LOAD,
    ML_PROGRAM_GLOBAL_LOAD_CONST,
    ML_PROGRAM_GLOBAL_STORE,
};
