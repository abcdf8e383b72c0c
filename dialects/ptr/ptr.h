/* The ptr dialect, whose pointers become memrefs and come from them. Only ptr.from_ptr outlasts
 * passes/legalize/llvm.c. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect ptr_dialect;

/* The `data` of a masked op's row is the name of the op that it becomes. */
enum {
    PTR_ADD = FIRST_CODE(DIALECT_PTR),
    PTR_CONSTANT,
    PTR_DIFF,
    PTR_FROM_PTR,
    PTR_GATHER,
    PTR_GET_METADATA,
    PTR_LOAD,
    PTR_MASKED_LOAD,
    PTR_MASKED_STORE,
    PTR_SCATTER,
    PTR_STORE,
    PTR_TO_PTR,
    PTR_TYPE_OFFSET,
};

/* The address that a ptr.constant gives. False if its value is neither null nor an address. */
bool constant_address(const Op *op, uint64_t *out);
