/* The sdy (Shardy) dialect, which says how arrays are spread over devices. On one device each of
 * its ops gives back its operand, or runs its body once on its operands. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect sdy_dialect;

enum {
    SDY_MANUAL_COMPUTATION = FIRST_CODE(DIALECT_SDY),
    SDY_MESH,
    SDY_RESHARD,
    SDY_RETURN,
    SDY_SHARDING_CONSTRAINT,
    SDY_SHARDING_GROUP,
};
