#include "jit/runtime/array.h"

#include "jit/runtime/context.h"

#include <stdio.h>

bool is_empty_array(const ArrayView *array) {
    for (int64_t d = 0; d < array->rank; d++)
        if (array->sizes[d] <= 0)
            return true;
    return false;
}

bool is_dense_array(const ArrayView *array) {
    uint64_t stride = 1;
    for (int64_t d = array->rank; d-- > 0; stride *= (uint64_t)array->sizes[d])
        if (array->sizes[d] != 1 && (uint64_t)array->strides[d] != stride)
            return is_empty_array(array);
    return true;
}

Extent extent_of(const ArrayView *array) {
    uintptr_t first = (uintptr_t)first_element(array), size = (uintptr_t)array->element_size;
    Extent extent = {first, first + size};
    for (int64_t d = 0; d < array->rank; d++) {
        if (array->sizes[d] <= 0)
            return (Extent){0};
        uintptr_t reach = (uintptr_t)(array->sizes[d] - 1) * (uintptr_t)array->strides[d] * size;
        *(array->strides[d] < 0 ? &extent.begin : &extent.end) += reach;
    }
    return extent;
}

int64_t dense_bytes(int64_t rank, const int64_t *sizes, int64_t element_size) {
    int64_t bytes = element_size;
    bool overflows = false, is_empty = false;
    for (int64_t d = 0; d < rank; d++) {
        if (sizes[d] < 0)
            return -1;
        is_empty |= sizes[d] == 0;
        overflows |= __builtin_mul_overflow(bytes, sizes[d], &bytes);
    }
    return overflows && !is_empty ? -1 : bytes;
}

void set_dense_strides(int64_t rank, const int64_t *sizes, int64_t *strides) {
    uint64_t stride = 1;
    for (int64_t d = rank; d-- > 0; stride *= (uint64_t)sizes[d])
        strides[d] = (int64_t)stride;
}

bool same_sizes(const ArrayView *a, const ArrayView *b) {
    return a->rank == b->rank && memcmp(a->sizes, b->sizes, (size_t)a->rank * sizeof(int64_t)) == 0;
}

const char *sizes_text(char out[SIZES_TEXT_ROOM], int64_t rank, const int64_t *sizes) {
    char *end = stpcpy(out, "[");
    for (int64_t d = 0; d < rank; d++) {
        end = stpcpy(end, d ? ", " : "");
        end += sizes[d] == DYNAMIC ? sprintf(end, "?") : sprintf(end, "%" PRId64, sizes[d]);
    }
    stpcpy(end, "]");
    return out;
}

/* One loop of a copy. The steps are in bytes. */
typedef struct CopyLoop {
    int64_t count, from_step, to_step;
} CopyLoop;

/* Loops, innermost first, around the copy of a run of bytes. */
typedef struct CopyPlan {
    int64_t run;
    size_t depth;
    CopyLoop loops[MAX_RANK];
} CopyPlan;

static CopyPlan plan_copy(const ArrayView *from, const ArrayView *to) {
    CopyPlan plan = {.run = from->element_size};
    for (int64_t d = from->rank; d-- > 0;) {
        if (from->sizes[d] == 1)
            continue;
        CopyLoop loop = {from->sizes[d], from->strides[d] * from->element_size,
                         to->strides[d] * from->element_size};
        if (plan.depth == 0 && loop.from_step == plan.run && loop.to_step == plan.run)
            plan.run *= loop.count;
        else
            plan.loops[plan.depth++] = loop;
    }
    return plan;
}

static inline void copy_runs(const char *from, char *to, CopyLoop loop, size_t run) {
    for (int64_t i = 0; i < loop.count; i++)
        memmove(to + i * loop.to_step, from + i * loop.from_step, run);
}

static void copy_innermost(const char *from, char *to, CopyLoop loop, int64_t run) {
    switch (run) { /* a constant length makes the move one instruction */
    case 1:
        copy_runs(from, to, loop, 1);
        break;
    case 2:
        copy_runs(from, to, loop, 2);
        break;
    case 4:
        copy_runs(from, to, loop, 4);
        break;
    case 8:
        copy_runs(from, to, loop, 8);
        break;
    default:
        copy_runs(from, to, loop, (size_t)run);
    }
}

/* The two innermost loops, in strips, so that a transpose uses each line that it fetches. */
static void copy_plane(const char *from, char *to, const CopyPlan *plan) {
    CopyLoop inner = plan->loops[0], outer = plan->loops[1];
    bool is_transpose = imaxabs(outer.from_step) < imaxabs(inner.from_step) ||
                        imaxabs(outer.to_step) < imaxabs(inner.to_step);
    int64_t width = is_transpose ? 16 : inner.count;
    for (int64_t first = 0; first < inner.count; first += width) {
        CopyLoop strip = {min_i64(width, inner.count - first), inner.from_step, inner.to_step};
        for (int64_t i = 0; i < outer.count; i++)
            copy_innermost(from + first * inner.from_step + i * outer.from_step,
                           to + first * inner.to_step + i * outer.to_step, strip, plan->run);
    }
}

static void copy_nest(const char *from, char *to, const CopyPlan *plan, size_t depth) {
    if (depth == 0) {
        memmove(to, from, (size_t)plan->run);
    } else if (depth == 1) {
        copy_innermost(from, to, plan->loops[0], plan->run);
    } else if (depth == 2) {
        copy_plane(from, to, plan);
    } else {
        CopyLoop loop = plan->loops[depth - 1];
        for (int64_t i = 0; i < loop.count; i++)
            copy_nest(from + i * loop.from_step, to + i * loop.to_step, plan, depth - 1);
    }
}

void copy_array(kiln_context *context, const ArrayView *from, const ArrayView *to) {
    char *source = first_element(from), *target = first_element(to);
    size_t stride_bytes = (size_t)from->rank * sizeof(int64_t);
    if (is_empty_array(from) ||
        (source == target && memcmp(from->strides, to->strides, stride_bytes) == 0))
        return;
    CopyPlan plan = plan_copy(from, to);
    copy_nest(source, target, &plan, plan.depth);
    context->header.bytes_copied += dense_bytes(from->rank, from->sizes, from->element_size);
}

void rt_copy(kiln_context *context, const Descriptor *from, const Descriptor *to, int64_t rank,
             int64_t element_size) {
    ArrayView source = view_of_descriptor(from, rank, element_size);
    ArrayView target = view_of_descriptor(to, rank, element_size);
    copy_array(context, &source, &target);
}

kiln_value dense_value(kiln_element element, void *data, int rank, const int64_t *sizes) {
    kiln_value array = {.kind = KILN_ARRAY, .element = element, .rank = rank, .data = data};
    if (rank > 0 && !sizes)
        array.rank = -1;
    if (array.rank > 0 && rank <= MAX_RANK) {
        memcpy(array.sizes, sizes, (size_t)rank * sizeof *sizes);
        set_dense_strides(rank, sizes, array.strides);
    }
    return array;
}
