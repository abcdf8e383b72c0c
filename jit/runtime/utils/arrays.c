/* The utilities that compare, copy and sort arrays. */
#include "jit/runtime/utils/utils.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_REPORTED_DIFFERENCES = 10 };

typedef struct Comparison {
    kiln_element element;
    ArrayView actual, expected;
    int64_t differences;
    Writer report;
} Comparison;

static bool elements_agree(const Comparison *c, const char *actual, const char *expected) {
    kiln_element part = c->element == KILN_COMPLEX_F32 ? KILN_F32 : KILN_F64;
    size_t size = (size_t)c->actual.element_size;
    if (c->element == KILN_COMPLEX_F32 || c->element == KILN_COMPLEX_F64)
        return float_at(part, actual) == float_at(part, expected) &&
               float_at(part, actual + size / 2) == float_at(part, expected + size / 2);
    if (c->element != KILN_F32 && c->element != KILN_F64)
        return memcmp(actual, expected, size) == 0;
    double a = float_at(c->element, actual), b = float_at(c->element, expected);
    double tolerance = c->element == KILN_F32 ? 1e-6 : 1e-12;
    return isfinite(a) && isfinite(b) && fabs(a - b) <= tolerance * fabs(b);
}

static void compare_from(Comparison *c, int64_t dim, int64_t actual_offset,
                         int64_t expected_offset) {
    if (dim < c->actual.rank) {
        for (int64_t i = 0; i < c->actual.sizes[dim]; i++)
            compare_from(c, dim + 1, actual_offset + i * c->actual.strides[dim],
                         expected_offset + i * c->expected.strides[dim]);
        return;
    }
    const char *actual = offset_by(c->actual.data, actual_offset, c->actual.element_size);
    const char *expected = offset_by(c->expected.data, expected_offset, c->actual.element_size);
    if (elements_agree(c, actual, expected) || c->differences++ >= MAX_REPORTED_DIFFERENCES)
        return;
    write_element(&c->report, c->element, actual);
    write_format(&c->report, " != ");
    write_element(&c->report, c->element, expected);
    write_format(&c->report, " offset = %" PRId64 "\n", actual_offset);
}

/* Gives the number of elements that differ, or -1 if the shapes do. Layouts need not agree, since
 * bufferization chooses those of tensors. */
int run_verify(const BuiltinCall *call) {
    Comparison c = {
        .element = utility_of(call)->element,
        .actual = array_argument(call, 0),
        .expected = array_argument(call, 1),
        .report = {.context = call->context, .is_aside = true},
    };
    if (same_sizes(&c.actual, &c.expected)) {
        compare_from(&c, 0, c.actual.offset, c.expected.offset);
    } else {
        c.differences = -1;
        write_layout(&c.report, &c.actual);
        write_layout(&c.report, &c.expected);
    }
    flush_writer(&c.report);
    return return_integer(call, c.differences);
}

int run_copy(const BuiltinCall *call) {
    ArrayView from = array_argument(call, 1), to = array_argument(call, 2);
    int64_t size = integer_argument(call, 0);
    if (!same_sizes(&from, &to) || from.element_size != size || to.element_size != size)
        return fail_call(call->context, KILN_TRAP_SHAPE_MISMATCH, call->site,
                         "memrefCopy needs arrays of one shape, with elements of %" PRId64 " bytes",
                         size);
    RT_TRY(check_writable(call, 2));
    copy_array(call->context, &from, &to);
    return 0;
}

int dense_row_argument(const BuiltinCall *call, size_t index, ArrayView *out) {
    *out = array_argument(call, index);
    if (out->rank == 1 && is_dense_array(out))
        return 0;
    return fail_call(call->context, KILN_TRAP_SHAPE_MISMATCH, call->site,
                     "%s needs an array of rank 1 and stride 1", call->builtin->name);
}

/* NaNs go last. */
static int order_elements(const void *lhs, const void *rhs, void *element) {
    kiln_element type = *(const kiln_element *)element;
    if (type == KILN_I64)
        return (*(const int64_t *)lhs > *(const int64_t *)rhs) -
               (*(const int64_t *)lhs < *(const int64_t *)rhs);
    double a = float_at(type, lhs), b = float_at(type, rhs);
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

int run_sort(const BuiltinCall *call) {
    ArrayView array;
    RT_TRY(dense_row_argument(call, 1, &array));
    RT_TRY(check_writable(call, 1));
    int64_t count = integer_argument(call, 0);
    if (count < 0 || count > array.sizes[0])
        return fail_call(call->context, KILN_TRAP_OUT_OF_BOUNDS, call->site,
                         "cannot sort %" PRId64 " elements of %" PRId64, count, array.sizes[0]);
    kiln_element element = utility_of(call)->element;
    if (count > 1)
        qsort_r(first_element(&array), (size_t)count, (size_t)array.element_size, order_elements,
                &element);
    return 0;
}
