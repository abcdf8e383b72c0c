#include "engine/link/hosts.h"

#include "engine/compiler.h"
#include "engine/link/symbols.h"
#include "jit/link/support.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>

#define C_INTERFACE_PREFIX "_mlir_ciface_"

/* One that is defined again stays until the engine goes, for the versions that are bound to it. */
typedef struct HostFunction {
    Named key;
    Provider provider;
    struct HostFunction *next;
} HostFunction;

typedef struct Library {
    void *handle;
    kiln_abi abi;
    struct Library *next;
} Library;

kiln_error *define_host(kiln_engine *engine, const char *name, const char *signature,
                        Provider provider) {
    if (signature && compiler)
        CHECK(compiler->respell(engine, name, signature, &provider.signature));
    else if (signature && !(provider.signature = heap_string(engine->heap, text_of(signature))))
        return out_of_memory();
    HostFunction *host = new_named(engine->heap, sizeof *host, text_of(name));
    if (!host) {
        heap_release(engine->heap, (void *)provider.signature);
        return out_of_memory();
    }
    host->provider = provider;
    host->provider.is_hosts = true;
    host->provider.abi = KILN_ABI_C;
    pthread_mutex_lock(&engine->lock);
    HostFunction *old = table_find(&engine->hosts, &host->key);
    if (old)
        table_remove(&engine->hosts, &old->key);
    table_add(&engine->hosts, &host->key);
    host->next = engine->all_hosts;
    engine->all_hosts = host;
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

kiln_error *add_library(kiln_engine *engine, const char *path, kiln_abi abi) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    if (starts_with(file, "libmlir_runner_utils.") || starts_with(file, "libmlir_c_runner_utils."))
        return NULL;
    return open_library(engine, path, abi, &(void *){0});
}

kiln_error *open_library(kiln_engine *engine, const char *path, kiln_abi abi, void **out) {
    Library *library = heap_zeroed(engine->heap, 1, sizeof *library);
    if (!library)
        return out_of_memory();
    if (!(library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
        heap_release(engine->heap, library);
        return make_error(engine->heap, KILN_NOT_FOUND, "cannot open a library: %s", dlerror());
    }
    pthread_mutex_lock(&engine->lock);
    Library **end = &engine->libraries;
    for (; *end; end = &(*end)->next)
        if ((*end)->handle == library->handle && abi != KILN_ABI_UNSTATED)
            (*end)->abi = abi;
    library->abi = abi;
    *end = library;
    *out = library->handle;
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

void destroy_hosts(kiln_engine *engine) {
    table_free(&engine->hosts, NULL);
    for (HostFunction *host = engine->all_hosts, *next; host; host = next) {
        next = host->next;
        heap_release(engine->heap, (void *)host->provider.signature);
        heap_release(engine->heap, host);
    }
    for (Library *library = engine->libraries, *next; library; library = next) {
        next = library->next;
        dlclose(library->handle);
        heap_release(engine->heap, library);
    }
}

static Provider c_function(void *address, kiln_abi abi) {
    return (Provider){.kind = address ? PROVIDER_C_FUNCTION : PROVIDER_NONE,
                      .abi = abi,
                      .function = (kiln_c_function)address};
}

static Provider find_hosts(const kiln_engine *engine, Text name, Convention convention) {
    char symbol[1024];
    int length = snprintf(symbol, sizeof symbol, "%s%s",
                          convention == DESCRIPTOR_POINTERS ? C_INTERFACE_PREFIX : "", name.data);
    bool is_c_name = (size_t)length < sizeof symbol && strlen(name.data) == name.length;
    const HostFunction *host = table_find_text(&engine->hosts, name);
    if (!host && is_c_name)
        host = table_find_text(&engine->hosts, text_of(symbol));
    if (host)
        return host->provider;
    Provider found = {0};
    for (const Library *l = engine->libraries; l && is_c_name && !found.function; l = l->next)
        found = c_function(dlsym(l->handle, symbol), l->abi);
    return found;
}

static Provider find_kilns(const kiln_engine *engine, Text name, bool is_lowered) {
    const Builtin *builtin = is_lowered ? find_lowered_builtin(name) : NULL;
    builtin = builtin ? builtin : find_builtin(name);
    size_t prefix = strlen(C_INTERFACE_PREFIX);
    if (!builtin && starts_with(name.data, C_INTERFACE_PREFIX))
        builtin = find_builtin((Text){name.data + prefix, name.length - prefix});
    if (builtin)
        return (Provider){.kind = PROVIDER_BUILTIN,
                          .argument_words = builtin->arguments ? builtin->arguments : "",
                          .result_words = builtin->results ? builtin->results : "",
                          .builtin = builtin};
    const char *arguments, *results;
    if (!libm_signature(name, &arguments, &results) &&
        !(is_lowered && libc_signature(name, &arguments, &results)))
        return (Provider){0};
    Provider provider = c_function(dlsym(engine->libm, name.data), KILN_ABI_C);
    provider.argument_words = arguments;
    provider.result_words = results;
    return provider;
}

Provider find_provider(kiln_engine *engine, Text name, Convention convention) {
    pthread_mutex_lock(&engine->lock);
    Provider provider = find_hosts(engine, name, convention);
    pthread_mutex_unlock(&engine->lock);
    return provider.kind != PROVIDER_NONE ? provider
                                          : find_kilns(engine, name, convention == LOWERED_FIELDS);
}

bool can_call_directly(kiln_engine *engine, Text name, const Provider *provider) {
    pthread_mutex_lock(&engine->lock);
    bool is_shadowed = !provider->is_hosts && is_exported(engine, name);
    pthread_mutex_unlock(&engine->lock);
    return provider->kind == PROVIDER_C_FUNCTION && !is_shadowed;
}

static bool has_foreign_type(const ValueType *types, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_foreign_type(&types[i]))
            return true;
    return false;
}

/* With no parser to respell what the host wrote, spaces do not count, and nor do the parentheses
 * that may stand around a lone result. */
static bool is_same_type(const char *written, const char *printed) {
    for (bool is_open = false; *written || *printed;) {
        if (isspace((unsigned char)*written)) {
            written++;
        } else if (*printed == ' ') {
            printed++;
        } else if (*written == *printed) {
            written++;
            printed++;
        } else if (is_open ? *written == ')' && !*printed : *written == '(') {
            is_open = !is_open;
            written++;
        } else {
            return false;
        }
    }
    return true;
}

kiln_error *check_provider(const Import *import) {
    const Heap *heap = import->version->engine->heap;
    const Provider *provider = &import->provider;
    const Signature *declared = &import->signature;
    const char *name = import->name.data;
    if (provider->kind == PROVIDER_NONE)
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'@%s' is not defined by the host, a module or a library", name);
    if (import->is_direct && provider->kind != PROVIDER_C_FUNCTION)
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'@%s' was exported as a call of a C function, but is now a callback",
                             name);
    if (provider->signature && !is_same_type(provider->signature, declared->text))
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'@%s' is declared as %s, but the host defines it as %s", name,
                             declared->text, provider->signature);
    if (provider->argument_words &&
        !signature_matches(declared, provider->argument_words, provider->result_words))
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'@%s' is declared as %s, but the built-in function is (%s) -> (%s)",
                             name, declared->text, provider->argument_words,
                             provider->result_words);
    bool is_foreign = has_foreign_type(declared->arguments, declared->argument_count) ||
                      has_foreign_type(declared->results, declared->result_count);
    if (provider->kind == PROVIDER_C_FUNCTION ? !import->interface : provider->kind == PROVIDER_CALLBACK && is_foreign)
        return make_error_at(heap, KILN_UNSUPPORTED, import->place,
                             "'@%s' is declared as %s, which cannot be passed to the host", name,
                             declared->text);
    if (provider->kind == PROVIDER_C_FUNCTION && provider->abi == KILN_ABI_UNSTATED &&
        needs_bridge(ffi_type_of(import->interface)))
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'@%s' is declared as %s, which C and upstream MLIR pass differently: "
                             "say which compiled its library, with kiln_add_library_with_abi or "
                             "Python's add_library(path, abi=\"c\" or \"mlir\")",
                             name, declared->text);
    return NULL;
}
