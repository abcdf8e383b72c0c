/* Tells gdb and perf about linked code. */
#pragma once

#include "jit/runtime/error.h"

/* The objects that gdb knows of one image. NULL is an empty list. */
typedef struct DebugObject DebugObject;

/* The name of a function whose linked address gives away where the object's code is; or NULL. */
const char *landmark_of(Text object);

/* `landmark` is that address. */
MUST_USE kiln_error *tell_debugger(const Heap *heap, Text object, uintptr_t landmark,
                                   DebugObject **list);
void withdraw_from_debugger(const Heap *heap, DebugObject *list);
MUST_USE kiln_error *tell_profiler(const Heap *heap, Text object, uintptr_t landmark,
                                   const char *module_name);
