/* The routine behind the complex ops that are not compiled inline. */
#pragma once

#include "dialects/complex/functions.h"
#include "jit/abi.h"

/* As complex_function, in dialects/complex/functions.h. */
void rt_complex(kiln_context *context, ComplexFunction function, uint32_t width, double parts[4]);
