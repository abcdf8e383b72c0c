/* Memory for the buffers that cannot outlive their call. They are packed into one block, which the
 * context keeps, so a call that repeats an earlier one asks nothing of the engine. */
#pragma once

#include "jit/runtime/memory.h"

#include <sys/queue.h>

enum { LOCAL_HEAP_BYTES = 64 << 20 }; /* the most that the block grows to */

/* The bytes of the block from `start` to `end`. It sits before the memory that it describes. */
typedef struct Piece {
    int64_t start, end;
    struct Piece *previous, *next; /* by address */
    LIST_ENTRY(Piece) by_age;      /* if there is a gap after it */
    Allocation *stand_in;          /* where it really is, while the block is too short; or NULL */
} Piece;

typedef struct LocalHeap {
    Heap heap; /* for allocate_from; it gives NULL for what would pass LOCAL_HEAP_BYTES */
    Spares *spares;
    Allocation *block;
    int64_t capacity, needed;
    Piece bottom;            /* an empty one before all others */
    LIST_HEAD(, Piece) gaps; /* the one that was freed last comes first */
    Piece *top;
} LocalHeap;

void local_heap_start(LocalHeap *local, Spares *spares);
void local_heap_finish(LocalHeap *local);
/* Once all its pieces are freed: lengthens the block to hold what has been asked of it. */
void local_heap_grow(LocalHeap *local);
