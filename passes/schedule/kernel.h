/* The scheduler's view of a loop nest: extents, and a graph of scalar values whose loads and stores
 * are linear in the loop indices. Names, maps and layouts are all gone by now, so a product, a
 * convolution and a table of distances differ only in their strides and their ops. */
#pragma once

#include "dialects/core/ir/symbols.h"
#include "passes/pass.h"
#include "passes/schedule/indices.h"

enum { MAX_KERNEL_LOOPS = 16, NO_LOOP = MAX_KERNEL_LOOPS, MAX_NODE_OPERANDS = 4 };

#define NO_NODE SIZE_MAX

typedef uint32_t LoopSet;

static inline LoopSet only_loop(size_t loop) { return (LoopSet)1 << loop; }
static inline bool has_loop(LoopSet set, size_t loop) { return (set >> loop) & 1; }
/* The innermost of a set, or NO_LOOP. */
static inline size_t last_loop(LoopSet set) {
    return set ? 31 - (size_t)__builtin_clz(set) : NO_LOOP;
}

#define FOR_EACH_LOOP(loop, set)                                                                   \
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)                                         \
        if (has_loop(set, loop))

/* One index for each loop. */
typedef struct Point {
    Mixed at[MAX_KERNEL_LOOPS];
} Point;

/* The element at offset + the sum of index * stride, counted from the start of `base`'s memory. */
typedef struct Access {
    Value *base; /* NULL where the sum itself is wanted */
    Mixed offset;
    Mixed strides[MAX_KERNEL_LOOPS];
    /* In a packed operand, the loop along the lanes jumps by `panel_stride` after this many. */
    int64_t panel_width;
    Mixed panel_stride;
    Mixed to_excess; /* from where a compensated sum rests to where its excess does */
} Access;

typedef enum NodeKind {
    NODE_OUTER,    /* `value`, from outside the nest */
    NODE_INDEX,    /* the sum in `access`; or, as an i1, whether that is not negative */
    NODE_LOAD,     /* at `access`, and further by an operand if it has one beside its guard */
    NODE_OP,       /* `code` with `attributes`; if it has no type, a check */
    NODE_PARTIAL,  /* a reduction's value so far */
    NODE_TOTAL,    /* its value in the end; partial results may rest at `access`, if they fit */
    NODE_STORE,    /* of its operand, at `access` */
    NODE_PREFETCH, /* a hint that `access`, which may be out of bounds, is needed soon */
} NodeKind;

enum { TOTAL_PARTIAL, TOTAL_INITIAL, TOTAL_NEXT };

/* When a value is needed: before, within or after the reduction loops. */
typedef enum Phase { PHASE_START = 1, PHASE_STEP = 2, PHASE_FINISH = 4, ANY_PHASE = 7 } Phase;

/* What a test of an index gives away from the borders of its loops, if that is known. */
typedef enum Usually { VARIES, USUALLY_TRUE, USUALLY_FALSE } Usually;

typedef struct Node {
    NodeKind kind;
    const Type *type;
    size_t operand_count, operands[MAX_NODE_OPERANDS]; /* earlier nodes */
    Access *access;
    Value *value;
    OpCode code;
    NamedAttrs attributes;
    bool takes_pairs;    /* a product of i32s that each hold two i16s: the sum of both products */
    bool is_guarded;     /* a load or an op that counts only where its last operand holds */
    unsigned checked_in; /* the phases of a check */
    bool is_staged;      /* computed ahead, for a strip of rows at a time */
    Usually usually;
    Location location;
    /* Set by analyse_kernel: */
    LoopSet loops; /* that its value depends on */
    unsigned phases;
    bool uses_partial;
} Node;

/* Where a kernel's operands are. A piece of a larger kernel cannot tell that by its size. */
typedef enum Residence { BY_SIZE, IN_CACHE, IN_MEMORY } Residence;

typedef struct Kernel {
    Context *context;
    Symbols *symbols;
    Op *op; /* the last op that it stands for, where its code goes */
    size_t loop_count;
    Mixed extents[MAX_KERNEL_LOOPS];
    LoopSet reductions; /* the loops that no store depends on, which run in order */
    bool may_reorder;   /* its float reductions */
    /* Loops that run one index at a time around the rest, since their stores would overlap. */
    LoopSet ordered;
    Value *assumption; /* if not NULL, it is right only where this holds */
    bool is_fallback;  /* it seldom runs, so its code should be small */
    /* If not 0, the partial value is a float that counts what an integer total gains in one block,
     * and is exact for this many steps. */
    int64_t longest_block;
    Residence residence;
    LIST(Node) nodes;
} Kernel;

#define FOR_EACH_NODE(node, kernel)                                                                \
    for (Node *node = (kernel)->nodes.items; node < (kernel)->nodes.items + (kernel)->nodes.count; \
         node++)

static inline LoopSet parallel_loops(const Kernel *kernel) {
    return (only_loop(kernel->loop_count) - 1) & ~kernel->reductions;
}
static inline Node *node_operand(const Kernel *kernel, const Node *node, size_t i) {
    return &kernel->nodes.items[node->operands[i]];
}
static inline size_t node_number(const Kernel *kernel, const Node *node) {
    return (size_t)(node - kernel->nodes.items);
}
static inline bool touches_memory(const Node *node) {
    return node->access && node->access->base && node->kind != NODE_PREFETCH;
}
static inline bool writes_memory(const Node *node) {
    return node->kind == NODE_STORE || node->kind == NODE_TOTAL;
}
static inline bool is_check(const Node *node) { return node->kind == NODE_OP && !node->type; }
/* Whether it is a load that its access does not wholly describe. */
static inline bool is_lookup(const Node *node) {
    return node->kind == NODE_LOAD && node->operand_count;
}
/* The node of what such a load adds to its access, or NULL. */
static inline const Node *further_offset(const Kernel *kernel, const Node *node) {
    return is_lookup(node) && node->operand_count > node->is_guarded ? node_operand(kernel, node, 0)
                                                                     : NULL;
}

/* Leaves a node that analyse_kernel drops, unless another uses it. */
static inline void cancel_node(Node *node) { *node = (Node){NODE_PARTIAL, .type = node->type}; }

/* Copies the node's access, and returns its number. */
size_t add_node(Kernel *kernel, Node node);
/* `rhs` is NO_NODE for an op with one operand. */
size_t add_op(Kernel *kernel, OpCode code, const Type *type, size_t lhs, size_t rhs);
/* An op on three nodes, of the type of the last. */
size_t add_ternary(Kernel *kernel, OpCode code, size_t first, size_t second, size_t third);
size_t add_outer(Kernel *kernel, Value *value);
/* Leaves only the parallel loops to run. */
void drop_reductions(Kernel *kernel);
/* A kernel over the same loops, now all parallel, that ends with `node` and stores nothing. It is
 * yet to be analysed. */
Kernel kernel_until(const Kernel *kernel, const Node *node);
/* The same, with a last node that stores it at `access`. */
Kernel kernel_storing(const Kernel *kernel, const Node *node, Access *access);
Kernel copy_kernel(const Kernel *kernel);
/* Drops the nodes that nothing needs, and works out the last three fields of the rest. */
void analyse_kernel(Kernel *kernel);

/* Whether it has a check in one of those phases. The loads there must then stay where they are. */
bool has_checks(const Kernel *kernel, unsigned phases);

LoopSet loops_of(const Access *access);
Mixed iterations_of(Builder *b, const Kernel *kernel, LoopSet loops);
bool are_static(const Kernel *kernel, LoopSet loops);
/* The product of the estimated extents, which stops short of overflow. */
int64_t estimated_extent(const Kernel *kernel, LoopSet loops);
/* Sets the indices of `loops` in `point` from their row-major position. */
void delinearize(Builder *b, const Kernel *kernel, LoopSet loops, Mixed position, Point *point);

/* Gives the kernel `count` loops, of which loop d is the old loop from[d]; NO_LOOP for a new one of
 * extent 1. A loop that is left out stays at index 0. */
void reorder_loops(Kernel *kernel, const size_t *from, size_t count);
/* Drops loops of extent 1, and orders the parallel loops as the first store lies in memory. */
void normalize_loops(Kernel *kernel);
/* Where all accesses run through two neighbours among `loops` as one, gives the inner all of the
 * extent. */
void merge_loops(Builder *b, Kernel *kernel, LoopSet loops);
/* Both of those. */
void simplify_loops(Builder *b, Kernel *kernel);
/* Makes `loop` cover `extent` indices from `start`, and count them from 0. */
void narrow_loop(Builder *b, Kernel *kernel, size_t loop, Mixed start, Mixed extent);
