/* The dialects that hosts define. They are only ever added, so a registry that was taken earlier
 * stays good, and an op's code means the same in all. */
#pragma once

#include "dialects/core/ir/context.h"
#include "jit/runtime/error.h"
#include "passes/hosts/hosts.h"

#include <pthread.h>

enum { MAX_HOST_DIALECTS = 64 };

typedef struct Dialects {
    pthread_mutex_t adding; /* held from the choice of a dialect's id until it is in `all` */
    const Dialect *all[BUILT_IN_DIALECT_COUNT + MAX_HOST_DIALECTS];
    Context *homes[MAX_HOST_DIALECTS]; /* that hold their memory */
    atomic_size_t count;
} Dialects;

void start_dialects(Dialects *dialects);
void finish_dialects(Dialects *dialects);

Registry registry_of(const kiln_engine *engine);

/* Under `adding`. Takes `home`. */
void add_dialect(Dialects *dialects, const HostDialect *dialect, Context *home);
