/* The rules for types and attributes that any op's row can name. */
#pragma once

#include "dialects/core/op_info.h"

/* Looks among the dialect's own rules first. NULL if there is none. */
const Rule *find_rule(const Dialect *dialect, PartKind kind, Text name);

/* The type that an attribute lends to a rule such as same(value), or NULL. */
const Type *type_in_attr(const Attr *attr);
