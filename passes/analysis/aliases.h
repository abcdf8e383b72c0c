/* Which memrefs may share memory, judged from where they come from. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Each allocation and each tensor argument is a class of its own, and all other memory from outside
 * the function is one more. No element is written through one class and reached through another.
 * NULL stands for any class. */
const void *alias_class(const Value *memref);
/* Also tells globals apart, and knows what cannot be a buffer that is allocated later. */
bool may_overlap(Value *a, Value *b);
