#include "dialects/arith/counts.h"

#include "dialects/arith/arith.h"

#define MAX_COUNT (INT64_C(1) << 62)

Value *build_trip_count(Builder *b, Value *lower, Value *upper, Value *step) {
    Value *span = arith_subi(b, arith_binary(b, ARITH_MAXSI, upper, lower), lower);
    Value *trips = arith_binary(b, ARITH_CEILDIVUI, span, step);
    return arith_binary(b, ARITH_MINUI, trips, arith_index(b, MAX_COUNT));
}

Value *saturating_product(Builder *b, Value *lhs, Value *rhs) {
    Value *divisor = arith_binary(b, ARITH_MAXSI, rhs, arith_index(b, 1));
    Value *room = arith_binary(b, ARITH_DIVUI, arith_index(b, MAX_COUNT), divisor);
    return arith_muli(b, arith_binary(b, ARITH_MINSI, lhs, room), rhs);
}
