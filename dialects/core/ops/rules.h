/* The rules for types and attributes that any op's row can name. */
#pragma once

#include "dialects/core/ops/op_info.h"

/* Looks among the dialect's own rules first. NULL if there is none. */
const Rule *find_rule(const Dialect *dialect, PartKind kind, Text name);

/* The type that an attribute lends to a rule such as same(value), or NULL. */
const Type *type_in_attr(const Attr *attr);

/* The only type that an operand or result can have, or that an attribute's value (each element, in
 * a dense array) has; NULL if its rule leaves a choice. */
const Type *fixed_type_of(Context *context, const Part *part);
/* For a part with no `source`. */
bool part_admits_type(const Part *part, const Type *type);
bool part_admits_attr(const Part *part, const Attr *attr);
/* Completes "must be ...". */
const char *wanted_by(Context *context, const Part *part);
