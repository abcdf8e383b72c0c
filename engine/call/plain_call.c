#include "engine/call/plain_call.h"

#include "jit/runtime/buffers.h"

typedef struct PlainSlot {
    void *address;
    Extent extent;
    AnyDescriptor array; /* or a scalar result */
} PlainSlot;

static bool is_plain_type(const ValueType *type) {
    return !is_foreign_type(type) && !is_unranked_type(type) &&
           (type->offset == 0 || type->offset == DYNAMIC);
}

bool has_plain_signature(const Export *function) {
    const Signature *signature = &function->signature;
    bool is_plain = signature->argument_count + signature->result_count <= FEW_OPERANDS;
    for (size_t i = 0; i < signature->argument_count; i++)
        is_plain &= is_plain_type(&signature->arguments[i]) &&
                    !(is_tensor_type(&signature->arguments[i]) && function->may_write);
    for (size_t i = 0; i < signature->result_count; i++)
        is_plain &=
            is_plain_type(&signature->results[i]) &&
            !(is_array_type(&signature->results[i]) && function->version->mutable_globals.count);
    return is_plain;
}

static inline bool is_of_type(const ValueType *type, const kiln_value *value) {
    return value->kind == type->info.kind &&
           (value->element == type->info.element || takes_element(type, value->element));
}

static inline bool admits(int64_t fixed, int64_t given) {
    return fixed == DYNAMIC || fixed == given;
}

/* False unless the array is dense, has elements, and fits the type. */
static inline bool describe_dense(const ValueType *type, const kiln_value *value, PlainSlot *slot) {
    int rank = type->info.rank;
    if (value->rank != rank || !value->data || !is_aligned_for(type, value))
        return false;
    Descriptor *array = slot->address = &slot->array.ranked;
    *array = (Descriptor){NULL, value->data, 0};
    int64_t count = 1, bytes;
    for (int d = rank; d-- > 0;) {
        int64_t size = array->shape[d] = value->sizes[d];
        int64_t stride = array->shape[rank + d] = value->strides[d];
        if (size <= 0 || stride != count || !admits(type->sizes[d], size) ||
            !admits(type->strides[d], stride) || __builtin_mul_overflow(count, size, &count))
            return false;
    }
    if (__builtin_mul_overflow(count, type->element_size, &bytes))
        return false;
    slot->extent = (Extent){(uintptr_t)value->data, (uintptr_t)value->data + (uintptr_t)bytes};
    return true;
}

static inline bool pass_argument(const ValueType *type, const kiln_value *value, PlainSlot *slot) {
    if (!is_of_type(type, value))
        return false;
    if (is_array_type(type))
        return !(is_written_type(type) && value->flags & KILN_READ_ONLY) &&
               describe_dense(type, value, slot);
    slot->address = (void *)&value->scalar;
    slot->extent = (Extent){0};
    return true;
}

/* The slots from `first` up to this one are filled in. */
static inline bool pass_result(const ValueType *type, const kiln_value *value,
                               const PlainSlot *first, PlainSlot *slot) {
    if (value->kind == KILN_EMPTY) {
        slot->address = &slot->array;
        slot->extent = (Extent){0};
        slot->array.ranked = (Descriptor){0}; /* which also covers the largest scalar */
        return !is_array_type(type) || is_tensor_type(type);
    }
    bool is_offered = value->flags == KILN_OFFERED && is_tensor_type(type);
    if (!is_array_type(type) || (value->flags != KILN_SUPPLIED && !is_offered) ||
        !is_of_type(type, value) || !describe_dense(type, value, slot))
        return false;
    slot->array.ranked.owner = is_offered ? OFFERED_OWNER : NULL;
    for (const PlainSlot *other = first; other < slot; other++)
        if (extents_overlap(slot->extent, other->extent))
            return false;
    return true;
}

/* With nothing on loan, a new tensor is a buffer of its own. */
static inline void take_result(const ValueType *type, const PlainSlot *slot, kiln_value *out) {
    if (!is_array_type(type)) {
        set_scalar(out, type->info.element, &slot->array);
    } else if (out->kind == KILN_EMPTY ||
               (out->flags == KILN_OFFERED && slot->array.ranked.owner != OFFERED_OWNER)) {
        read_descriptor(type, &slot->array.ranked, type->info.rank, out);
        out->owner = slot->array.ranked.owner;
    }
}

bool call_plainly(kiln_context *context, const Export *function, const Operands *operands,
                  int *status) {
    const Signature *signature = &function->signature;
    size_t argument_count = signature->argument_count, result_count = signature->result_count;
    if (!function->is_plain || context->loans.count || operands->argument_count != argument_count ||
        operands->result_count != result_count)
        return false;
    PlainSlot slots[FEW_OPERANDS], *results = slots + argument_count;
    void *words[1 + FEW_OPERANDS];
    words[0] = (void *)&context;
    for (size_t i = 0; i < argument_count; i++) {
        const ValueType *type = &signature->arguments[i];
        if (!pass_argument(type, &operands->arguments[i], &slots[i]))
            return false;
        words[1 + result_count + i] =
            type->passing == PASS_POINTER ? (void *)&slots[i].address : slots[i].address;
    }
    for (size_t i = 0; i < result_count; i++) {
        if (!pass_result(&signature->results[i], &operands->results[i], slots, &results[i]))
            return false;
        words[1 + i] = (void *)&results[i].address;
    }
    *status = call_entry_point(function->interface, function->info.entry, words);
    for (size_t i = 0; *status == 0 && i < result_count; i++)
        take_result(&signature->results[i], &results[i], &operands->results[i]);
    return true;
}
