/* The routines that compiled code needs to call C, and to be called by it. */
#pragma once

#include "jit/abi.h"

/* These two stand around a call of C that may call the module back. The first returns what the
 * second takes, and the second returns a status. A callback asks for its context, and gets NULL if
 * it must not run. */
kiln_context *rt_begin_c_call(kiln_context *context);
int rt_end_c_call(kiln_context *context, kiln_context *outer);
kiln_context *rt_callback_context(void);
void rt_callback_trapped(void);

/* C's printf, to the engine's output. */
int rt_printf(kiln_context *context, const char *format, ...);
