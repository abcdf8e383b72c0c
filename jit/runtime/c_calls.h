/* The routines that compiled code needs to call C, and to be called by it. */
#pragma once

#include "jit/abi.h"

/* A call of C that may call a module back. Compiled code only gives it room. */
typedef struct CCall {
    kiln_context *context;
    const void *home; /* the HOME_SYMBOL of the code that made it */
    struct CCall *outer;
    struct kiln_error *error; /* of the first function that C called and that failed */
} CCall;

/* These stand around such a call. The second returns a status. */
void rt_begin_c_call(kiln_context *context, CCall *call, const void *home);
int rt_end_c_call(kiln_context *context, CCall *call);
/* This thread's innermost one, or NULL. */
CCall *current_c_call(void);

/* A call that C makes through a pointer. Compiled code reads only the context. */
typedef struct PointerCall {
    kiln_context *context;
    CCall *within; /* or NULL if it has borrowed its context */
} PointerCall;

/* The start of what a TARGET_PREFIX symbol points at. Its members are as the routines below. */
typedef struct PointerHooks {
    void *(*enter)(const struct PointerHooks *target, PointerCall *call);
    void (*leave)(const struct PointerHooks *target, PointerCall *call, int status);
} PointerHooks;

/* Gives the POINTEE_PREFIX function that is to run, or NULL once it has recorded why none can. */
void *rt_enter_pointer(const PointerHooks *target, PointerCall *call);
void rt_leave_pointer(const PointerHooks *target, PointerCall *call, int status);

/* C's printf, to the engine's output. */
int rt_printf(kiln_context *context, const char *format, ...);
