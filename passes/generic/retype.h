/* Changes types wherever they occur, and bridges old and new with unrealized casts. */
#pragma once

#include "dialects/core/edit/builder.h"

/* Starts as {convert, data, .known.arena = scratch}. */
typedef struct TypeMap {
    /* Leaves `*out` NULL to have the type's parts converted. Errors go at `location`. */
    Status (*convert)(void *data, const Type *type, Location location, const Type **out);
    void *data;
    Map known;
} TypeMap;

MUST_USE Status map_type(TypeMap *map, const Type *type, Location location, const Type **out);

bool is_bridge(const Op *op);
/* `value` itself, what it was cast from, or a new cast. */
Value *bridge_to(Builder *b, Value *value, const Type *type);
/* `value` in the type that its own becomes. */
MUST_USE Status converted_value(TypeMap *map, Builder *b, Value *value, Value **out);

/* Converts the op's operands, results and type attributes, and the arguments of its blocks and
 * successors. All other ops go on seeing the types that they saw. */
MUST_USE Status retype_op(TypeMap *map, Op *op);
/* Converts every type in `root` at once, which needs no bridges. */
MUST_USE Status retype_all(TypeMap *map, Op *root);

/* Erases those of the list that are unused, and the bridges that only they used. Overwrites the
 * list. */
void erase_unused_bridges(OpList bridges);
/* Erases the bridges that cancel or are unused. */
void reconcile_bridges(Op *root);
