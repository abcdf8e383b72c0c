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

/* Negative zero, which changes nothing that it is added to. */
Value *sum_identity(Builder *b, const Type *type);

/* A sum, and by how much rounding has made it too large. */
typedef struct Compensated {
    Value *sum, *excess;
} Compensated;

/* The excess that a sum starts with. */
Value *no_excess(Builder *b, const Type *type);
/* One step of Kahan's summation, whose error does not grow with the number of terms. */
Compensated add_compensated(Builder *b, Compensated so_far, Value *term);
