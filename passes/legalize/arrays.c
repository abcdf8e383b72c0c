/* Sizes, short lists and loop nests. movement.c has the rest of arrays.h. */
#include "passes/legalize/arrays.h"

/* A low and a high edge for each dimension. */
enum { LONGEST_LIST = 2 * MAX_RANK };

Mixed mixed_from(Value *index) {
    int64_t constant;
    bool is_static = constant_i64(index, &constant) && constant != DYNAMIC;
    return is_static ? mixed_int(constant) : (Mixed){index, DYNAMIC};
}

static int64_t static_binary(OpCode code, int64_t lhs, int64_t rhs) {
    if (lhs == DYNAMIC || rhs == DYNAMIC)
        return DYNAMIC;
    if (code == ARITH_FLOORDIVSI)
        return rhs > 0 ? floor_div_i64(lhs, rhs) : DYNAMIC;
    if (code == ARITH_SUBI)
        return static_add(lhs, -rhs);
    return code == ARITH_MINSI ? min_i64(lhs, rhs) : max_i64(lhs, rhs);
}

Mixed mixed_binary(Builder *b, OpCode code, Mixed lhs, Mixed rhs) {
    int64_t constant = static_binary(code, lhs.constant, rhs.constant);
    if (constant != DYNAMIC)
        return mixed_int(constant);
    Value *left = mixed_value(b, lhs);
    return mixed_from(arith_binary(b, code, left, mixed_value(b, rhs)));
}

MixedList mixed_repeat(size_t count, int64_t value) {
    MixedList list = {0};
    while (list.count < count)
        append_size(&list, mixed_int(value));
    return list;
}

Values mixed_values(Builder *b, const MixedList *list) {
    ValueList values = {0};
    for (size_t d = 0; d < list->count; d++)
        PUSH(b->context->scratch, &values, mixed_value(b, list->items[d]));
    return VALUES_OF(values);
}

Mixed dilated_size(Builder *b, Mixed count, Mixed step) {
    if (mixed_is(step, 1))
        return count;
    Mixed last = mixed_mul(b, mixed_add(b, count, mixed_int(-1)), step);
    return mixed_binary(b, ARITH_MAXSI, mixed_add(b, last, mixed_int(1)), mixed_int(0));
}

DimSet dim_set(Ints dims) {
    DimSet set = 0;
    for (size_t i = 0; i < dims.count; i++)
        set |= 1U << dims.items[i];
    return set;
}

Value *as_tensor(Builder *b, Value *array) {
    if (is_tensor(type_of(array)))
        return array;
    return BUILD_VALUE(b, TENSOR_FROM_ELEMENTS, .operands = VALUES(array),
                       .result_types = TYPES(tensor_type((Ints){0}, type_of(array))));
}

Value *as_scalar(Builder *b, Value *array) {
    const Type *type = type_of(array);
    bool is_single = is_tensor(type) && is_ranked(type) && !rank_of(type);
    return is_single ? tensor_extract(b, array, NO_VALUES) : array;
}

bool is_short_list(const Type *type) {
    int64_t count = element_count(type);
    return is_int_or_index(element_of(type)) && count > 0 && count <= LONGEST_LIST;
}

bool has_listed_elements(const Value *array) {
    return !is_tensor(type_of(array)) ||
           (is_short_list(type_of(array)) &&
            (defined_by(array, TENSOR_FROM_ELEMENTS) || attr_is(constant_of(array), ATTR_DENSE)));
}

Values elements_of(Builder *b, Value *array) {
    const Type *type = type_of(array);
    if (defined_by(array, TENSOR_FROM_ELEMENTS))
        return array->op->operands;
    size_t count = is_tensor(type) ? (size_t)element_count(type) : 1;
    Value **elements = NEW_ARRAY(b->context->scratch, Value *, count), *indices[MAX_RANK];
    const Attr *constant = constant_of(array);
    for (size_t i = 0; i < count; i++) {
        if (attr_is(constant, ATTR_DENSE) && !is_complex(type->element)) {
            elements[i] = arith_constant(b, dense_element(constant, i));
            continue;
        }
        int64_t rest = (int64_t)i;
        for (size_t d = rank_of(type); d-- > 0; rest /= size_of_dim(type, d))
            indices[d] = arith_index(b, rest % size_of_dim(type, d));
        elements[i] =
            is_tensor(type) ? tensor_extract(b, array, (Values){indices, rank_of(type)}) : array;
    }
    return (Values){elements, count};
}

Value *from_elements(Builder *b, Values elements, Ints shape) {
    if (!shape.count)
        return elements.items[0];
    return BUILD_VALUE(b, TENSOR_FROM_ELEMENTS, .operands = elements,
                       .result_types = TYPES(tensor_type(shape, type_of(elements.items[0]))));
}

Value *splat_value(Builder *b, Value *array) {
    const Op *op = array->op;
    if (!is_tensor(type_of(array)))
        return array;
    if (is_splat(constant_of(array)) && !is_complex(type_of(array)->element))
        return arith_constant(b, dense_element(constant_of(array), 0));
    if (op_is(op, TENSOR_FROM_ELEMENTS) && op->operands.count == 1)
        return op->operands.items[0];
    Structured nest;
    if (!op_is(op, LINALG_GENERIC) || op->operands.count != 1 || !as_structured(array->op, &nest) ||
        !affine_is_identity(nest.maps[0]) || nest.body->first != nest.body->last)
        return NULL;
    Value *yielded = operand(nest.body->last, 0);
    return block_of(yielded) == nest.body ? NULL : yielded;
}

Op *uniform_nest_begin(Builder *b, Values inputs, AffineMap input_map, Values outputs,
                       AffineMap output_map, uint32_t reductions) {
    AffineMap *maps = NEW_ARRAY(b->context->scratch, AffineMap, inputs.count + outputs.count);
    for (size_t i = 0; i < inputs.count + outputs.count; i++)
        maps[i] = i < inputs.count ? input_map : output_map;
    return linalg_generic_begin(b, &(Structured){.inputs = inputs,
                                                 .outputs = outputs,
                                                 .maps = maps,
                                                 .loop_count = output_map.dim_count,
                                                 .reductions = reductions});
}

static Value *map_lists(Builder *b, Values arrays, const Type *type, ScalarBody kernel) {
    Arena *scratch = b->context->scratch;
    size_t count = (size_t)element_count(type);
    Values *lists = NEW_ARRAY(scratch, Values, arrays.count);
    Value **row = NEW_ARRAY(scratch, Value *, arrays.count), *results[LONGEST_LIST];
    for (size_t i = 0; i < arrays.count; i++)
        lists[i] = elements_of(b, arrays.items[i]);
    for (size_t at = 0; at < count; at++) {
        for (size_t i = 0; i < arrays.count; i++)
            row[i] = lists[i].items[at % lists[i].count];
        results[at] = kernel.build(kernel.data, b, (Values){row, arrays.count}).items[0];
    }
    return from_elements(b, (Values){results, count}, type->shape);
}

/* The sizes that arrays of one shape share: static wherever one of them is. */
static MixedList common_sizes(Builder *b, Values arrays, Value *tensor) {
    MixedList sizes = {.count = rank_of(type_of(tensor))};
    for (size_t d = 0; d < sizes.count; d++) {
        Value *source = tensor;
        for (size_t i = 0; i < arrays.count; i++)
            if (rank_of(type_of(arrays.items[i])) &&
                size_of_dim(type_of(arrays.items[i]), d) != DYNAMIC)
                source = arrays.items[i];
        sizes.items[d] = mixed_size(b, source, d);
    }
    return sizes;
}

Value *map_elements(Builder *b, Values arrays, const Type *result_element, ScalarBody kernel) {
    Value *tensor = NULL;
    bool are_listed = true;
    for (size_t i = arrays.count; i-- > 0;) {
        tensor = is_tensor(type_of(arrays.items[i])) ? arrays.items[i] : tensor;
        are_listed &= has_listed_elements(arrays.items[i]);
    }
    if (!tensor)
        return kernel.build(kernel.data, b, arrays).items[0];
    if (are_listed && is_int_or_index(result_element))
        return map_lists(b, arrays, type_of(tensor), kernel);

    MixedList sizes = common_sizes(b, arrays, tensor);
    Value **elements = NEW_ARRAY(b->context->scratch, Value *, arrays.count);
    ValueList inputs = {0};
    for (size_t i = 0; i < arrays.count; i++) {
        const Type *type = type_of(arrays.items[i]);
        /* One whose size is dynamic stays an input, so that the size is checked. */
        bool is_sized = !is_tensor(type) || has_static_shape(type) || arrays.count == 1;
        if (!is_sized || !(elements[i] = splat_value(b, arrays.items[i])))
            PUSH(b->context->scratch, &inputs, arrays.items[i]);
    }
    if (!inputs.count)
        return fill_array(
            b, kernel.build(kernel.data, b, (Values){elements, arrays.count}).items[0], &sizes);
    Value *dest = tensor_empty_of(b, &sizes, signless(result_element));
    Op *generic = linalg_pointwise_begin(b, VALUES_OF(inputs), dest);
    for (size_t i = 0, next = 0; i < arrays.count; i++) {
        Value *element = elements[i] ? elements[i] : argument(b->block, next++);
        Value *splat = elements[i] ? NULL : splat_value(b, arrays.items[i]);
        elements[i] = splat ? splat : element;
    }
    Values results = kernel.build(kernel.data, b, (Values){elements, arrays.count});
    return linalg_pointwise_end(b, generic, results.items[0]);
}

static Values convert_element(const void *data, Builder *b, Values elements) {
    const Type *const *types = data;
    return one_value(b, convert_number(b, elements.items[0], types[0], types[1]));
}

Value *convert_array(Builder *b, Value *array, const Type *from_element, const Type *to_element) {
    if (signless(from_element) == signless(to_element))
        return array;
    return map_elements(b, VALUES(array), to_element,
                        (ScalarBody){convert_element, TYPES(from_element, to_element).items});
}

Loops loops_begin(Builder *b, const MixedList *sizes, Values initial) {
    Value **indices = NEW_ARRAY(b->context->scratch, Value *, sizes->count);
    Loops nest = {.indices = {indices, sizes->count}, .carried = initial};
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    for (size_t d = 0; d < sizes->count; d++) {
        indices[d] = zero;
        if (mixed_is(sizes->items[d], 1))
            continue;
        Loop loop = scf_for_begin(b, zero, mixed_value(b, sizes->items[d]), one, nest.carried);
        nest.loops[nest.depth++] = loop;
        nest.carried = loop.carried;
        indices[d] = loop.index;
    }
    return nest;
}

Values loops_end(Builder *b, const Loops *loops, Values yielded) {
    for (size_t i = loops->depth; i-- > 0;)
        yielded = scf_for_end(b, loops->loops[i], yielded);
    return yielded;
}

Values cast_arrays(Builder *b, Values arrays, Types types) {
    Value **cast = NEW_ARRAY(b->context->scratch, Value *, arrays.count);
    for (size_t i = 0; i < arrays.count; i++)
        cast[i] = is_tensor(types.items[i]) ? tensor_cast(b, arrays.items[i], types.items[i])
                                            : arrays.items[i];
    return (Values){cast, arrays.count};
}
