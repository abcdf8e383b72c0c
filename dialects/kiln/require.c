#include "dialects/kiln/require.h"

#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"

void require_that(const ShapeCheck *s, Value *holds, Trap trap, Values details, const char *format,
                  ...) {
    Buffer message = {.arena = s->b->context->scratch};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    build_check(s->b, holds, trap, buffer_text(&message).data, details);
}

void require_size(const ShapeCheck *s, const char *whose, size_t dim, Mixed size, Mixed wanted) {
    if (mixed_equal(size, wanted))
        return;
    Value *given = mixed_value(s->b, size), *needed = mixed_value(s->b, wanted);
    require_that(s, arith_cmpi(s->b, CMPI_EQ, given, needed), TRAP_SHAPE_MISMATCH,
                 VALUES(given, needed), "dimension %zu of %s has size {}, but must have size {}",
                 dim, whose);
}

static bool is_size_of(const Value *size, const Value *array, size_t dim) {
    const Op *op = size ? size->op : NULL;
    int64_t asked;
    return (op_is(op, TENSOR_DIM) || op_is(op, MEMREF_DIM)) && operand(op, DIM_SOURCE) == array &&
           constant_i64(operand(op, DIM_INDEX), &asked) && (size_t)asked == dim;
}

void require_size_of(const ShapeCheck *s, const char *whose, Value *array, size_t dim,
                     Mixed wanted) {
    if (!is_size_of(wanted.value, array, dim))
        require_size(s, whose, dim, mixed_size(s->b, array, dim), wanted);
}

void require_result_size(const ShapeCheck *s, size_t dim, Mixed size) {
    int64_t stated = size_of_dim(type_of(result_of(s->op)), dim);
    if (stated != DYNAMIC)
        require_size(s, "the result", dim, size, mixed_int(stated));
}

void require_natural(const ShapeCheck *s, const char *what, Mixed amount) {
    if (!amount.value && amount.constant >= 0)
        return;
    Value *value = mixed_value(s->b, amount);
    require_that(s, arith_cmpi(s->b, CMPI_SGE, value, arith_index(s->b, 0)), TRAP_SHAPE_MISMATCH,
                 VALUES(value), "the %s {} is negative", what);
}

Value *rank_value(Builder *b, Value *array) {
    if (is_ranked(type_of(array)))
        return arith_index(b, (int64_t)rank_of(type_of(array)));
    return BUILD_VALUE(b, is_tensor(type_of(array)) ? TENSOR_RANK : MEMREF_RANK,
                       .operands = VALUES(array));
}

Value *size_at(Builder *b, Value *array, Value *dim) {
    if (is_ranked(type_of(array)) && rank_of(type_of(array)) == 0)
        return arith_index(b, 1);
    return BUILD_VALUE(b, is_tensor(type_of(array)) ? TENSOR_DIM : MEMREF_DIM,
                       .operands = VALUES(array, dim));
}

void require_same_shape(const ShapeCheck *s, const char *whose, Value *array, Value *model) {
    Builder *b = s->b;
    if (is_ranked(type_of(array)) && is_ranked(type_of(model))) {
        for (size_t d = 0; d < rank_of(type_of(array)); d++)
            require_size_of(s, whose, array, d, mixed_size(b, model, d));
        return;
    }
    Value *rank = rank_value(b, array), *wanted_rank = rank_value(b, model);
    require_that(s, arith_cmpi(b, CMPI_EQ, rank, wanted_rank), TRAP_SHAPE_MISMATCH,
                 VALUES(rank, wanted_rank), "%s has rank {}, but must have rank {}", whose);
    Value *zero = arith_index(b, 0);
    Loop dim = scf_for_begin(b, zero, rank, arith_index(b, 1), NO_VALUES);
    Value *size = size_at(b, array, dim.index), *wanted = size_at(b, model, dim.index);
    require_that(s, arith_cmpi(b, CMPI_EQ, size, wanted), TRAP_SHAPE_MISMATCH,
                 VALUES(dim.index, size, wanted),
                 "dimension {} of %s has size {}, but must have size {}", whose);
    scf_for_end(b, dim, NO_VALUES);
}

Value *has_no_elements(Builder *b, const MixedList *sizes) {
    Value *empty = arith_bool(b, false);
    for (size_t d = 0; d < sizes->count; d++) {
        Value *size = mixed_value(b, sizes->items[d]);
        empty = arith_binary(b, ARITH_ORI, empty, arith_cmpi(b, CMPI_EQ, size, arith_index(b, 0)));
    }
    return empty;
}
