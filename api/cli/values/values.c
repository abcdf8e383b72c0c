#include "api/cli/values/values.h"

#include "dialects/core/ir/numbers.h"
#include "jit/runtime/array.h"
#include "jit/runtime/context.h"
#include "jit/runtime/memory.h"

#include <stdlib.h>

kiln_element part_of(kiln_element element) {
    return is_complex_element(element) ? find_element(KILN_FLOAT, element_info(element)->bits / 2)
                                       : element;
}

kiln_error *new_array(kiln_element element, int rank, const int64_t *sizes, kiln_value *out) {
    int64_t size = (int64_t)kiln_element_size(element), bytes = dense_bytes(rank, sizes, size);
    Allocation *memory = bytes < 0 ? NULL : allocate_from(NULL, (size_t)bytes, (size_t)size);
    char shape[SIZES_TEXT_ROOM];
    if (!memory)
        return make_error(NULL, KILN_OUT_OF_MEMORY, "there is no room for an array of sizes %s",
                          sizes_text(shape, rank, sizes));
    *out = kiln_array(element, memory->data, rank, sizes);
    out->owner = memory;
    return NULL;
}

kiln_error *copy_value(const kiln_value *value, kiln_value *out) {
    *out = *value;
    if (value->kind != KILN_ARRAY)
        return NULL;
    out->owner = NULL;
    CHECK(new_array(value->element, value->rank, value->sizes, out));
    copy_elements(value, out->data);
    return NULL;
}

kiln_value share_value(const kiln_value *value) {
    allocation_retain(value->owner);
    return *value;
}

void release_values(kiln_value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        kiln_value_release(&values[i]);
}

int64_t count_elements(const kiln_value *value) {
    return dense_bytes(value->rank, value->sizes, 1);
}

bool is_dense_value(const kiln_value *value) {
    ArrayView view = view_of_value(value, 1);
    return is_dense_array(&view);
}

const char *element_at(const kiln_value *value, int64_t position) {
    if (value->kind == KILN_SCALAR)
        return (const char *)&value->scalar;
    int64_t offset = 0;
    for (int d = value->rank; d-- > 0; position /= value->sizes[d])
        offset += position % value->sizes[d] * value->strides[d];
    return offset_by(value->data, offset, (int64_t)kiln_element_size(value->element));
}

void copy_elements(const kiln_value *value, void *dense) {
    int64_t size = (int64_t)kiln_element_size(value->element);
    kiln_value target = kiln_array(value->element, dense, value->rank, value->sizes);
    ArrayView from = view_of_value(value, size), to = view_of_value(&target, size);
    from.data = value->kind == KILN_SCALAR ? (char *)&value->scalar : value->data;
    copy_array(&(kiln_context){0}, &from, &to);
}

static Uint128 load_bits(kiln_element element, const char *at) {
    Uint128 bits = 0;
    memcpy(&bits, at, kiln_element_size(element));
    return bits;
}

Int128 load_integer(kiln_element element, const char *at) {
    Uint128 bits = load_bits(element, at);
    uint32_t width = element_info(element)->bits;
    return is_unsigned_element(element) ? (Int128)truncate_bits(bits, width)
                                        : sign_extend(bits, width);
}

const char *integer_text(char text[INTEGER_TEXT_ROOM], kiln_element element, const char *at) {
    Int128 number = load_integer(element, at);
    bool is_negative = number < 0 && !is_unsigned_element(element);
    Uint128 size = is_negative ? -(Uint128)number : (Uint128)number;
    char *start = text + INTEGER_TEXT_ROOM - 1;
    *start = '\0';
    do
        *--start = (char)('0' + size % 10);
    while (size /= 10);
    if (is_negative)
        *--start = '-';
    return start;
}

double load_number(kiln_element element, const char *at) {
    float single;
    if (element == KILN_F32)
        return *(float *)memcpy(&single, at, sizeof single);
    return is_float_element(element) ? float_from_bits(element, load_bits(element, at))
                                     : (double)load_integer(element, at);
}

void store_integer(kiln_element element, char *at, Int128 number) {
    Uint128 bits = truncate_bits((Uint128)number, element_info(element)->bits);
    memcpy(at, &bits, kiln_element_size(element));
}

void store_float(kiln_element element, char *at, double number) {
    uint64_t bits = float_to_bits(element, number);
    memcpy(at, &bits, kiln_element_size(element));
}
