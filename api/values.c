#include "dialects/core/ir/numbers.h"
#include "engine/call/call.h"

size_t kiln_element_size(kiln_element element) { return element_bytes(element); }

const kiln_element_info *kiln_describe_element(kiln_element element) {
    return element_bytes(element) ? element_info(element) : NULL;
}

uint64_t kiln_float_to_bits(kiln_element element, double number) {
    return element_info(element)->family == KILN_FLOAT ? float_to_bits(element, number) : 0;
}

double kiln_float_from_bits(kiln_element element, uint64_t bits) {
    return element_info(element)->family == KILN_FLOAT ? float_from_bits(element, bits) : 0;
}

void kiln_value_release(kiln_value *value) {
    if (value)
        release_value(value);
}

void kiln_owner_release(void *owner) { allocation_release(owner); }

kiln_value kiln_array(kiln_element element, void *data, int rank, const int64_t *sizes) {
    return dense_value(element, data, rank, sizes);
}

kiln_value kiln_const_array(kiln_element element, const void *data, int rank,
                            const int64_t *sizes) {
    kiln_value array = dense_value(element, (void *)data, rank, sizes);
    array.flags = KILN_READ_ONLY;
    return array;
}

kiln_value kiln_output(kiln_element element, void *data, int rank, const int64_t *sizes) {
    kiln_value array = dense_value(element, data, rank, sizes);
    array.flags = KILN_SUPPLIED;
    return array;
}

kiln_value kiln_scalar(kiln_element element, const void *bytes) {
    if (!bytes)
        return (kiln_value){0};
    kiln_value scalar = {.kind = KILN_SCALAR, .element = element};
    memcpy(&scalar.scalar, bytes, element_bytes(element));
    return scalar;
}
