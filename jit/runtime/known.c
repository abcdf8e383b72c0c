#include "jit/runtime/buffers.h"

typedef struct Axis {
    uint64_t stride, size;
} Axis;

/* The bytes of an array, in no order. Strides are in bytes and fall from one axis to the next. */
typedef struct ByteSet {
    uintptr_t begin;
    size_t count;
    Axis axes[MAX_RANK + 1];
} ByteSet;

typedef struct KnownBuffer {
    const kiln_context *reporter;
    size_t depth;
    const void *owner;
    ByteSet bytes;
} KnownBuffer;

/* False if it spans more than any memory does. The array has elements. */
static bool footprint_of(const ArrayView *array, ByteSet *out) {
    *out = (ByteSet){extent_of(array).begin, 1, {{1, (uint64_t)array->element_size}}};
    for (int64_t d = 0; d < array->rank; d++) {
        Int128 stride = (Int128)array->strides[d] * array->element_size;
        stride = stride < 0 ? -stride : stride;
        if (array->sizes[d] == 1 || stride == 0)
            continue;
        if (array->sizes[d] < 0 || stride > (INT64_MAX >> 4) / (array->sizes[d] - 1))
            return false;
        size_t at = out->count++;
        for (; at && out->axes[at - 1].stride <= stride; at--)
            out->axes[at] = out->axes[at - 1];
        out->axes[at] = (Axis){(uint64_t)stride, (uint64_t)array->sizes[d]};
    }
    return true;
}

/* Joins each axis to the next unless there are gaps between them. */
static void join_axes(ByteSet *bytes) {
    uint64_t length = bytes->axes[bytes->count - 1].size;
    for (size_t a = bytes->count - 1; a-- > 0;) {
        Axis outer = bytes->axes[a];
        bool has_gaps = outer.stride > length;
        length += outer.stride * (outer.size - 1);
        if (has_gaps)
            continue;
        bytes->axes[a] = (Axis){1, length};
        bytes->count = a + 1;
    }
}

/* Splits the view's start and strides among the buffer's axes. If that fails, though there are
 * gaps that the view may step over, each of its slices is tried. */
static bool holds(const ByteSet *buffer, ByteSet view) {
    ByteSet rest = view;
    uint64_t start = view.begin - buffer->begin;
    bool fits = view.begin >= buffer->begin;
    for (const Axis *axis = buffer->axes; fits && axis < buffer->axes + buffer->count; axis++) {
        uint64_t reach = start / axis->stride;
        start %= axis->stride;
        for (size_t a = 0; a < rest.count; a++) {
            reach += rest.axes[a].stride / axis->stride * (rest.axes[a].size - 1);
            rest.axes[a].stride %= axis->stride;
        }
        fits = reach < axis->size;
    }
    if (fits || buffer->count == 1 || view.count == 1)
        return fits;
    Axis outer = view.axes[0];
    memmove(view.axes, view.axes + 1, --view.count * sizeof outer);
    for (uint64_t i = 0; i < outer.size; i++, view.begin += outer.stride)
        if (!holds(buffer, view))
            return false;
    return true;
}

/* Asks only what `reporter` has reported, unless that is NULL. The ledger must be open. */
static bool is_in_buffer(const Call *call, const kiln_context *reporter, const void *owner,
                         const ByteSet *view) {
    const Holding *holding = ledger_find(&call->ledger, owner);
    if (holding)
        return holds(&(ByteSet){(uintptr_t)owner, 1, {{1, holding->allocation->bytes}}}, *view);
    for (size_t i = 0; i < call->known.count; i++) {
        const KnownBuffer *known = &call->known.items[i];
        if (known->owner == owner && (!reporter || known->reporter == reporter) &&
            holds(&known->bytes, *view))
            return true;
    }
    return false;
}

int rt_in_buffer(kiln_context *context, const Descriptor *array, int64_t rank,
                 int64_t element_size) {
    ArrayView view = view_of_descriptor(array, rank, element_size);
    ByteSet bytes;
    for (int64_t d = 0; d < rank; d++)
        if (view.sizes[d] < 0)
            return false;
    if (is_empty_array(&view))
        return true;
    if (!footprint_of(&view, &bytes))
        return false;
    open_ledger(context);
    bool is_inside = is_in_buffer(context->call, NULL, array->owner, &bytes);
    close_ledger(context);
    return is_inside;
}

static bool make_room(const Heap *heap, KnownBuffers *known) {
    if (known->count < known->capacity)
        return true;
    size_t capacity = 2 * known->capacity + 4;
    KnownBuffer *items = heap_zeroed(heap, capacity, sizeof *items);
    if (!items)
        return false;
    if (known->count)
        memcpy(items, known->items, known->count * sizeof *items);
    heap_release(heap, known->items);
    *known = (KnownBuffers){items, known->count, capacity};
    return true;
}

int rt_report_buffer(kiln_context *context, const Descriptor *array, int64_t rank,
                     int64_t element_size) {
    ArrayView view = view_of_descriptor(array, rank, element_size);
    KnownBuffer buffer = {context, context->depth, .owner = array->owner};
    if (is_empty_array(&view) || !footprint_of(&view, &buffer.bytes))
        return 0;
    join_axes(&buffer.bytes);
    KnownBuffers *known = &context->call->known;
    open_ledger(context);
    bool is_new = !is_in_buffer(context->call, context, buffer.owner, &buffer.bytes);
    bool has_room = !is_new || make_room(context->runtime->heap, known);
    if (is_new && has_room)
        known->items[known->count++] = buffer;
    close_ledger(context);
    context->has_reported = true;
    return has_room ? 0 : fail_call_with(context, NULL, out_of_memory());
}

void forget_buffers(kiln_context *context) {
    KnownBuffers *known = &context->call->known;
    size_t kept = 0;
    open_ledger(context);
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i].reporter != context || known->items[i].depth < context->depth)
            known->items[kept++] = known->items[i];
    known->count = kept;
    close_ledger(context);
}
