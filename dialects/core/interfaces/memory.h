/* Memory accesses: what an op does with each array that it takes, and which elements it reaches. */
#pragma once

#include "dialects/core/ir/ir.h"

typedef enum Usage {
    USE_SHAPE = 1 << 0, /* takes its sizes, and nothing else */
    USE_READ = 1 << 1,
    USE_WRITE = 1 << 2,
    USE_FREE = 1 << 3,
    USE_STORE = 1 << 4,   /* puts the operand itself in memory, as an element */
    USE_ADDRESS = 1 << 5, /* gives its address, so that anyone may reach it */
} Usage;

/* Which elements an op reaches, starting from the one at its indices. */
typedef enum AccessPattern {
    REACHES_ANY, /* it has no indices, or they do not matter */
    REACHES_ELEMENT,
    REACHES_BLOCK,      /* a vector that lies along the last dimensions */
    REACHES_COMPRESSED, /* as many neighbours as its mask has active lanes */
    REACHES_TRANSFER,   /* a vector along any dimensions, which may overhang their ends */
    REACHES_SCATTERED,  /* each lane at an offset of its own */
    REACHES_LANES,      /* not of memory: `base` is a vector, and `indices` the dynamic positions */
} AccessPattern;

typedef enum MemoryKind { MEMORY_UNKNOWN, MEMORY_HEAP, MEMORY_STACK, MEMORY_GLOBAL } MemoryKind;

/* Names an operand group in an interface, where 0 means that there is none. */
#define IN_GROUP(group) ((group) + 1)

/* A row that has none does what its traits say to each memref that it takes. */
typedef struct MemoryAccess {
    unsigned usage[2];                    /* a set of Usage for each of the first two operands */
    unsigned (*usage_of)(const Use *use); /* in place of that */
    AccessPattern pattern;
    uint8_t base, indices, lane_offsets, mask, stored; /* by IN_GROUP */
    MemoryKind gives;                                  /* where the buffer that it makes lies */
} MemoryAccess;

#define MEMORY_ACCESS(...) (&(const MemoryAccess){__VA_ARGS__})

/* A set of Usage. */
unsigned usage_of(const Use *use);
/* For a memref: whether its elements may change, by this op or by whoever it is handed to. */
static inline bool may_write_memory(const Use *use) {
    return (usage_of(use) & (USE_WRITE | USE_FREE | USE_STORE | USE_ADDRESS)) != 0;
}

static inline bool is_stored(const Use *use) {
    return use->user->info->def->memory && usage_of(use) & USE_STORE;
}
/* Whether it frees its first operand. */
static inline bool frees_operand(const Op *op) {
    return op->info->def->memory && op->info->def->memory->usage[0] & USE_FREE;
}

/* Whether it gives the size of its first operand in the dimension that its second names. `op` may
 * be NULL. */
static inline bool is_size_query(const Op *op) {
    const MemoryAccess *row = op ? op->info->def->memory : NULL;
    return row && row->usage[0] == USE_SHAPE && op->operands.count == 2;
}

/* For a buffer that is no view. */
static inline MemoryKind memory_kind(const Value *buffer) {
    const MemoryAccess *row = buffer->op ? buffer->op->info->def->memory : NULL;
    return row ? row->gives : MEMORY_UNKNOWN;
}

/* Whether it makes a buffer that nothing has written. Its first group is the dynamic sizes. */
static inline bool is_allocation(const Op *op) {
    return has_trait(op, OP_ALLOCATES) && memory_kind(result_of(op)) != MEMORY_UNKNOWN;
}

static inline AccessPattern access_pattern(const Op *op) {
    return op->info->def->memory ? op->info->def->memory->pattern : REACHES_ANY;
}

/* The parts of an op that has a pattern. Those that it lacks are NULL. */
typedef struct IndexedAccess {
    Value *base;
    Values indices;      /* of the first element */
    Value *lane_offsets; /* along the last dimension of `base` */
    Value *mask;
    Value *stored;
    const Type *vector; /* the type that is read or written */
} IndexedAccess;

IndexedAccess indexed_access(const Op *op);
/* False unless `op` moves a vector's lanes to or from a memref or a tensor. */
bool vector_access_of(const Op *op, IndexedAccess *out);

/* Whether it only reads, or only writes, one element of a memref or a tensor. `op` may be NULL. */
bool is_element_read(const Op *op);
bool is_element_write(const Op *op);
/* The same for a memref alone. */
bool is_memref_load(const Op *op);
bool is_memref_store(const Op *op);
