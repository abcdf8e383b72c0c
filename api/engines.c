#include "api/require.h"
#include "engine/link/commit.h"
#include "engine/link/hosts.h"

const char *kiln_library_version(void) { return KILN_BUILD_VERSION; }

kiln_error *kiln_engine_create(const kiln_engine_options *options, kiln_engine **out) {
    REQUIRE(out != NULL);
    return engine_create(options ? options : &default_engine_options, out);
}

void kiln_engine_destroy(kiln_engine *engine) {
    if (engine)
        engine_destroy(engine);
}

kiln_error *kiln_define_function(kiln_engine *engine, const char *name, const char *signature,
                                 kiln_c_function function) {
    REQUIRE(engine != NULL && name != NULL && function != NULL);
    return define_host(engine, name, signature,
                       (Provider){.kind = PROVIDER_C_FUNCTION, .function = function});
}

kiln_error *kiln_define_callback(kiln_engine *engine, const char *name, const char *signature,
                                 kiln_callback callback, void *user) {
    REQUIRE(engine != NULL && name != NULL && callback != NULL);
    return define_host(engine, name, signature,
                       (Provider){.kind = PROVIDER_CALLBACK, .callback = callback, .user = user});
}

kiln_error *kiln_add_library(kiln_engine *engine, const char *path) {
    REQUIRE(engine != NULL && path != NULL && path[0] != '\0');
    return add_library(engine, path, KILN_ABI_UNSTATED);
}

kiln_error *kiln_add_library_with_abi(kiln_engine *engine, const char *path, kiln_abi abi) {
    REQUIRE(engine != NULL && path != NULL && path[0] != '\0');
    REQUIRE(abi == KILN_ABI_UNSTATED || abi == KILN_ABI_C || abi == KILN_ABI_MLIR);
    return add_library(engine, path, abi);
}

size_t kiln_collect(kiln_engine *engine) {
    if (!engine)
        return 0;
    size_t left = collect_versions(engine);
    spares_empty(engine->runtime.spares);
    return left;
}
