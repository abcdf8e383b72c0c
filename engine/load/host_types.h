/* A type of the IR, as a host is told of it; see describe.c. */
#pragma once

#include "dialects/core/text/printer.h"
#include "kiln/kiln.h"

/* KILN_OTHER unless it is a scalar type that a kiln_value can hold. */
kiln_element element_for(const Type *type);
