/* The builtin dialect: modules and unrealized casts. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect builtin_dialect;

enum {
    BUILTIN_MODULE = FIRST_CODE(DIALECT_BUILTIN),
    BUILTIN_UNREALIZED_CONVERSION_CAST,
};

Value *unrealized_cast(Builder *b, Value *value, const Type *type);
