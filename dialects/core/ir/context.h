/* One compilation's world: its source, memory, uniqued types and attributes, and diagnostics.
 * One thread uses a context at a time, and contexts share nothing that changes. */
#pragma once

#include "dialects/core/ir/diagnostics.h"
#include "dialects/core/support/buffer.h"
#include "dialects/core/support/limits.h"
#include "dialects/core/support/map.h"

/* Indexed by dialect id. Read-only while a context uses it. */
typedef struct Registry {
    const Dialect *const *dialects;
    size_t count;
} Registry;

/* Hears every edit of the IR, so that none goes behind a driver's back. */
typedef struct Observer {
    void (*inserted)(struct Observer *self, Op *op); /* or moved */
    void (*changed)(struct Observer *self, Op *op);  /* an operand, attribute or result type */
    void (*erasing)(struct Observer *self, Op *op);  /* while it still has its operands */
    void (*released)(struct Observer *self, Value *value); /* an op stopped using it; optional */
} Observer;

struct Context {
    Arena *arena;   /* types, attributes and ops: lives as long as the context */
    Arena *scratch; /* emptied after each pass */
    Guard *guard;
    Registry registry;
    const char *source_name;
    Text source;
    Diagnostics diagnostics;
    Observer *observer;
    const char *running_pass; /* the name that new ops record as their maker; NULL while reading */
    const char *running_pattern;
    struct Trace *trace;       /* NULL unless rewriting is being traced */
    struct kiln_ir *host_view; /* what the host's hooks are handed; made for the first of them */
    /* While a pass sets it, builders keep one of each constant, at the start of its function. */
    Map *shared_constants;
    size_t host_edits;
    size_t searches;          /* through blocks, so far */
    bool allows_unregistered; /* ops of unknown dialects */
    bool allows_internal;     /* OP_INTERNAL ops in the text */
    HashSet types, attributes, affine_exprs, names;
    Map op_infos;  /* by interned name and by OpDef */
    Map resources; /* the key of a dense_resource, interned, to its Text of bytes */
    Arena arenas[2];
};

/* NULL when there is no memory. `source_name` and `source` are borrowed for the context's life. */
Context *context_create(const Heap *heap, Registry registry, const char *source_name, Text source);
void context_destroy(Context *context);

/* Everything that allocates in a context runs under this; see arena.h. After STATUS_NO_MEMORY the
 * IR may be half edited, and the context is good only for reading its error. */
MUST_USE Status context_guard(Context *context, Status (*work)(void *data), void *data);

/* One NUL-terminated copy for each distinct text, so that names compare as pointers. */
const char *intern(Context *context, Text text);
