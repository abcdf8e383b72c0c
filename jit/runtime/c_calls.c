/* Lets C call the module back. A pointer to one of its functions carries no context, so the thread
 * remembers that of the call which went out to C. */
#include "jit/runtime/c_calls.h"

/* NULL outside such a call, and once a callback has trapped. */
static _Thread_local kiln_context *calling;

kiln_context *rt_begin_c_call(kiln_context *context) {
    kiln_context *outer = calling;
    calling = context;
    return outer;
}

int rt_end_c_call(kiln_context *context, kiln_context *outer) {
    int status = calling == context ? 0 : STATUS_TRAPPED;
    calling = outer;
    return status;
}

kiln_context *rt_callback_context(void) { return calling; }

void rt_callback_trapped(void) { calling = NULL; }
