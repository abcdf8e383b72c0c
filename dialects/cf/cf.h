/* The cf dialect: branches and assertions. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

extern const Dialect cf_dialect;

enum {
    CF_ASSERT = FIRST_CODE(DIALECT_CF),
    CF_BR,
    CF_COND_BR,
    CF_SWITCH,
};
