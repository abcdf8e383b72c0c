/* Finds how much of the calling thread's stack a call may use. */
#include "jit/runtime/context.h"

#include <pthread.h>

enum {
    /* Left for the runtime and for host functions, which check nothing. */
    LEAST_MARGIN = 64 << 10,
    MOST_MARGIN = 256 << 10,
    /* An unlimited stack would let endless recursion use up the machine's memory. */
    MOST_BUDGET = 1 << 30,
    /* On a stack that the host switched to itself, whose bounds nobody can tell. */
    FIBER_BUDGET = 32 << 10,
};

typedef struct Stack {
    uintptr_t low, limit, high;
} Stack;

static Stack measure_stack(void) {
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return (Stack){0};
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    int64_t margin = min_i64(max_i64((int64_t)size / 8, LEAST_MARGIN), MOST_MARGIN);
    margin = min_i64(margin, (int64_t)size / 2);
    return (Stack){(uintptr_t)low, (uintptr_t)low + (uintptr_t)margin, (uintptr_t)low + size};
}

const char *find_stack_limit(int64_t budget) {
    /* Asking costs system calls, and the answer is fixed for the life of a thread. */
    static _Thread_local Stack known;
    if (!known.high)
        known = measure_stack();
    Stack stack = known;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    bool is_fiber = here < stack.low || here > stack.high;
    uintptr_t room = budget ? (uintptr_t)budget : is_fiber ? FIBER_BUDGET : MOST_BUDGET;
    uintptr_t limit = room < here ? here - room : 0;
    return (const char *)(is_fiber || limit > stack.limit ? limit : stack.limit);
}
