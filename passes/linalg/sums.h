/* Float sums in structured ops, and the arithmetic that keeps a long one accurate. */
#pragma once

#include "dialects/linalg/linalg.h"

/* A sum of this many terms may be made in order, with no more care. */
enum { LONGEST_PLAIN_SUM = 128 };

/* An output that each point adds one term to, and whose value so far nothing else sees. */
typedef struct Sum {
    Op *add;
    Value *partial, *term; /* the operands of `add` */
    /* The body widens the output to `partial`, and rounds the result of `add` back. Unless
     * strict_fp is set, only the last of those roundings is made. */
    bool is_widened;
} Sum;

bool as_sum(const Structured *nest, size_t output, Sum *out);

/* These take floats, vectors of floats, and complex numbers. */

/* A float type, or a complex one if `type` is. */
const Type *with_parts_of(const Type *type, FloatKind kind);
/* Both give `value` itself if it has that type. */
Value *widen_float(Builder *b, Value *value, const Type *type);
Value *round_float(Builder *b, Value *value, const Type *type);
Value *sum_add(Builder *b, Value *lhs, Value *rhs);
/* Negative zero, which changes nothing that it is added to. */
Value *sum_identity(Builder *b, const Type *type);

/* A sum, and by how much rounding has made it too large. */
typedef struct Compensated {
    Value *sum, *excess;
} Compensated;

/* The excess that a sum starts with. */
Value *no_excess(Builder *b, const Type *type);
/* One step of Kahan's summation, which takes the excess off the next term. */
Compensated add_compensated(Builder *b, Compensated so_far, Value *term);
/* One step of Neumaier's, in which the sum is the literal one and the excess only adds up, in f64.
 * No step waits for more than one addition, so it suits a sum that has no runs. */
Compensated add_and_track(Builder *b, Compensated so_far, Value *term);
/* The end of that, in the type of the excess. */
Value *without_excess(Builder *b, Compensated tracked);
