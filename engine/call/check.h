/* Checks the values that a host passes against the types that code was compiled for. */
#pragma once

#include "engine/version.h"

typedef struct Operands {
    const kiln_value *arguments;
    size_t argument_count;
    kiln_value *results;
    size_t result_count;
} Operands;

/* Both return 0, or fail the call. */
int check_call(kiln_context *context, const Export *function, const Operands *operands);
int check_host_result(kiln_context *context, const Site *site, const Import *import, size_t index,
                      const kiln_value *result);

static inline bool is_aligned_for(const ValueType *type, const kiln_value *array) {
    return ((uintptr_t)array->data & (uintptr_t)(type->alignment - 1)) == 0;
}

/* `bytes` has room for the largest scalar, and is zero past this one. */
static inline void set_scalar(kiln_value *value, kiln_element element, const void *bytes) {
    *value = (kiln_value){.kind = KILN_SCALAR, .element = element};
    memcpy(&value->scalar, bytes, sizeof value->scalar);
}
