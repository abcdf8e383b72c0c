/* Tells gdb and perf about linked code. */
#pragma once

#include "jit/link/jitdump.h"

/* The objects that gdb knows of one image. NULL is an empty list. */
typedef struct DebugObject DebugObject;

typedef struct DebuggerList {
    uint32_t version, action;
    DebugObject *subject, *first;
} DebuggerList;

/* gdb reads one list for the whole process, and stops in this function. LLVM defines both, and
 * api/no_compiler.c does where there is no LLVM. */
extern DebuggerList __jit_debug_descriptor;
void __jit_debug_register_code(void);

/* `code` is where the object's code went, and `address_at` is as code_address_at, in elf.h. */
MUST_USE kiln_error *tell_debugger(const Heap *heap, Text object, size_t address_at,
                                   const void *code, DebugObject **list);
void withdraw_from_debugger(const Heap *heap, DebugObject *list);
MUST_USE kiln_error *tell_profiler(const Heap *heap, const ProfiledFunction *function);
