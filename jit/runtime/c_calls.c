/* Lets C call the module back. A pointer to one of its functions carries no context, so the thread
 * remembers that of the call which went out to C. */
#include "jit/runtime/c_calls.h"

#include "jit/runtime/context.h"

static _Thread_local CCall *innermost;

void rt_begin_c_call(kiln_context *context, CCall *call, const void *home) {
    *call = (CCall){context, home, innermost, NULL};
    innermost = call;
}

int rt_end_c_call(kiln_context *context, CCall *call) {
    innermost = call->outer;
    return call->error ? fail_call_with(context, NULL, call->error) : 0;
}

CCall *current_c_call(void) { return innermost; }

void *rt_enter_pointer(const PointerHooks *target, PointerCall *call) {
    return target->enter(target, call);
}

void rt_leave_pointer(const PointerHooks *target, PointerCall *call, int status) {
    target->leave(target, call, status);
}
