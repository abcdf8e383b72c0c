#include "jit/link/announce.h"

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

/* gdb relocates its copy by the addresses of the sections. */
kiln_error *tell_debugger(const Heap *heap, Text object, size_t address_at, const void *code,
                          DebugObject **list) {
    DebugObject *copy = heap_allocate(heap, sizeof *copy + object.length, 1);
    if (!copy)
        return out_of_memory();
    char *bytes = memcpy(copy + 1, object.data, object.length);
    memcpy(bytes + address_at, (const void *)&code, sizeof code);
    *copy = (DebugObject){.bytes = bytes, .length = object.length, .sibling = *list};
    *list = copy;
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

kiln_error *tell_profiler(const Heap *heap, const ProfiledFunction *function) {
    char path[32], name[512];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int map = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (map < 0)
        return system_error(heap, "open", path);
    snprintf(name, sizeof name, "%s [%s]", function->symbol, function->module_name);
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    dprintf(map, "%" PRIxPTR " %zx %s\n", (uintptr_t)function->section + function->offset,
            function->bytes, name);
    close(map);
    return dump_function(heap, name, function);
}
