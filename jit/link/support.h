/* The routines that compiled code may call without any module or host defining them. */
#pragma once

#include "dialects/core/support/base.h"

/* What an object names of the runtime, libm, the C library and the compiler's support; or NULL.
 * `libm` is from dlopen. */
void *find_support_routine(void *libm, const char *name);

/* The words (see Builtin) for a function of libm's that a module may declare; false if none. */
bool libm_signature(Text name, const char **arguments, const char **results);
/* The same for the functions of libc that work on memory alone. */
bool libc_signature(Text name, const char **arguments, const char **results);
