#include "jit/runtime/complex.h"

void rt_complex(UNUSED kiln_context *context, ComplexFunction function, uint32_t width,
                double parts[4]) {
    complex_function(function, width, parts);
}
