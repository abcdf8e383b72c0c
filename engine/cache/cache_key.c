#include "engine/cache/cache_key.h"

#include <link.h>

static bool holds_address(const struct dl_phdr_info *object, uintptr_t address) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

/* The notes of the binary that holds kiln, among which is the linker's hash of all its code. */
static int add_own_notes(struct dl_phdr_info *object, size_t size UNUSED, void *key) {
    if (!holds_address(object, (uintptr_t)holds_address))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            add_to_fingerprint(key, (Text){start, segment->p_memsz});
    }
    return 1;
}

static void add_compiler(Fingerprint *key, const Cpu *host) {
    add_to_fingerprint(key, text_of(KILN_BUILD_VERSION));
    dl_iterate_phdr(add_own_notes, key);
    add_to_fingerprint(key, text_of(llvm_version()));
    add_to_fingerprint(key, text_of(host->name));
    add_to_fingerprint(key, text_of(host->features));
    add_to_fingerprint(key, BYTES_OF(host->target.l1_bytes));
    add_to_fingerprint(key, BYTES_OF(host->target.l2_bytes));
}

/* In any order. Code never depends on what bound memory holds, but an argument that a file
 * binds takes on its sizes. */
static void add_names(Fingerprint *key, const Binding *list) {
    Fingerprint sum = {0};
    for (const Binding *binding = list; binding; binding = binding->next) {
        Fingerprint name = fingerprint_of(binding->key.name);
        if (binding->file) {
            add_to_fingerprint(&name, BYTES_OF(binding->array.element));
            add_to_fingerprint(&name, BYTES_OF(binding->array.rank));
            add_to_fingerprint(&name, BYTES_OF(binding->array.sizes));
        }
        sum = (Fingerprint){sum.low64 + name.low64, sum.high64 + name.high64};
    }
    add_to_fingerprint(key, BYTES_OF(sum));
}

/* In any order. A scalar goes into the code, but an array's contents and strides do not. */
static void add_fixings(Fingerprint *key, const Fixing *list) {
    Fingerprint sum = {0};
    for (const Fixing *fixing = list; fixing; fixing = fixing->next) {
        const kiln_value *value = &fixing->value;
        Fingerprint one = fingerprint_of(fixing->resource);
        add_to_fingerprint(&one, BYTES_OF(value->kind));
        add_to_fingerprint(&one, BYTES_OF(value->element));
        add_to_fingerprint(&one, BYTES_OF(value->rank));
        add_to_fingerprint(&one, BYTES_OF(value->sizes));
        add_to_fingerprint(&one, BYTES_OF(value->scalar));
        sum = (Fingerprint){sum.low64 + one.low64, sum.high64 + one.high64};
    }
    add_to_fingerprint(key, BYTES_OF(sum));
}

static bool add_dialects(Fingerprint *key, Registry registry) {
    for (size_t id = BUILT_IN_DIALECT_COUNT; id < registry.count; id++) {
        const HostDialect *dialect = host_dialect(registry, id);
        if (!dialect->version)
            return false;
        add_to_fingerprint(key, text_of(dialect->dialect.name));
        add_to_fingerprint(key, text_of(dialect->version));
    }
    return true;
}

bool find_cache_key(const Version *draft, const kiln_load_options *options, Registry registry,
                    Fingerprint *out) {
    const kiln_engine *engine = draft->engine;
    if (!engine->cache.folder || options->trace.print)
        return false;
    *out = draft->text_print;
    /* The code holds that name, for its traps. */
    add_to_fingerprint(out, text_of(source_name_of(options, draft->info.name)));
    add_to_fingerprint(out, BYTES_OF(options->settings));
    add_to_fingerprint(out, text_of(options->cpu ? options->cpu : "native"));
    add_names(out, options->exposed);
    add_names(out, options->bindings);
    add_fixings(out, options->fixings);
    add_compiler(out, &engine->cpu);
    return add_dialects(out, registry);
}
