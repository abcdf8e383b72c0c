#include "jit/link/announce.h"

#include "jit/link/elf.h"
#include "jit/link/jitdump.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* gdb's JIT interface lays out all but `sibling`. The object's bytes follow. */
struct DebugObject {
    DebugObject *next, *previous;
    const char *bytes;
    uint64_t length;
    DebugObject *sibling;
};

typedef enum DebugAction { DEBUG_REGISTER = 1, DEBUG_UNREGISTER = 2 } DebugAction;

/* gdb reads one list for the whole process, and stops in this function. LLVM defines both. */
extern struct {
    uint32_t version, action;
    DebugObject *subject, *first;
} __jit_debug_descriptor;
void __jit_debug_register_code(void);

static void change_debuggers_list(DebugObject *object, DebugAction action) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    DebugObject **first = &__jit_debug_descriptor.first;
    bool adds = action == DEBUG_REGISTER;
    if (adds)
        object->next = *first;
    if (object->next)
        object->next->previous = adds ? object : object->previous;
    *(object->previous ? &object->previous->next : first) = adds ? object : object->next;
    __jit_debug_descriptor.subject = object;
    __jit_debug_descriptor.action = action;
    __jit_debug_register_code();
    pthread_mutex_unlock(&lock);
}

static bool is_function(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

static const Elf64_Sym *find_landmark(ElfSymbols symbols) {
    for (const Elf64_Sym *symbol = symbols.items; symbol < symbols.items + symbols.count; symbol++)
        if (is_function(symbol) && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL)
            return symbol;
    return NULL;
}

const char *landmark_of(Text object) {
    ElfSymbols symbols = elf_symbols(object);
    const Elf64_Sym *landmark = find_landmark(symbols);
    return landmark ? symbols.names + landmark->st_name : NULL;
}

/* gdb relocates its copy by the addresses of the sections. */
kiln_error *tell_debugger(const Heap *heap, Text object, uintptr_t landmark, DebugObject **list) {
    DebugObject *copy = heap_allocate(heap, sizeof *copy + object.length, 1);
    if (!copy)
        return out_of_memory();
    object.data = memcpy(copy + 1, object.data, object.length);
    *copy = (DebugObject){.bytes = object.data, .length = object.length, .sibling = *list};
    *list = copy;
    const Elf64_Sym *symbol = find_landmark(elf_symbols(object));
    elf_sections(object, &(size_t){0})[symbol->st_shndx].sh_addr = landmark - symbol->st_value;
    change_debuggers_list(copy, DEBUG_REGISTER);
    return NULL;
}

void withdraw_from_debugger(const Heap *heap, DebugObject *list) {
    for (DebugObject *sibling; list; list = sibling) {
        sibling = list->sibling;
        change_debuggers_list(list, DEBUG_UNREGISTER);
        heap_release(heap, list);
    }
}

kiln_error *tell_profiler(const Heap *heap, Text object, uintptr_t landmark,
                          const char *module_name) {
    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int map = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (map < 0)
        return system_error(heap, "open", path);
    ElfSymbols symbols = elf_symbols(object);
    const Elf64_Sym *known = find_landmark(symbols);
    kiln_error *error = NULL;
    for (size_t i = 0; !error && i < symbols.count; i++) {
        const Elf64_Sym *symbol = &symbols.items[i];
        if (!is_function(symbol) || symbol->st_shndx != known->st_shndx)
            continue;
        char name[512];
        snprintf(name, sizeof name, "%s [%s]", elf_name(symbols, i), module_name);
        for (char *c = name; *c; c++)
            if ((unsigned char)*c < ' ')
                *c = '?';
        uintptr_t address = landmark - known->st_value + symbol->st_value;
        dprintf(map, "%" PRIxPTR " %" PRIx64 " %s\n", address, symbol->st_size, name);
        error = dump_function(heap, name, (const void *)address, symbol->st_size);
    }
    close(map);
    return error;
}
