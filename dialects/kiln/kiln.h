/* The kiln dialect: what passes ask of kiln's runtime. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect runtime_dialect;

enum {
    RT_ALLOC_RESULT = FIRST_CODE(DIALECT_KILN),
    RT_BYTE_DOT,
    RT_CHECK,
    RT_COMPLEX_PART,
    RT_ENTER_KERNEL,
    RT_IN_BUFFER,
    RT_IS_WRITABLE,
    RT_LEAVE_KERNEL,
    RT_PARALLEL,
    RT_PARTS,
    RT_PLACE,
    RT_RELEASE,
    RT_REPORT_BUFFER,
    RT_RETAIN,
    RT_SCRATCH,
    RT_YIELD,
};

/* Operand groups. */
enum { CHECK_HOLDS, CHECK_DETAILS };
enum { TASKS_COUNT, TASKS_COST };

/* Why a call can end early. */
typedef enum Trap {
    TRAP_ASSERTION = 1,
    TRAP_UNREACHABLE,
    TRAP_OUT_OF_BOUNDS,
    TRAP_SHAPE_MISMATCH,
    TRAP_DIVISION,
    TRAP_LOOP_STEP,
    TRAP_MISALIGNED,
    TRAP_ALLOCATION,
    TRAP_BAD_FREE,
    TRAP_STACK_OVERFLOW,
    TRAP_CANCELLED,
} Trap;

/* Unit attributes that bufferization leaves in a function's `arg_attrs` and `res_attrs`. */
#define WAS_TENSOR "kiln.tensor"      /* nothing else that the function can reach writes to it */
#define MAY_BE_WRITTEN "kiln.written" /* by the function or by what it calls */
/* And on an scf.for: no buffer that it carries shares an element with another, or with an array
 * from outside that its body uses. */
#define OWNS_BUFFERS "kiln.owns_buffers"
/* On a call: for each of its results, the position at which the caller returns it, or -1. The
 * callee is lent the buffer that was supplied for that position. */
#define RETURNED_AT "kiln.returned_at"
/* On a memref.alloc that the program did not ask for, and so cannot free. */
#define TEMPORARY "kiln.temporary"
/* On a temporary that cannot outlive the call, and so may lie in the context's own memory. */
#define LOCAL "kiln.local"
/* On a linalg.generic that the program itself runs on buffers, which nothing keeps apart. */
#define MAY_OVERLAP "kiln.may_overlap"

enum { MAX_TRAP_DETAILS = 32 }; /* as many as JAX gives a shape assertion */

/* Arrays that start at the same place in a page evict each other, and stall loads on stores. */
enum { STAGGER = 17 * 64, SMALLEST_STAGGERED = 16 << 10 };

/* The room that a buffer takes among others: whole cache lines, and a gap after a large one. */
static inline int64_t staggered(int64_t bytes) {
    return ceil_div_i64(bytes, 64) * 64 + (bytes >= SMALLEST_STAGGERED ? STAGGER : 0);
}

/* Traps unless `holds`. Each {} in the message stands for the next of `details`, which are indices.
 */
void build_check(Builder *b, Value *holds, Trap trap, const char *message, Values details);
/* Traps unless each element of `memref` lies in the buffer that it comes from, and that is alive.
 */
void require_in_buffer(Builder *b, Value *memref, const char *message);

/* The buffer that the caller supplied for the function's result at `position` if there is one, else
 * a new allocation. Either way it counts as a reference that must be released or returned. */
Value *result_buffer(Builder *b, size_t position, const Type *type, Values dynamic_sizes);

/* Uninitialised memory from the running thread's scratch space, aligned to 64 bytes, of any size.
 * It lasts to the end of the enclosing kiln.parallel body, memref.alloca_scope or function. */
Value *scratch_buffer(Builder *b, const Type *type, Values dynamic_sizes);

/* Uninitialised memory at `offset` bytes into `host`, which it keeps alive. No buffer that overlaps
 * it is used from here until its own last use, so it counts as an allocation. */
Value *place_buffer(Builder *b, const Type *type, Value *host, int64_t offset);

/* The memory of a buffer of complex numbers, as real and imaginary parts in turn. It is there to be
 * reinterpreted: it starts where the buffer's offset counts from, and has no elements itself. */
Value *complex_parts(Builder *b, Value *buffer);

typedef struct Tasks {
    Op *op;
    Value *first, *end; /* the body does the tasks in [first, end) */
} Tasks;

/* Runs `count` independent tasks, on any threads and split into any ranges. `cost` is a rough
 * number of cycles for one task, which keeps small work on the calling thread. */
Tasks parallel_begin(Builder *b, Value *count, Value *cost);
void parallel_end(Builder *b, Tasks tasks);
