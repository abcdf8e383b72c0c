/* What kiln refuses to go past. The depths bound every recursion over the IR, so that a
 * compilation fits a small thread stack. */
#pragma once

enum {
    MAX_RANK = 12,  /* of a tensor, memref or vector */
    MAX_LOOPS = 32, /* of one linalg op, and so the dimensions of a map that it uses */
    MAX_INTEGER_WIDTH = 128,
    MAX_VECTOR_ELEMENTS = 1 << 14,
    MAX_WHOLE_LANES = 4096,     /* of a vector that is passed whole */
    MAX_WHOLE_ODD_LANES = 1024, /* likewise, unless a power of two */
    MAX_WHOLE_WIDE_LANES = 256, /* likewise, of integers over 32 bits other than i64 */
    MAX_REGION_DEPTH = 64,
    MAX_SYNTAX_DEPTH = 64, /* of types and attributes within each other */
    MAX_AFFINE_DEPTH = 128,
};

#define MAX_TEXT_BYTES ((size_t)4 << 30)
