/* The short way to make the commonest calls: scalars and dense arrays in, and scalars, new tensors
 * or supplied dense arrays out. It refuses nothing; whatever is unusual or wrong is left to call.c.
 */
#pragma once

#include "engine/call/check.h"

enum { FEW_OPERANDS = 8 };

/* Whether calls of the function can ever be plain. */
bool has_plain_signature(const Export *function);
/* False if the call is not plain, and so has not been made. The context is in a call. */
bool call_plainly(kiln_context *context, const Export *function, const Operands *operands,
                  int *status);
