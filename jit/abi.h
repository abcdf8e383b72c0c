/* What compiled code and the runtime agree on.
 *
 * An entry point is `int entry(kiln_context *, results..., arguments...)`. It returns 0, or else a
 * status with the details in the context. Each result is a pointer to where it goes. An array
 * argument is a pointer to its descriptor; a complex, vector, f16, bf16 or integer over 64 bits, a
 * pointer to the value; any other scalar, the value.
 *
 * An object names these outside symbols: the routines below, libm's and the compiler's support
 * routines, and each of the prefixes here followed by a name from the module.
 *
 * Exported modules hold code that was compiled against this, and every later release runs them. So
 * nothing here changes or goes: a routine that must change gets a new name, and ABI_VERSION grows
 * with each addition. tests/jit/abi_test.c holds that. */
#pragma once

#include "dialects/kiln/kiln.h"

#include <stdatomic.h>

enum { ABI_VERSION = 1 };

#define ENTRY_PREFIX "entry."   /* defined: the entry point of a public function */
#define GLOBAL_PREFIX "global." /* the contents of a memref.global that is not in the object */
#define IMPORT_PREFIX "import." /* what the engine knows of a declared function */
#define DIRECT_PREFIX "direct." /* the C function bound to a declaration marked DIRECT_CALL */
#define BRIDGE_PREFIX "bridge." /* defined: what calls a declaration in place of libffi */

/* Any other function whose address is taken has these four: see engine/link/pointers.h. */
#define POINTER_PREFIX "pointer." /* that address: of a thunk of this or an earlier version */
#define THUNK_PREFIX "thunk."     /* defined: the C function that stands for it */
#define TARGET_PREFIX "target."   /* what the thunk gives to rt_enter_pointer */
#define POINTEE_PREFIX "pointee." /* defined: takes a context, a result's place, C's arguments */
#define HOME_SYMBOL "home."       /* what the engine knows of this version */

/* One of those prefixes, then the name, with each byte that a linker might read spelt as $XX. */
const char *object_symbol(Arena *arena, const char *prefix, Text name);

/* A unit attribute that the engine puts on a declaration whose arguments and one result at most
 * are C scalars, and which it binds to a plain C function. */
#define DIRECT_CALL "kiln.direct"

typedef struct kiln_context kiln_context;

/* The start of a kiln_context. Each thread of a parallel loop has a context of its own. */
typedef struct ContextHeader {
    const char *stack_limit;     /* a frame that reaches below this is a trap */
    const atomic_int *must_stop; /* polled by loops; not 0 once the call is cancelled */
    int64_t bytes_copied;        /* by this thread in this call */
} ContextHeader;

/* The `owner` of a constant. Upstream's code puts it in the descriptor of any global. */
#define CONSTANT_OWNER ((void *)0xdeadbeef)

/* Laid out as upstream's. */
typedef struct Descriptor {
    void *owner; /* the runtime's counted allocation; else CONSTANT_OWNER, or NULL */
    void *data;
    int64_t offset;
    int64_t shape[]; /* the sizes, then the strides */
} Descriptor;

/* The result slot of an unranked array points at room for MAX_RANK dimensions. */
typedef struct UnrankedDescriptor {
    int64_t rank;
    Descriptor *ranked;
} UnrankedDescriptor;

/* A constant in the object. Each {} in the message stands for the next detail. */
typedef struct Site {
    const char *file, *message;
    uint32_t line, column;
    int32_t trap;
    const char *callers; /* NULL, or a line of the report for each call that was inlined */
} Site;

/* A routine that returns an int returns 0, or a status that its caller must return at once. One
 * that returns a pointer returns NULL once it has recorded a trap, and its caller returns
 * STATUS_TRAPPED. */
enum { STATUS_TRAPPED = 1 };

/* An entry point begins and ends with these. Calls may nest on one context. The outermost
 * rt_leave frees each allocation that was not delivered. It returns `status`. */
int rt_enter(kiln_context *context);
int rt_leave(kiln_context *context, int status);

/* Hands over an array result and the reference to it. A slot whose `data` is not NULL was supplied
 * by the caller, dense and in row-major order: the result is copied there unless it was computed
 * there. Otherwise the slot gets the result, or a copy if a tensor would alias anything. */
int rt_deliver(kiln_context *context, const Site *site, Descriptor *slot, const Descriptor *result,
               int64_t rank, int64_t element_size, int was_tensor);

/* The details fill the holes of the site's message. Nearly all traps have three at most. */
int rt_trap(kiln_context *context, const Site *site, int64_t a, int64_t b, int64_t c);
int rt_trap_with_list(kiln_context *context, const Site *site, const int64_t *details,
                      int64_t count);

/* Adds the call at `site`, which has failed, to the error's call stack. */
void rt_unwind(kiln_context *context, const Site *site);

/* A constant in the object, for a row of the profile. Those with one `key` are one row. */
typedef struct KernelSite {
    uint64_t key;
    const char *op, *file;
    const uint32_t *lines;
    uint32_t line_count, line;
} KernelSite;

/* The first returns what the second is passed. */
struct Tally *rt_enter_kernel(kiln_context *context, const KernelSite *site, int64_t flops,
                              int64_t iterations);
void rt_leave_kernel(kiln_context *context, struct Tally *outer);

/* Returns the data, which is also its own `owner`, with one reference. A negative size traps. */
void *rt_allocate(kiln_context *context, const Site *site, int64_t bytes, int64_t alignment,
                  int can_be_freed);
/* The same for a temporary that is marked LOCAL. */
void *rt_allocate_local(kiln_context *context, const Site *site, int64_t bytes);
/* Both do nothing to NULL. */
void rt_retain(kiln_context *context, void *owner);
void rt_release(kiln_context *context, void *owner);
/* memref.dealloc: traps unless `owner` is a live allocation of this call. */
int rt_free(kiln_context *context, const Site *site, void *owner);

/* The ops of these names. The first two return an answer, and not a status. */
int rt_is_writable(kiln_context *context, const void *owner);
int rt_in_buffer(kiln_context *context, const Descriptor *array, int64_t rank,
                 int64_t element_size);
int rt_report_buffer(kiln_context *context, const Descriptor *array, int64_t rank,
                     int64_t element_size);

/* A stack of memory for each thread: kiln.scratch, and any memref.alloca too large for the stack.
 */
void *rt_scratch(kiln_context *context, const Site *site, int64_t bytes);
void *rt_scratch_mark(kiln_context *context);
void rt_scratch_restore(kiln_context *context, void *mark);

/* Copies between arrays of one shape and any strides. */
void rt_copy(kiln_context *context, const Descriptor *from, const Descriptor *to, int64_t rank,
             int64_t element_size);

typedef int (*TaskRange)(kiln_context *context, const void *captures, int64_t first, int64_t end);
int rt_parallel(kiln_context *context, TaskRange body, const void *captures, int64_t count,
                int64_t cost);

/* `slots` points at each result, then at each argument: its descriptor, or else its value. */
int rt_call_import(kiln_context *context, const Site *site, const void *import, void **slots);

/* vector.print */
void rt_print_text(kiln_context *context, const char *text, int64_t length);
void rt_print_signed(kiln_context *context, int64_t value);
void rt_print_unsigned(kiln_context *context, uint64_t value);
void rt_print_wide(kiln_context *context, uint64_t low, uint64_t high, int is_signed);
void rt_print_float(kiln_context *context, double value);
