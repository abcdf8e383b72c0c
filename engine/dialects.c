#include "engine/dialects.h"

#include "dialects/registry.h"
#include "engine/engine.h"

void start_dialects(Dialects *dialects) {
    Registry built_in = built_in_registry();
    for (size_t id = 0; id < built_in.count; id++)
        dialects->all[id] = built_in.dialects[id];
    dialects->count = built_in.count;
    pthread_mutex_init(&dialects->adding, NULL);
}

void finish_dialects(Dialects *dialects) {
    for (size_t i = 0; i < MAX_HOST_DIALECTS; i++)
        context_destroy(dialects->homes[i]);
}

Registry registry_of(const kiln_engine *engine) {
    return (Registry){engine->dialects.all, engine->dialects.count};
}

void add_dialect(Dialects *dialects, const HostDialect *dialect, Context *home) {
    dialects->all[dialects->count] = &dialect->dialect;
    dialects->homes[dialects->count - BUILT_IN_DIALECT_COUNT] = home;
    dialects->count++;
}
