#include "jit/runtime/buffers.h"

/* A slot whose `owner` is an Allocation. Lives in scratch memory. */
typedef struct Delivery {
    Descriptor *slot;
    void *scratch_mark;
    struct Delivery *previous;
} Delivery;

Ledger *open_ledger(kiln_context *context) {
    Ledger *ledger = &context->call->ledger;
    if (context->open_loops)
        pthread_mutex_lock(&ledger->lock);
    return ledger;
}

void close_ledger(kiln_context *context) {
    if (context->open_loops)
        pthread_mutex_unlock(&context->call->ledger.lock);
}

int check_memory_limit(kiln_context *context, const Site *site, int64_t bytes) {
    if (bytes < 0)
        return fail_call(context, KILN_TRAP_ALLOCATION, site,
                         "the size of an allocation is negative or too large");
    int64_t limit = context->call->memory_limit;
    int64_t held = context->call->ledger.bytes + scratch_in_use(&context->scratch);
    if (limit && bytes > limit - held)
        return fail_call(context, KILN_OUT_OF_MEMORY, site,
                         "allocating %" PRId64 " bytes would pass the call's limit of %" PRId64,
                         bytes, limit);
    return 0;
}

int fail_to_allocate(kiln_context *context, const Site *site, int64_t bytes) {
    return fail_call(context, KILN_OUT_OF_MEMORY, site, "cannot allocate %" PRId64 " bytes", bytes);
}

/* With the ledger open. `more` is about to be added to it. */
static void note_peak(kiln_context *context, int64_t more) {
    Ledger *ledger = &context->call->ledger;
    int64_t held = ledger->bytes + scratch_in_use(&context->scratch);
    ledger->peak_bytes = max_i64(ledger->peak_bytes, held + more);
}

Allocation *allocate_buffer(kiln_context *context, const Site *site, int64_t bytes,
                            int64_t alignment) {
    if (check_memory_limit(context, site, bytes))
        return NULL;
    const Heap *allocator = heap_in(&context->call->allocator);
    Allocation *allocation =
        allocator ? allocate_from(allocator, (size_t)bytes, (size_t)alignment)
                  : allocate_reusable(context->runtime->spares, (size_t)bytes, (size_t)alignment);
    if (!allocation) {
        fail_to_allocate(context, site, bytes);
        return NULL;
    }
    open_ledger(context)->allocations++;
    note_peak(context, bytes);
    close_ledger(context);
    return allocation;
}

static int hold_buffer(kiln_context *context, const Site *site, Allocation *allocation,
                       bool can_be_freed) {
    Ledger *ledger = open_ledger(context);
    bool is_held = ledger_find(ledger, allocation->data) != NULL;
    Holding *added = is_held ? NULL : ledger_add(ledger, allocation);
    if (added)
        added->can_be_freed = can_be_freed;
    close_ledger(context);
    if (!added)
        allocation_release(allocation);
    return is_held || added ? 0 : fail_call_with(context, site, out_of_memory());
}

int adopt_buffer(kiln_context *context, const Site *site, Allocation *allocation) {
    return hold_buffer(context, site, allocation, allocation->references == 1);
}

static bool is_counted(const void *owner) { return owner && owner != CONSTANT_OWNER; }

Allocation *buffer_of(kiln_context *context, const void *owner) {
    if (!is_counted(owner))
        return NULL;
    Holding *holding = ledger_find(open_ledger(context), owner);
    Allocation *allocation = holding ? holding->allocation : NULL;
    close_ledger(context);
    return allocation;
}

int clone_array(kiln_context *context, const Site *site, const ArrayView *array, kiln_value *out) {
    int64_t bytes = dense_bytes(array->rank, array->sizes, array->element_size);
    Allocation *buffer = allocate_buffer(context, site, bytes, CACHE_LINE);
    if (!buffer)
        return STATUS_TRAPPED;
    kiln_value copy = dense_value(array->element, buffer->data, (int)array->rank, array->sizes);
    copy.owner = buffer;
    ArrayView target = view_of_value(&copy, array->element_size);
    copy_array(context, array, &target);
    *out = copy;
    return 0;
}

int rt_is_writable(kiln_context *context, const void *owner) {
    const Allocation *buffer = buffer_of(context, owner);
    return buffer ? !buffer->is_constant : owner != CONSTANT_OWNER;
}

void *rt_allocate(kiln_context *context, const Site *site, int64_t bytes, int64_t alignment,
                  int can_be_freed) {
    Allocation *allocation = allocate_buffer(context, site, bytes, alignment);
    bool is_held = allocation && hold_buffer(context, site, allocation, can_be_freed) == 0;
    return is_held ? allocation->data : NULL;
}

/* NULL if it has no room, which is no failure. */
static void *take_local(kiln_context *context, int64_t bytes) {
    Ledger *ledger = open_ledger(context);
    Allocation *allocation = allocate_from(&context->call->local.heap, (size_t)bytes, CACHE_LINE);
    bool is_held = allocation && ledger_add(ledger, allocation);
    if (is_held)
        note_peak(context, 0);
    else
        allocation_release(allocation);
    close_ledger(context);
    return is_held ? allocation->data : NULL;
}

void *rt_allocate_local(kiln_context *context, const Site *site, int64_t bytes) {
    if (check_memory_limit(context, site, bytes))
        return NULL;
    void *data = heap_in(&context->call->allocator) ? NULL : take_local(context, bytes);
    return data ? data : rt_allocate(context, site, bytes, CACHE_LINE, false);
}

void rt_retain(kiln_context *context, void *owner) {
    if (!is_counted(owner))
        return;
    Holding *holding = ledger_find(open_ledger(context), owner);
    if (holding)
        holding->references++;
    close_ledger(context);
}

void rt_release(kiln_context *context, void *owner) {
    if (!is_counted(owner))
        return;
    Ledger *ledger = open_ledger(context);
    Holding *holding = ledger_find(ledger, owner);
    if (holding)
        ledger_drop(ledger, holding);
    close_ledger(context);
}

int rt_free(kiln_context *context, const Site *site, void *owner) {
    Ledger *ledger = open_ledger(context);
    Holding *holding = owner ? ledger_find(ledger, owner) : NULL;
    bool can_be_freed = holding && holding->can_be_freed;
    if (can_be_freed) {
        holding->can_be_freed = false;
        ledger_drop(ledger, holding);
    }
    close_ledger(context);
    if (can_be_freed)
        return 0;
    return fail_call(context, KILN_TRAP_BAD_FREE, site, "%s",
                     is_counted(owner) ? "the buffer has already been freed"
                                       : "the call does not own the buffer that it frees");
}

static bool has_one_reference(kiln_context *context, const void *owner) {
    Holding *holding = ledger_find(open_ledger(context), owner);
    bool is_alone = holding->references == 1 && holding->allocation->references == 1;
    close_ledger(context);
    return is_alone;
}

static bool take_loan(Loans loans, const ArrayView *array) {
    for (size_t i = 0; i < loans.count; i++) {
        if (loans.items[i].end && extent_holds(loans.items[i], extent_of(array))) {
            loans.items[i] = (Extent){0};
            return true;
        }
    }
    return false;
}

static int fill_supplied(kiln_context *context, const Site *site, const Descriptor *slot,
                         const ArrayView *result) {
    ArrayView target = view_of_descriptor(slot, result->rank, result->element_size);
    RT_TRY(check_supplied_sizes(context, site, result, &target));
    copy_array(context, result, &target);
    return 0;
}

int check_supplied_sizes(kiln_context *context, const Site *site, const ArrayView *result,
                         const ArrayView *supplied) {
    char wanted[SIZES_TEXT_ROOM], given[SIZES_TEXT_ROOM];
    if (same_sizes(result, supplied))
        return 0;
    return fail_call(context, KILN_TRAP_SHAPE_MISMATCH, site,
                     "a result has sizes %s, but the array supplied for it has %s",
                     sizes_text(wanted, result->rank, result->sizes),
                     sizes_text(given, supplied->rank, supplied->sizes));
}

static int fill_empty(kiln_context *context, const Site *site, Descriptor *slot,
                      const Descriptor *result, const ArrayView *array, bool was_tensor) {
    Allocation *buffer = buffer_of(context, result->owner);
    void *mark = rt_scratch_mark(context);
    Delivery *delivery = scratch_take(context, site, sizeof *delivery);
    if (!delivery)
        return STATUS_TRAPPED;
    *slot = (Descriptor){0};
    *delivery = (Delivery){slot, mark, context->deliveries};
    context->deliveries = delivery;

    if (!was_tensor ||
        (buffer ? has_one_reference(context, result->owner) : take_loan(context->loans, array))) {
        memcpy(slot, result, descriptor_size(array->rank));
        slot->owner = allocation_retain(buffer);
        return 0;
    }
    kiln_value copy;
    RT_TRY(clone_array(context, site, array, &copy));
    *slot = (Descriptor){copy.owner, copy.data, 0};
    memcpy(slot->shape, copy.sizes, (size_t)copy.rank * sizeof(int64_t));
    memcpy(slot->shape + copy.rank, copy.strides, (size_t)copy.rank * sizeof(int64_t));
    return 0;
}

/* The usual case of a supplied slot, which leaves nothing to deliver. */
static bool was_computed_into(const Descriptor *slot, const Descriptor *result, int64_t rank) {
    bool is_same = slot->data && slot->data == result->data && slot->offset == result->offset &&
                   !result->owner;
    for (int64_t i = 0; is_same && i < 2 * rank; i++)
        is_same = slot->shape[i] == result->shape[i];
    return is_same;
}

static bool is_supplied_for(const Descriptor *slot, const ArrayView *result) {
    if (!slot->data || slot->owner != OFFERED_OWNER)
        return slot->data;
    ArrayView offered = view_of_descriptor(slot, result->rank, result->element_size);
    return same_sizes(result, &offered);
}

/* The call keeps its hold on a memref, which may be delivered again or used by a calling module. */
int rt_deliver(kiln_context *context, const Site *site, Descriptor *slot, const Descriptor *result,
               int64_t rank, int64_t element_size, int was_tensor) {
    if (was_computed_into(slot, result, rank))
        return 0;
    if (is_counted(result->owner) && !buffer_of(context, result->owner))
        return fail_call(context, KILN_TRAP_BAD_FREE, site, "a result has already been freed");
    ArrayView array = view_of_descriptor(result, rank, element_size);
    RT_TRY(is_supplied_for(slot, &array)
               ? fill_supplied(context, site, slot, &array)
               : fill_empty(context, site, slot, result, &array, was_tensor));
    if (was_tensor)
        rt_release(context, result->owner);
    return 0;
}

void settle_deliveries(kiln_context *context, bool stand) {
    void *mark = NULL;
    for (Delivery *delivery = context->deliveries; delivery; delivery = delivery->previous) {
        mark = delivery->scratch_mark;
        if (!stand) {
            allocation_release(delivery->slot->owner);
            *delivery->slot = (Descriptor){0};
        }
    }
    context->deliveries = NULL;
    rt_scratch_restore(context, mark);
}
