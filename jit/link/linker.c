/* Each image has a dylib to itself, which sees nothing but what is defined in it, and a resource
 * tracker for its code. ORC's C interface cannot delete a dylib, so emptied ones are used again. */
#include "jit/link/linker.h"

#include "jit/link/announce.h"
#include "jit/link/elf.h"
#include "jit/link/support.h"
#include "jit/machines.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <stdio.h>
#include <stdlib.h>

struct Image {
    LLVMOrcJITDylibRef dylib;
    LLVMOrcResourceTrackerRef tracker;
    DebugObject *debug_objects;
    bool was_announced; /* to gdb or perf */
    Image *next_idle;
};

struct Linker {
    const Heap *heap;
    LLVMOrcLLJITRef jit;
    LLVMOrcExecutionSessionRef session;
    void *libm;
    Image *idle;
    size_t dylib_count, live_count, unlinked_since_sweep;
    LLVMErrorRef reported; /* tells more than the error that a lookup returns */
};

static kiln_error *orc_error(Linker *linker, LLVMErrorRef failure) {
    if (linker->reported) {
        LLVMConsumeError(failure);
        failure = linker->reported;
        linker->reported = NULL;
    }
    if (!failure)
        return NULL;
    char *message = LLVMGetErrorMessage(failure);
    kiln_error *error = make_error(linker->heap, KILN_SYSTEM_ERROR, "cannot link: %s", message);
    LLVMDisposeErrorMessage(message);
    return error;
}

static void keep_report(void *data, LLVMErrorRef failure) {
    Linker *linker = data;
    LLVMConsumeError(linker->reported);
    linker->reported = failure;
}

kiln_error *linker_create(const Heap *heap, Linker **out) {
    Linker *linker = heap_zeroed(heap, 1, sizeof *linker);
    if (!linker)
        return out_of_memory();
    linker->heap = heap;
    linker->libm = dlopen(LIBM_SO, RTLD_NOW | RTLD_LOCAL);
    start_llvm();
    kiln_error *error = linker->libm ? orc_error(linker, LLVMOrcCreateLLJIT(&linker->jit, NULL))
                                     : make_error(heap, KILN_SYSTEM_ERROR, "%s", dlerror());
    if (error) {
        linker_destroy(linker);
        return error;
    }
    linker->session = LLVMOrcLLJITGetExecutionSession(linker->jit);
    LLVMOrcExecutionSessionSetErrorReporter(linker->session, keep_report, linker);
    *out = linker;
    return NULL;
}

void linker_destroy(Linker *linker) {
    if (!linker)
        return;
    for (Image *image = linker->idle, *next; image; image = next) {
        next = image->next_idle;
        heap_release(linker->heap, image);
    }
    if (linker->jit)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(linker->jit));
    LLVMConsumeError(linker->reported);
    if (linker->libm)
        dlclose(linker->libm);
    heap_release(linker->heap, linker);
}

void *libm_function(const Linker *linker, const char *name) { return dlsym(linker->libm, name); }

static Image *open_image(Linker *linker) {
    Image *image = linker->idle;
    if (image) {
        linker->idle = image->next_idle;
    } else {
        if (!(image = heap_zeroed(linker->heap, 1, sizeof *image)))
            return NULL;
        char name[32];
        snprintf(name, sizeof name, "image%zu", linker->dylib_count++);
        image->dylib = LLVMOrcExecutionSessionCreateBareJITDylib(linker->session, name);
    }
    image->tracker = LLVMOrcJITDylibCreateResourceTracker(image->dylib);
    linker->live_count++;
    return image;
}

void unlink_image(Linker *linker, Image *image) {
    if (!image)
        return;
    withdraw_from_debugger(linker->heap, image->debug_objects);
    if (image->was_announced) {
        /* Both tools confuse code with what had its address before, so this keeps its place. */
        LLVMOrcReleaseResourceTracker(image->tracker);
        heap_release(linker->heap, image);
        return;
    }
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(image->tracker));
    LLVMOrcReleaseResourceTracker(image->tracker);
    LLVMConsumeError(LLVMOrcJITDylibClear(image->dylib));
    image->next_idle = linker->idle;
    linker->idle = image;
    /* A sweep visits the names of every image, so it waits until it has about as many to free. */
    if (++linker->unlinked_since_sweep >= --linker->live_count) {
        LLVMOrcSymbolStringPoolClearDeadEntries(
            LLVMOrcExecutionSessionGetSymbolStringPool(linker->session));
        linker->unlinked_since_sweep = 0;
    }
}

/* One link in progress. */
typedef struct Link {
    Linker *linker;
    LinkRequest *request;
    Image *image;
    Guard *guard;
    Arena arena;
    LinkSymbols outside, sought;
    LLVMOrcCSymbolMapPair *definitions;
    LLVMOrcCLookupSetElement *lookups;
    LLVMErrorRef failure;
} Link;

static int by_name(const void *a, const void *b) {
    return strcmp(((const LinkSymbol *)a)->name, ((const LinkSymbol *)b)->name);
}

static void sort_by_name(LinkSymbols symbols) {
    if (symbols.count)
        qsort(symbols.items, symbols.count, sizeof *symbols.items, by_name);
}

static LinkSymbol *find_sorted(LinkSymbols symbols, const char *name) {
    LinkSymbol key = {.name = name};
    return symbols.count ? bsearch(&key, symbols.items, symbols.count, sizeof key, by_name) : NULL;
}

static bool is_announced(const LinkRequest *request) {
    return request->for_debugger || request->for_profiler;
}

static void list_sought(Link *link) {
    const LinkRequest *request = link->request;
    for (size_t i = 0; i < request->wanted.count; i++)
        PUSH(&link->arena, &link->sought, request->wanted.items[i]);
    for (size_t i = 0; is_announced(request) && i < request->object_count; i++) {
        const char *landmark = landmark_of(request->objects[i]);
        if (landmark && !find_sorted(request->wanted, landmark))
            PUSH(&link->arena, &link->sought, (LinkSymbol){.name = landmark});
    }
    sort_by_name(link->sought);
    link->lookups = NEW_ARRAY(&link->arena, LLVMOrcCLookupSetElement, link->sought.count);
}

/* A name that nothing outside defines is left for another of the objects. */
static Status plan_link(void *data) {
    Link *link = data;
    const LinkRequest *request = link->request;
    LinkSymbols named = {0};
    for (size_t i = 0; i < request->object_count; i++) {
        ElfSymbols symbols = elf_symbols(request->objects[i]);
        for (size_t s = 1; s < symbols.count; s++)
            if (symbols.items[s].st_shndx == SHN_UNDEF)
                PUSH(&link->arena, &named, (LinkSymbol){.name = elf_name(symbols, s)});
    }
    sort_by_name(named);
    for (size_t i = 0; i < named.count; i++) {
        LinkSymbol symbol = named.items[i];
        if (i && by_name(&symbol, &named.items[i - 1]) == 0)
            continue;
        const LinkSymbol *given = find_sorted(request->given, symbol.name);
        symbol.address =
            given ? given->address : find_support_routine(link->linker->libm, symbol.name);
        if (symbol.address)
            PUSH(&link->arena, &link->outside, symbol);
    }
    link->definitions = NEW_ARRAY(&link->arena, LLVMOrcCSymbolMapPair, link->outside.count);
    list_sought(link);
    return STATUS_OK;
}

static kiln_error *define_outside_symbols(Link *link) {
    for (size_t i = 0; i < link->outside.count; i++) {
        LinkSymbol symbol = link->outside.items[i];
        link->definitions[i] = (LLVMOrcCSymbolMapPair){
            LLVMOrcExecutionSessionIntern(link->linker->session, symbol.name),
            {(uintptr_t)symbol.address, {LLVMJITSymbolGenericFlagsExported, 0}}};
    }
    LLVMOrcMaterializationUnitRef unit =
        LLVMOrcAbsoluteSymbols(link->definitions, link->outside.count);
    LLVMErrorRef failure = LLVMOrcJITDylibDefine(link->image->dylib, unit);
    if (failure)
        LLVMOrcDisposeMaterializationUnit(unit);
    return orc_error(link->linker, failure);
}

static void take_addresses(LLVMErrorRef failure, LLVMOrcCSymbolMapPairs found, size_t count,
                           void *data) {
    Link *link = data;
    link->failure = failure;
    for (size_t i = 0; !failure && i < count; i++)
        find_sorted(link->sought, LLVMOrcSymbolStringPoolEntryStr(found[i].Name))->address =
            (void *)(uintptr_t)found[i].Sym.Address;
}

static kiln_error *look_up_sought(Link *link) {
    LinkSymbols sought = link->sought;
    LLVMOrcExecutionSessionRef session = link->linker->session;
    for (size_t i = 0; i < sought.count; i++)
        link->lookups[i] =
            (LLVMOrcCLookupSetElement){LLVMOrcExecutionSessionIntern(session, sought.items[i].name),
                                       LLVMOrcSymbolLookupFlagsRequiredSymbol};
    LLVMOrcCJITDylibSearchOrderElement where = {link->image->dylib,
                                                LLVMOrcJITDylibLookupFlagsMatchAllSymbols};
    LLVMOrcExecutionSessionLookup(session, LLVMOrcLookupKindStatic, &where, 1, link->lookups,
                                  sought.count, take_addresses, link);
    return orc_error(link->linker, link->failure);
}

static kiln_error *announce(Link *link, Text object) {
    const LinkRequest *request = link->request;
    const Heap *heap = link->linker->heap;
    const char *name = landmark_of(object);
    if (!name)
        return NULL;
    uintptr_t landmark = (uintptr_t)find_sorted(link->sought, name)->address;
    link->image->was_announced = true;
    if (request->for_debugger)
        CHECK(tell_debugger(heap, object, landmark, &link->image->debug_objects));
    return request->for_profiler ? tell_profiler(heap, object, landmark, request->name) : NULL;
}

static kiln_error *run_link(Link *link) {
    if (arena_guard(&link->guard, plan_link, link) != STATUS_OK)
        return out_of_memory();
    CHECK(define_outside_symbols(link));
    for (size_t i = 0; i < link->request->object_count; i++) {
        Text object = link->request->objects[i];
        LLVMMemoryBufferRef buffer =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.length, "kiln");
        CHECK(orc_error(link->linker, LLVMOrcLLJITAddObjectFileWithRT(
                                          link->linker->jit, link->image->tracker, buffer)));
    }
    CHECK(look_up_sought(link));
    LinkSymbols wanted = link->request->wanted;
    for (size_t i = 0; i < wanted.count; i++)
        wanted.items[i] = *find_sorted(link->sought, wanted.items[i].name);
    for (size_t i = 0; is_announced(link->request) && i < link->request->object_count; i++)
        CHECK(announce(link, link->request->objects[i]));
    return NULL;
}

void *linked_address(const LinkRequest *request, const char *name) {
    return find_sorted(request->wanted, name)->address;
}

kiln_error *link_image(Linker *linker, LinkRequest *request, Image **out) {
    sort_by_name(request->given);
    sort_by_name(request->wanted);
    Link link = {.linker = linker, .request = request, .image = open_image(linker)};
    if (!link.image)
        return out_of_memory();
    link.arena = (Arena){.heap = linker->heap, .guard = &link.guard};
    kiln_error *error = run_link(&link);
    arena_free(&link.arena);
    if (error)
        unlink_image(linker, link.image);
    else
        *out = link.image;
    return error;
}
