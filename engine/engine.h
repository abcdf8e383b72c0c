/* An engine, and the handles that it gives out. */
#pragma once

#include "engine/cache/cache.h"
#include "engine/dialects.h"
#include "engine/options.h"
#include "engine/timeline.h"
#include "jit/compile.h"
#include "jit/link/orc.h"
#include "jit/runtime/context.h"

#include <sys/queue.h>

typedef struct kiln_draft Version;
typedef LIST_HEAD(Versions, kiln_draft) Versions;

struct kiln_module {
    Named key;
    kiln_engine *engine;
    Timeline versions; /* NULL while it is unloaded */
    _Atomic uint64_t generation;
    Table handles; /* of kiln_function */
    Table targets; /* of PointerTarget */
    bool is_changing;
    LIST_ENTRY(kiln_module) link; /* once it is released */
};

struct kiln_function {
    Named key;
    kiln_module *module;
};

enum { LENT_CONTEXTS = 64 };

struct kiln_engine {
    Runtime runtime; /* first, so that a context leads to its engine */
    Heap heap_copy;
    const Heap *heap;
    void *libm; /* from dlopen */

    /* These, and `linker`, stay empty where there is no compiler. */
    Dialects dialects;
    Context *cpu_context; /* holds the names in `cpu` */
    Cpu cpu;
    Machines *machines;
    Cache cache;

    _Atomic(struct CallSlot *) lent[LENT_CONTEXTS];
    _Atomic(kiln_error *) pointer_error; /* see take_pointer_error */

    /* A call takes this only to make a context, and nothing slow happens under it. */
    pthread_mutex_t contexts_lock;
    LIST_HEAD(, CallSlot) contexts;

    /* Guards the rest. No call takes it, and nothing compiles under it. */
    pthread_mutex_t lock;
    Linker *linker;
    Table modules, symbols, hosts;
    struct HostFunction *all_hosts;
    struct Library *libraries;
    Versions drafts, current, retired, discarded;
    LIST_HEAD(, kiln_module)
    released; /* by the host, while retired versions may still reach them */
    struct Background *background;
};

static inline kiln_engine *engine_of(const kiln_context *context) {
    return (kiln_engine *)context->runtime;
}

MUST_USE kiln_error *engine_create(const kiln_engine_options *options, kiln_engine **out);
void engine_destroy(kiln_engine *engine);
