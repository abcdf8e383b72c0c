#include "engine/call/check.h"

#include <stdio.h>

typedef enum Fault {
    FAULT_NONE,
    FAULT_TYPE,
    FAULT_SIZE,
    FAULT_NO_DATA,
    FAULT_STRIDES,
    FAULT_ALIGNMENT,
    FAULT_READ_ONLY,
    FAULT_NOT_EMPTY,
    FAULT_REPEATS,
} Fault;

static const char *const explanations[] = {
    [FAULT_TYPE] = "",
    [FAULT_SIZE] = ", with a size that is negative or too large",
    [FAULT_NO_DATA] = " whose data is NULL",
    [FAULT_STRIDES] = " with strides ",
    [FAULT_ALIGNMENT] = " that is not aligned to its elements",
    [FAULT_READ_ONLY] = " that is read-only, and it may be written",
    [FAULT_NOT_EMPTY] = " in a slot that is neither empty nor from kiln_output",
    [FAULT_REPEATS] = " with a stride of 0",
};

static inline Fault fault_in_value(const ValueType *type, const kiln_value *value) {
    if (value->kind != type->info.kind ||
        (value->element != type->info.element && !takes_element(type, value->element)))
        return FAULT_TYPE;
    if (value->kind == KILN_SCALAR)
        return FAULT_NONE;
    if (!takes_sizes(type, value))
        return FAULT_TYPE;
    int64_t bytes = dense_bytes(value->rank, value->sizes, type->element_size);
    if (bytes < 0)
        return FAULT_SIZE;
    return bytes && !value->data ? FAULT_NO_DATA : FAULT_NONE;
}

static inline Fault fault_in_argument(const ValueType *type, const kiln_value *value) {
    Fault fault = fault_in_value(type, value);
    if (fault || value->kind == KILN_SCALAR)
        return fault;
    if (is_written_type(type) && value->flags & KILN_READ_ONLY)
        return FAULT_READ_ONLY;
    if (is_tensor_type(type))
        return FAULT_NONE;
    if (!takes_strides(type, value))
        return FAULT_STRIDES;
    return is_aligned_for(type, value) ? FAULT_NONE : FAULT_ALIGNMENT;
}

static Fault fault_in_slot(const ValueType *type, const kiln_value *slot) {
    if (slot->kind == KILN_EMPTY)
        return FAULT_NONE;
    if (slot->kind != KILN_ARRAY || !(slot->flags & KILN_SUPPLIED))
        return FAULT_NOT_EMPTY;
    Fault fault = fault_in_value(type, slot);
    ArrayView view = view_of_value(slot, type->element_size);
    for (int d = 0; !fault && d < slot->rank; d++)
        if (slot->strides[d] == 0 && slot->sizes[d] > 1 && !is_empty_array(&view))
            return FAULT_REPEATS;
    return !fault && slot->flags & KILN_READ_ONLY ? FAULT_READ_ONLY : fault;
}

static void word_value(char *out, size_t size, const kiln_value *value) {
    char sizes[SIZES_TEXT_ROOM];
    const char *element = element_name(value->element);
    if (value->kind == KILN_SCALAR)
        snprintf(out, size, "a scalar %s", element);
    else if (value->kind != KILN_ARRAY)
        snprintf(out, size, "an empty value");
    else if ((uint32_t)value->rank > MAX_RANK)
        snprintf(out, size, "an array of rank %d", value->rank);
    else
        snprintf(out, size, "an array of %s of sizes %s", element,
                 sizes_text(sizes, value->rank, value->sizes));
}

/* One argument or result. */
typedef struct CheckedValue {
    const char *role, *function;
    size_t index;
    const Site *site;
} CheckedValue;

static int refuse(kiln_context *context, CheckedValue at, Fault fault, const ValueType *type,
                  const kiln_value *value) {
    char given[2 * SIZES_TEXT_ROOM], strides[SIZES_TEXT_ROOM] = "";
    word_value(given, sizeof given, value);
    if (fault == FAULT_STRIDES)
        sizes_text(strides, value->rank, value->strides);
    return fail_call(context, KILN_BAD_ARGUMENT, at.site,
                     "%s %zu of '@%s' must be %s, but is %s%s%s", at.role, at.index, at.function,
                     type->info.text, given, explanations[fault], strides);
}

static int refuse_count(kiln_context *context, const Export *function, const char *verb,
                        const char *noun, size_t wanted, size_t given) {
    return fail_call(context, KILN_BAD_ARGUMENT, NULL, "'@%s' %s %zu %s%s, but the call has %zu",
                     function->info.name, verb, wanted, noun, wanted == 1 ? "" : "s", given);
}

int check_call(kiln_context *context, const Export *function, const Operands *operands) {
    const Signature *signature = &function->signature;
    const char *name = function->info.name;
    if (function->foreign_type)
        return fail_call(context, KILN_UNSUPPORTED, NULL,
                         "'@%s' cannot be called from the host, which has no values of type %s",
                         name, function->foreign_type->info.text);
    if (operands->argument_count != signature->argument_count)
        return refuse_count(context, function, "takes", "argument", signature->argument_count,
                            operands->argument_count);
    if (operands->result_count != signature->result_count)
        return refuse_count(context, function, "gives", "result", signature->result_count,
                            operands->result_count);
    for (size_t i = 0; i < signature->argument_count; i++) {
        Fault fault = fault_in_argument(&signature->arguments[i], &operands->arguments[i]);
        if (fault)
            return refuse(context, (CheckedValue){"argument", name, i, NULL}, fault,
                          &signature->arguments[i], &operands->arguments[i]);
    }
    for (size_t i = 0; i < signature->result_count; i++) {
        Fault fault = fault_in_slot(&signature->results[i], &operands->results[i]);
        if (fault)
            return refuse(context, (CheckedValue){"result", name, i, NULL}, fault,
                          &signature->results[i], &operands->results[i]);
    }
    return 0;
}

int check_host_result(kiln_context *context, const Site *site, const Import *import, size_t index,
                      const kiln_value *result) {
    const ValueType *type = &import->signature.results[index];
    Fault fault = fault_in_value(type, result);
    CheckedValue at = {"result", import->name.data, index, site};
    return fault ? refuse(context, at, fault, type, result) : 0;
}
