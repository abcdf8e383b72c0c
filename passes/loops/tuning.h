/* The limits that decide how loops are copied, widened and shared. What depends on the CPU is in
 * passes/target.h. */
#pragma once

enum {
    /* Compile time grows with the code that is copied. These count ops: of a nest that gets a
     * second version, of one that is widened, of all the jammed copies of its body, and of a loop
     * once it is unrolled. */
    MAX_VERSIONED_OPS = 600,
    MAX_WIDENED_OPS = 400,
    MAX_JAMMED_OPS = 240,
    MAX_UNROLLED_OPS = 300,
    /* An innermost loop is copied up to this much work, so that counting is a small part of it. */
    MAX_TIGHT_CYCLES = 24,
    /* Outside a nest, a tail of this much work is too brief to repay compiling a masked copy. */
    MAX_SCALAR_TAIL_CYCLES = 400,
    /* A longer body is worth the time that LLVM takes to search it for vectors. */
    MAX_SEQUENTIAL_CYCLES = 64,
    /* Four sums in flight hide the latency of a float addition, and fit in 16 registers. */
    MAX_COPIES = 4,
    /* Each pair of memrefs may need a test of its addresses. */
    MAX_TESTED_MEMREFS = 12,
    /* Past these, loading the elements one by one beats picking lanes from a few loads. */
    MAX_LANE_STRIDE = 8,
    LEAST_REPEATS = 8,
    /* A gather is slower than scalar loads, by about what vectors save on this many ops. */
    GATHER_OPS = 3,
    /* A table is seldom as long as a wider index could reach. */
    MAX_TABLE_INDEX = 1 << 16,
    /* A loop this short is unrolled, here or by LLVM, so that the one around it can be widened. */
    MAX_UNROLLED_TRIPS = 12,

    /* Less work does not repay waking a thread. It holds for a chunk of a reduction too. */
    MIN_SHARED_CYCLES = 1 << 14,
    /* This many tasks, or chunks of a reduction, keep the threads evenly busy. */
    ENOUGH_TASKS = 64,
    /* Each chunk's partial result is kept on the stack. */
    MAX_PARTIAL_BYTES = 64,

    /* Each chunk clears and merges its private arrays, even on one thread. So there are few of
     * both, and a chunk's own work is at least a fixed amount plus so much for each private byte.
     */
    MAX_PRIVATE_ARRAYS = 4,
    MAX_PRIVATE_CHUNKS = 16,
    LEAST_PRIVATE_CYCLES = 1 << 18,
    CYCLES_PER_PRIVATE_BYTE = 64,
    /* Between two chunks' arrays, since a core fetches cache lines in pairs. */
    PRIVATE_GAP_BYTES = 128,
};
