#include "api/cli/plugins.h"

#include "dialects/core/support/buffer.h"
#include "engine/dialects.h"

#include <unistd.h>

kiln_error *add_plugins(kiln_engine *engine, CommandSettings *settings) {
    for (size_t i = 0; i < settings->plugins.count; i++) {
        const char *path = settings->plugins.items[i];
        /* dlopen looks for a bare name everywhere but here. */
        bool is_here = !strchr(path, '/') && access(path, F_OK) == 0;
        CHECK(
            kiln_add_plugin(engine, is_here ? arena_printf(settings->arena, "./%s", path) : path));
    }
    settings->registry = registry_of(engine);
    return NULL;
}

static void print_trace(UNUSED void *user, const char *text, size_t length) {
    (void)fwrite(text, 1, length, stderr);
}

kiln_trace trace_of(const CommandSettings *settings) {
    uint32_t patterns =
        settings->plugins.count ? KILN_TRACE_HOST_PATTERNS : KILN_TRACE_OWN_PATTERNS;
    uint32_t flags = (settings->traces_patterns ? patterns : 0) |
                     (settings->prints_after_all ? KILN_TRACE_ALL_PASSES : 0);
    return (kiln_trace){sizeof(kiln_trace), flags, settings->print_after,
                        .print = flags || settings->print_after ? print_trace : NULL};
}
