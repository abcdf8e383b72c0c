/* The cf dialect: branches and assertions. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect cf_dialect;

enum {
    CF_ASSERT = FIRST_CODE(DIALECT_CF),
    CF_BR,
    CF_COND_BR,
    CF_SWITCH,
};

/* Operand groups. Each branch's row has `successor_operands`. */
enum { COND_BR_CONDITION, COND_BR_IF_TRUE, COND_BR_IF_FALSE };
enum { SWITCH_FLAG, SWITCH_DEFAULT, SWITCH_CASES };

/* A switch's successor 0 is its default, and successor i + 1 is taken when the flag is this. */
const Attr *switch_case_value(const Op *op, size_t i);

void cf_br(Builder *b, Block *target, Values arguments);
