#include "jit/link/loader.h"

#include "jit/link/announce.h"

#include <sys/mman.h>

struct LoadedCode {
    char *start;
    size_t bytes;
    DebugObject *debug_objects;
    bool was_announced; /* to gdb or perf */
};

static bool holds_range(Text whole, int64_t at, size_t bytes) {
    return (size_t)at <= whole.length && bytes <= whole.length - (size_t)at;
}

bool stays_in_bounds(const Prelinked *code) {
    bool does = true;
    for (size_t i = 0; i < code->fixups.count; i++)
        does &= holds_range(code->data, code->fixups.items[i].at, sizeof(void *));
    for (size_t i = 0; i < code->functions.count; i++) {
        const PlacedFunction *function = &code->functions.items[i];
        does &= holds_range(code->text, function->at, (size_t)function->bytes);
    }
    for (size_t i = 0; i < code->debug_sources.count; i++) {
        const DebugSource *source = &code->debug_sources.items[i];
        does &= holds_range(source->object, source->address_at, sizeof(void *)) &&
                holds_range(code->text, source->code_at, 0);
    }
    return does;
}

static kiln_error *refuse_symbol(const Heap *heap, const LinkRequest *request, const char *name) {
    return make_error_at(heap, KILN_LINK_ERROR, (Place){.file = request->name},
                         "the exported code needs the symbol '%s', which is not defined", name);
}

static kiln_error *apply_fixups(const Heap *heap, const LinkRequest *request, const Prelinked *code,
                                char *text) {
    char *data = text + data_offset(code->text.length);
    for (size_t i = 0; i < code->fixups.count; i++) {
        const Fixup *fixup = &code->fixups.items[i];
        const void *base = *fixup->symbol ? address_outside(request, fixup->symbol) : text;
        if (!base)
            return refuse_symbol(heap, request, fixup->symbol);
        uintptr_t address = (uintptr_t)base + (uintptr_t)fixup->addend;
        memcpy(data + fixup->at, &address, sizeof address);
    }
    return NULL;
}

static kiln_error *find_wanted(const Heap *heap, const LinkRequest *request, const Prelinked *code,
                               char *text) {
    for (size_t i = 0; i < code->functions.count; i++) {
        const PlacedFunction *function = &code->functions.items[i];
        LinkSymbol *wanted = find_sorted(request->wanted, function->symbol);
        if (wanted && function->is_global)
            wanted->address = text + function->at;
    }
    for (size_t i = 0; i < request->wanted.count; i++)
        if (!request->wanted.items[i].address)
            return refuse_symbol(heap, request, request->wanted.items[i].name);
    return NULL;
}

static kiln_error *announce(const Heap *heap, const LinkRequest *request, const Prelinked *code,
                            LoadedCode *loaded) {
    loaded->was_announced = request->for_debugger || request->for_profiler;
    for (size_t i = 0; request->for_debugger && i < code->debug_sources.count; i++) {
        const DebugSource *source = &code->debug_sources.items[i];
        CHECK(tell_debugger(heap, source->object, (size_t)source->address_at,
                            loaded->start + source->code_at, &loaded->debug_objects));
    }
    for (size_t i = 0; request->for_profiler && i < code->functions.count; i++) {
        const PlacedFunction *function = &code->functions.items[i];
        CHECK(tell_profiler(heap, &(ProfiledFunction){request->name, function->symbol,
                                                      loaded->start, (size_t)function->at,
                                                      .bytes = (size_t)function->bytes}));
    }
    return NULL;
}

/* No page is ever both writable and executable. */
static kiln_error *fill_in(const Heap *heap, const LinkRequest *request, const Prelinked *code,
                           LoadedCode *loaded) {
    char *text = loaded->start;
    size_t text_room = data_offset(code->text.length);
    if (code->text.length)
        memcpy(text, code->text.data, code->text.length);
    if (code->data.length)
        memcpy(text + text_room, code->data.data, code->data.length);
    CHECK(apply_fixups(heap, request, code, text));
    CHECK(find_wanted(heap, request, code, text));
    __builtin___clear_cache(text, text + code->text.length);
    if (mprotect(text, text_room, PROT_READ | PROT_EXEC) != 0)
        return system_error(heap, "get executable memory for", request->name);
    return announce(heap, request, code, loaded);
}

kiln_error *load_prelinked(const Heap *heap, LinkRequest *request, const Prelinked *code,
                           LoadedCode **out) {
    LoadedCode *loaded = heap_zeroed(heap, 1, sizeof *loaded);
    if (!loaded)
        return out_of_memory();
    /* The system maps nothing that is empty. */
    loaded->bytes =
        data_offset(code->text.length) + code->data.length + (size_t)code->zeroed_bytes + 1;
    loaded->start =
        mmap(NULL, loaded->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (loaded->start == MAP_FAILED) {
        heap_release(heap, loaded);
        return out_of_memory();
    }
    kiln_error *error = fill_in(heap, request, code, loaded);
    if (error)
        unload_prelinked(heap, loaded);
    else
        *out = loaded;
    return error;
}

void unload_prelinked(const Heap *heap, LoadedCode *loaded) {
    if (!loaded)
        return;
    withdraw_from_debugger(heap, loaded->debug_objects);
    /* Both tools confuse code with what had its address before, so that keeps its addresses. */
    if (loaded->was_announced)
        madvise(loaded->start, loaded->bytes, MADV_DONTNEED);
    else
        munmap(loaded->start, loaded->bytes);
    heap_release(heap, loaded);
}
