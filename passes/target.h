/* What passes may know of the CPU that the code is for. */
#pragma once

#include "dialects/core/support/base.h"

typedef struct Target {
    int64_t vector_bytes;
    int64_t light_vector_bytes; /* the widest that does not lower the clock */
    int64_t vector_registers;
    int64_t l1_bytes, l2_bytes; /* of data, for one core */
    double far_byte_cycles;     /* to move a byte that is in neither */
    int64_t
        least_masked_bytes; /* of an element that one instruction can load or store under a mask */
    bool has_fma;
    bool follows_streams;    /* its own prefetcher reads one run of memory at full speed */
    bool has_cheap_masks;    /* a masked load or store costs what a plain one does */
    bool multiplies_by_lane; /* a vector times one lane of another is one instruction */
    bool has_byte_dot;       /* and so is kiln.byte_dot */
    bool has_mixed_dot;      /* or that of unsigned bytes with signed ones */
    bool has_pair_dot;       /* or the same on pairs of i16 */
} Target;
