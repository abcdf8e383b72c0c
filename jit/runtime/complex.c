#include "jit/runtime/complex.h"

#include "dialects/complex/functions.h"

void rt_complex(UNUSED kiln_context *context, OpCode code, uint32_t width, double parts[4]) {
    complex_function(code, width, parts);
}
