#include "passes/flops.h"

#include "dialects/vector/vector.h"

#include <math.h>

static double lanes(const Value *value) {
    int64_t count = is_shaped(type_of(value)) ? element_count(type_of(value)) : 1;
    return count == DYNAMIC ? NAN : (double)count;
}

static double contraction_steps(const Op *op) {
    Ints sizes = contraction_sizes(op);
    double steps = 1;
    for (size_t loop = 0; loop < sizes.count; loop++)
        steps *= (double)sizes.items[loop];
    return steps;
}

double own_flops(const Op *op) {
    if (op->results.count != 1 || !op->operands.count)
        return 0;
    const Type *element = element_of(type_of(result_of(op)));
    uint32_t dialect = DIALECT_OF(op->code);
    if (!is_float(element))
        return dialect == DIALECT_COMPLEX && is_complex(element) ? NAN : 0;
    switch (op->code) {
    case VECTOR_CONTRACT:
        return 2 * contraction_steps(op);
    case VECTOR_FMA:
    case VECTOR_OUTERPRODUCT:
        return (double)(op->operands.count - 1) * lanes(result_of(op));
    case VECTOR_REDUCTION:
    case VECTOR_MULTI_REDUCTION:
    case VECTOR_SCAN:
        return lanes(operand(op, VREDUCE_SOURCE));
    }
    /* Casts and selects have an operand of another type. */
    bool is_arithmetic = (dialect == DIALECT_ARITH || dialect == DIALECT_MATH) &&
                         type_of(op->operands.items[0]) == type_of(result_of(op));
    return is_arithmetic ? (op->operands.count == 3 ? 2 : 1) * lanes(result_of(op)) : 0;
}
