/* Each image has a dylib to itself, which sees nothing but what is defined in it, and a resource
 * tracker for its code. ORC's C interface cannot delete a dylib, so emptied ones are used again. */
#include "jit/link/orc.h"

#include "jit/link/announce.h"
#include "jit/link/elf.h"
#include "jit/machines.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <stdio.h>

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
    start_llvm();
    kiln_error *error = orc_error(linker, LLVMOrcCreateLLJIT(&linker->jit, NULL));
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
    heap_release(linker->heap, linker);
}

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
    const Text *objects;
    size_t object_count;
    Image *image;
    Guard *guard;
    Arena arena;
    LinkSymbols outside, sought;
    LLVMOrcCSymbolMapPair *definitions;
    LLVMOrcCLookupSetElement *lookups;
    LineRows *lines; /* of each object */
    LLVMErrorRef failure;
} Link;

static bool is_announced(const LinkRequest *request) {
    return request->for_debugger || request->for_profiler;
}

static void list_sought(Link *link) {
    const LinkRequest *request = link->request;
    for (size_t i = 0; i < request->wanted.count; i++)
        PUSH(&link->arena, &link->sought, request->wanted.items[i]);
    for (size_t i = 0; is_announced(request) && i < link->object_count; i++) {
        ElfSymbols symbols = elf_symbols(link->objects[i]);
        const Elf64_Sym *symbol = find_landmark(symbols);
        const char *landmark = symbol ? symbols.names + symbol->st_name : NULL;
        if (landmark && !find_sorted(request->wanted, landmark))
            PUSH(&link->arena, &link->sought, (LinkSymbol){.name = landmark});
    }
    sort_symbols(link->sought);
    link->lookups = NEW_ARRAY(&link->arena, LLVMOrcCLookupSetElement, link->sought.count);
}

/* A name that nothing outside defines is left for another of the objects. */
static Status plan_link(void *data) {
    Link *link = data;
    const LinkRequest *request = link->request;
    LinkSymbols named = {0};
    for (size_t i = 0; i < link->object_count; i++) {
        ElfSymbols symbols = elf_symbols(link->objects[i]);
        for (size_t s = 1; s < symbols.count; s++)
            if (symbols.items[s].st_shndx == SHN_UNDEF)
                PUSH(&link->arena, &named, (LinkSymbol){.name = elf_name(symbols, s)});
    }
    sort_symbols(named);
    for (size_t i = 0; i < named.count; i++) {
        LinkSymbol symbol = named.items[i];
        if (i && strcmp(symbol.name, named.items[i - 1].name) == 0)
            continue;
        symbol.address = address_outside(request, symbol.name);
        if (symbol.address)
            PUSH(&link->arena, &link->outside, symbol);
    }
    link->definitions = NEW_ARRAY(&link->arena, LLVMOrcCSymbolMapPair, link->outside.count);
    link->lines = NEW_ARRAY(&link->arena, LineRows, link->object_count);
    for (size_t i = 0; link->request->for_profiler && i < link->object_count; i++)
        link->lines[i] = read_lines(&link->arena, link->objects[i]);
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

static kiln_error *announce(Link *link, Text object, LineRows lines) {
    const LinkRequest *request = link->request;
    const Heap *heap = link->linker->heap;
    ElfSymbols symbols = elf_symbols(object);
    const Elf64_Sym *landmark = find_landmark(symbols);
    if (!landmark)
        return NULL;
    const char *code = find_sorted(link->sought, symbols.names + landmark->st_name)->address;
    code -= landmark->st_value;
    link->image->was_announced = true;
    if (request->for_debugger)
        CHECK(tell_debugger(heap, object, code_address_at(object), code,
                            &link->image->debug_objects));
    for (size_t i = 0; request->for_profiler && i < symbols.count; i++) {
        const Elf64_Sym *symbol = &symbols.items[i];
        if (defines_function(symbol) && symbol->st_shndx == landmark->st_shndx)
            CHECK(
                tell_profiler(heap, &(ProfiledFunction){request->name, elf_name(symbols, i), code,
                                                        symbol->st_value, symbol->st_size, lines}));
    }
    return NULL;
}

static kiln_error *run_link(Link *link) {
    if (arena_guard(&link->guard, plan_link, link) != STATUS_OK)
        return out_of_memory();
    CHECK(define_outside_symbols(link));
    for (size_t i = 0; i < link->object_count; i++) {
        Text object = link->objects[i];
        LLVMMemoryBufferRef buffer =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.length, "kiln");
        CHECK(orc_error(link->linker, LLVMOrcLLJITAddObjectFileWithRT(
                                          link->linker->jit, link->image->tracker, buffer)));
    }
    CHECK(look_up_sought(link));
    LinkSymbols wanted = link->request->wanted;
    for (size_t i = 0; i < wanted.count; i++)
        wanted.items[i] = *find_sorted(link->sought, wanted.items[i].name);
    for (size_t i = 0; is_announced(link->request) && i < link->object_count; i++)
        CHECK(announce(link, link->objects[i], link->lines[i]));
    return NULL;
}

kiln_error *link_image(Linker *linker, LinkRequest *request, const Text *objects,
                       size_t object_count, Image **out) {
    Link link = {linker, request, objects, object_count, .image = open_image(linker)};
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
