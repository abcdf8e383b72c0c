#include "dialects/arith/arith.h"
#include "dialects/core/text/printer.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/tensor.h"

Mixed mixed_of(Value *value) {
    int64_t constant;
    if (constant_i64(value, &constant) && constant >= 0)
        return mixed_int(constant);
    return (Mixed){value, DYNAMIC};
}

Value *mixed_value(Builder *b, Mixed index) {
    return index.value ? index.value : arith_index(b, index.constant);
}

/* DYNAMIC unless it is static or a constant. */
static int64_t known_value(Mixed index) {
    int64_t constant;
    return index.value && constant_i64(index.value, &constant) ? constant : index.constant;
}

bool mixed_equal(Mixed a, Mixed b) {
    if (a.value && a.value == b.value)
        return true;
    return known_value(a) != DYNAMIC && known_value(a) == known_value(b);
}

bool mixed_is(Mixed index, int64_t constant) { return mixed_equal(index, mixed_int(constant)); }

static Mixed combine(Builder *b, OpCode code, int64_t constant, Mixed lhs, Mixed rhs) {
    if (constant != DYNAMIC)
        return mixed_int(constant);
    Value *left = mixed_value(b, lhs), *right = mixed_value(b, rhs);
    return (Mixed){arith_binary(b, code, left, right), DYNAMIC};
}

Mixed mixed_add(Builder *b, Mixed lhs, Mixed rhs) {
    return combine(b, ARITH_ADDI, static_add(lhs.constant, rhs.constant), lhs, rhs);
}

Mixed mixed_mul(Builder *b, Mixed lhs, Mixed rhs) {
    return combine(b, ARITH_MULI, static_mul(lhs.constant, rhs.constant), lhs, rhs);
}

MixedList mixed_list(Ints statics, Values dynamics) {
    MixedList list = {.count = statics.count};
    assert(statics.count <= MAX_RANK);
    for (size_t i = 0, next = 0; i < statics.count; i++) {
        list.items[i].constant = statics.items[i];
        if (statics.items[i] == DYNAMIC)
            list.items[i].value = dynamics.items[next++];
    }
    return list;
}

MixedList op_mixed(const Op *op, const char *statics, size_t group) {
    return mixed_list(op_ints(op, statics), operands(op, group));
}

Ints static_part(Context *context, const MixedList *list) {
    int64_t *items = NEW_ARRAY(context->scratch, int64_t, list->count);
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i].constant;
    return (Ints){items, list->count};
}

Values dynamic_part(Context *context, const MixedList *list) {
    ValueList values = {0};
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].value)
            PUSH(context->scratch, &values, list->items[i].value);
    return VALUES_OF(values);
}

/* The offsets, sizes and strides are always an op's last three groups. */
static size_t offsets_group(const Op *op) { return op->info->parts[PART_OPERAND].count - 3; }

Slice slice_of(const Op *op) {
    size_t group = offsets_group(op);
    return (Slice){op_mixed(op, "static_offsets", group), op_mixed(op, "static_sizes", group + 1),
                   op_mixed(op, "static_strides", group + 2)};
}

/* Finds the dimensions of `part` among `sizes`, each as early as it can be. A memref's strides
 * tell dimensions of size 1 apart. */
static bool match_dims(Ints sizes, const Type *part, const int64_t *strides,
                       const int64_t *part_strides, DimSet *dropped) {
    size_t kept = 0;
    *dropped = 0;
    for (size_t d = 0; d < sizes.count; d++) {
        if (kept < rank_of(part) && sizes.items[d] == size_of_dim(part, kept) &&
            (!strides || part_strides[kept] == DYNAMIC || part_strides[kept] == strides[d]))
            kept++;
        else if (sizes.items[d] == 1)
            *dropped |= 1U << d;
        else
            return false;
    }
    return kept == rank_of(part);
}

static bool find_dropped_dims(const Op *op, const Type *whole, const Type *part, DimSet *out) {
    Ints sizes = op_ints(op, "static_sizes"), steps = op_ints(op, "static_strides");
    Strides outer, inner;
    if (!op_is(op, MEMREF_SUBVIEW))
        return match_dims(sizes, part, NULL, NULL, out);
    if (!strides_of(whole, &outer) || !strides_of(part, &inner))
        return false;
    for (size_t d = 0; d < steps.count; d++)
        outer.items[d] = static_mul(outer.items[d], steps.items[d]);
    return match_dims(sizes, part, outer.items, inner.items, out);
}

DimSet dropped_dims(const Op *op) {
    DimSet dropped = 0;
    bool is_insertion = op_is(op, TENSOR_INSERT_SLICE) || op_is(op, TENSOR_PARALLEL_INSERT_SLICE);
    if (is_insertion)
        find_dropped_dims(op, type_of(operand(op, INSERT_SLICE_DEST)), source_type(op), &dropped);
    else if (!op_is(op, MEMREF_REINTERPRET_CAST))
        find_dropped_dims(op, source_type(op), result_type(op), &dropped);
    return dropped;
}

Slice slice_from_origin(const MixedList *sizes) {
    Slice slice = {.offsets.count = sizes->count, .sizes = *sizes, .strides.count = sizes->count};
    for (size_t d = 0; d < sizes->count; d++)
        slice.strides.items[d] = mixed_int(1);
    return slice;
}

static bool lists_equal(const MixedList *a, const MixedList *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (!mixed_equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

bool slices_equal(const Slice *a, const Slice *b) {
    return lists_equal(&a->offsets, &b->offsets) && lists_equal(&a->sizes, &b->sizes) &&
           lists_equal(&a->strides, &b->strides);
}

/* The least and greatest index along one dimension; false if they are unknown or overflow. */
static bool static_span(const Slice *slice, size_t dim, int64_t *least, int64_t *greatest) {
    int64_t first = known_value(slice->offsets.items[dim]);
    int64_t steps = static_add(known_value(slice->sizes.items[dim]), -1);
    int64_t last = static_add(first, static_mul(steps, known_value(slice->strides.items[dim])));
    *least = min_i64(first, last);
    *greatest = max_i64(first, last);
    return last != DYNAMIC;
}

bool slices_disjoint(const Slice *a, const Slice *b) {
    for (size_t d = 0; d < a->sizes.count; d++) {
        int64_t a_least, a_greatest, b_least, b_greatest;
        if (static_span(a, d, &a_least, &a_greatest) && static_span(b, d, &b_least, &b_greatest) &&
            (a_greatest < b_least || b_greatest < a_least))
            return true;
    }
    return false;
}

Ints slice_shape(Context *context, const Slice *slice, DimSet dropped) {
    IntList shape = {0};
    for (size_t d = 0; d < slice->sizes.count; d++)
        if (!has_dim(dropped, d))
            PUSH(context->scratch, &shape, slice->sizes.items[d].constant);
    return INTS_OF(shape);
}

OpState slice_state(Context *context, Values leading, const Slice *slice, const Type *result) {
    static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
    const MixedList *lists[] = {&slice->offsets, &slice->sizes, &slice->strides};
    Arena *scratch = context->scratch;
    Values *groups = NEW_ARRAY(scratch, Values, leading.count + COUNT_OF(lists));
    NamedAttr *attributes = NEW_ARRAY(scratch, NamedAttr, COUNT_OF(lists));
    for (size_t i = 0; i < leading.count; i++)
        groups[i] = (Values){COPY_ARRAY(scratch, Value *, leading.items + i, 1), 1};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        groups[leading.count + i] = dynamic_part(context, lists[i]);
        attributes[i] =
            (NamedAttr){names[i], i64_array_attr(context, static_part(context, lists[i]))};
    }
    return (OpState){.groups = {groups, leading.count + COUNT_OF(lists)},
                     .attributes = {attributes, COUNT_OF(lists)},
                     .result_types = {COPY_ARRAY(scratch, const Type *, &result, 1), !!result}};
}

Status verify_mixed(const Op *op, const char *statics, size_t group, size_t wanted) {
    const char *name = op->info->parts[PART_OPERAND].items[group].name;
    Ints list = op_ints(op, statics);
    if (list.count != wanted)
        return op_error(op, "needs %zu entries in its %s, got %zu", wanted, name, list.count);
    if (count_dynamic(list) != operands(op, group).count)
        return op_error(op, "needs %zu dynamic entries in its %s, got %zu", count_dynamic(list),
                        name, operands(op, group).count);
    return STATUS_OK;
}

/* Judged from the static entries alone. */
static bool leaves_bounds(const Slice *slice, size_t dim, int64_t extent) {
    int64_t offset = slice->offsets.items[dim].constant, size = slice->sizes.items[dim].constant;
    int64_t stride = slice->strides.items[dim].constant;
    if ((offset != DYNAMIC && offset < 0) || (size != DYNAMIC && size < 0))
        return true;
    if (extent == DYNAMIC || offset == DYNAMIC)
        return false;
    if (size == DYNAMIC || size == 0 || stride == DYNAMIC)
        return offset > extent;
    Int128 last = offset + (Int128)(size - 1) * stride;
    return offset >= extent || last < 0 || last >= extent;
}

Status verify_slice(const Op *op, const Type *whole, const Type *part) {
    size_t group = offsets_group(op);
    TRY(verify_mixed(op, "static_offsets", group, rank_of(whole)));
    TRY(verify_mixed(op, "static_sizes", group + 1, rank_of(whole)));
    TRY(verify_mixed(op, "static_strides", group + 2, rank_of(whole)));
    TRY(verify_same_element(op, whole, part));
    Slice slice = slice_of(op);
    for (size_t d = 0; d < rank_of(whole); d++)
        if (leaves_bounds(&slice, d, size_of_dim(whole, d)))
            return op_error(op, "has a slice that is out of bounds along dimension %zu of %s", d,
                            type_text(whole));
    DimSet dropped;
    if (find_dropped_dims(op, whole, part, &dropped))
        return STATUS_OK;
    const Type *wanted = is_memref(whole) ? subview_type(whole, &slice, 0)
                                          : with_shape(whole, op_ints(op, "static_sizes"));
    return op_error(op, "needs its slice to be %s, or that without some sizes of 1, got %s",
                    type_text(wanted), type_text(part));
}

static bool make_list_static(MixedList *list) {
    bool has_changed = false;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].value) {
            list->items[i] = mixed_of(list->items[i].value);
            has_changed |= !list->items[i].value;
        }
    return has_changed;
}

bool make_slice_static(Slice *slice, const Type *whole) {
    bool has_changed = make_list_static(&slice->offsets);
    has_changed |= make_list_static(&slice->sizes);
    has_changed |= make_list_static(&slice->strides);
    return has_changed && slice_may_fit(slice, whole);
}

bool slice_may_fit(const Slice *slice, const Type *whole) {
    for (size_t d = 0; d < rank_of(whole); d++)
        if (leaves_bounds(slice, d, size_of_dim(whole, d)))
            return false;
    return true;
}

static bool is_size_of(Mixed size, const Value *array, size_t dim) {
    const Op *op = size.value ? size.value->op : NULL;
    size_t asked;
    if (op_is(op, MEMREF_DIM) || op_is(op, TENSOR_DIM))
        return operand(op, DIM_SOURCE) == array && constant_dim(op, &asked) && asked == dim;
    return mixed_is(size, size_of_dim(type_of(array), dim));
}

bool covers_whole(const Slice *slice, const Value *whole) {
    for (size_t d = 0; d < slice->sizes.count; d++)
        if (!mixed_is(slice->offsets.items[d], 0) || !mixed_is(slice->strides.items[d], 1) ||
            !is_size_of(slice->sizes.items[d], whole, d))
            return false;
    return true;
}
