#include "passes/legalize/buffers.h"

#include "dialects/bufferization/bufferization.h"
#include "dialects/kiln/kiln.h"

Value *new_buffer(Builder *b, const MixedList *sizes, const Type *element) {
    int64_t shape[MAX_RANK];
    ValueList dynamic = {0};
    for (size_t d = 0; d < sizes->count; d++)
        if ((shape[d] = sizes->items[d].constant) == DYNAMIC)
            PUSH(b->context->scratch, &dynamic, mixed_value(b, sizes->items[d]));
    Value *buffer =
        memref_alloc(b, memref_type((Ints){shape, sizes->count}, element), VALUES_OF(dynamic));
    set_attr(buffer->op, "alignment", i64_attr(b->context, 64));
    set_attr(buffer->op, TEMPORARY, unit_attr(b->context));
    return buffer;
}

Value *buffer_to_read(Builder *b, Value *tensor) {
    const Type *type = memref_type(type_of(tensor)->shape, type_of(tensor)->element);
    return BUILD_VALUE(b, BUFFERIZATION_TO_BUFFER, .operands = VALUES(tensor),
                       .result_types = TYPES(type),
                       .attributes = NAMED({"read_only", unit_attr(b->context)}));
}

Value *buffer_to_change(Builder *b, Value *tensor) {
    MixedList sizes = mixed_sizes(b, tensor);
    Value *buffer = new_buffer(b, &sizes, type_of(tensor)->element);
    BUILD(b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION, .operands = VALUES(tensor, buffer),
          .attributes =
              NAMED({"restrict", unit_attr(b->context)}, {"writable", unit_attr(b->context)}));
    return buffer;
}

Value *finished_tensor(Builder *b, Value *buffer) {
    const Type *type = tensor_type(type_of(buffer)->shape, type_of(buffer)->element);
    const Attr *unit = unit_attr(b->context);
    return BUILD_VALUE(b, BUFFERIZATION_TO_TENSOR, .operands = VALUES(buffer),
                       .result_types = TYPES(type),
                       .attributes = NAMED({"restrict", unit}, {"writable", unit}));
}

Value *flatten_batch(Builder *b, Value *array, size_t kept) {
    if (rank_of(type_of(array)) == kept)
        return split_dim(b, array, 0, mixed_int(1), mixed_size(b, array, 0));
    while (rank_of(type_of(array)) > kept + 1)
        array = merge_dims(b, array, 0);
    return array;
}

Value *restore_batch(Builder *b, Value *array, Value *model, size_t kept) {
    if (rank_of(type_of(model)) == kept + 1)
        return array;
    MixedList sizes = mixed_sizes(b, model);
    sizes.count -= kept;
    for (size_t d = 1; d < rank_of(type_of(array)); d++)
        append_size(&sizes, mixed_size(b, array, d));
    return reshape_array(b, array, &sizes);
}

Value *swap_dims(Builder *b, Value *array, size_t first, size_t second) {
    int64_t order[MAX_RANK];
    size_t rank = rank_of(type_of(array));
    for (size_t d = 0; d < rank; d++)
        order[d] = (int64_t)(d == first ? second : d == second ? first : d);
    return first == second ? array : transpose_array(b, array, (Ints){order, rank});
}

Value *first_along(Builder *b, Value *array, size_t dim, int64_t count) {
    if (size_of_dim(type_of(array), dim) == count)
        return array;
    return slice_dim(b, array, dim, mixed_int(0), mixed_int(count), mixed_int(1));
}

void require_same_size(Builder *b, Value *x, size_t x_dim, Value *y, size_t y_dim) {
    Values sizes = VALUES(tensor_dim(b, x, x_dim), tensor_dim(b, y, y_dim));
    build_check(b, is_same(b, sizes.items[0], sizes.items[1]), TRAP_SHAPE_MISMATCH,
                "sizes {} and {} must be equal", sizes);
}

Op *tabulate_begin(Builder *b, Values inputs, const MixedList *sizes, const Type *element,
                   size_t count) {
    ValueList outputs = {0};
    while (outputs.count < count)
        PUSH(b->context->scratch, &outputs, tensor_empty_of(b, sizes, element));
    AffineMap map = map_of_loops(b->context, sizes->count, all_loops(sizes->count));
    return uniform_nest_begin(b, inputs, map, VALUES_OF(outputs), map, 0);
}

static Value *part_of(Builder *b, Value *array, Value *(*take)(Builder *b, Value *z)) {
    const Type *type = at_least_f32(type_of(array)->element->element);
    MixedList sizes = mixed_sizes(b, array);
    Op *nest = tabulate_begin(b, VALUES(array), &sizes, type, 1);
    return linalg_pointwise_end(b, nest, convert_to(b, take(b, argument(b->block, 0)), type));
}

ComplexParts split_array(Builder *b, Value *array) {
    const Type *element = type_of(array)->element;
    if (!is_complex(element))
        return (ComplexParts){convert_array(b, array, element, at_least_f32(element)), NULL};
    return (ComplexParts){part_of(b, array, real_part), part_of(b, array, imaginary_part)};
}

Value *join_arrays(Builder *b, ComplexParts parts) {
    if (!parts.im)
        return parts.re;
    MixedList sizes = mixed_sizes(b, parts.re);
    Op *nest = tabulate_begin(b, VALUES(parts.re, parts.im), &sizes,
                              complex_type(type_of(parts.re)->element), 1);
    return linalg_pointwise_end(b, nest,
                                make_complex(b, argument(b->block, 0), argument(b->block, 1)));
}

ComplexParts product_of(Builder *b, ComplexParts x, ComplexParts y) {
    if (!x.im)
        return (ComplexParts){times(b, x.re, y.re), NULL};
    return (ComplexParts){minus(b, times(b, x.re, y.re), times(b, x.im, y.im)),
                          plus(b, times(b, x.re, y.im), times(b, x.im, y.re))};
}

Loop count_begin(Builder *b, Value *first, Value *end, Values initial) {
    return scf_for_begin(b, first, end, arith_index(b, 1), initial);
}

Value *enter_parallel(Builder *b, Value *count) {
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Space space = {VALUES(zero), VALUES(count), VALUES(one)};
    return indices_of(scf_parallel_begin(b, space)).items[0];
}

Op *enter_if(Builder *b, Value *condition) { return scf_if_begin(b, condition, NO_TYPES); }

Value *leave_body(Builder *b) {
    Op *op = owner_of(b->block);
    if (op_is(op, SCF_FOR))
        scf_for_end(b, loop_of(op), NO_VALUES);
    else if (op_is(op, SCF_IF))
        scf_if_end(b, op, NO_VALUES);
    else
        scf_parallel_end(b, op);
    return NULL;
}
