/* Calls a function as code that upstream compiled would.
 *
 * Upstream leaves a struct to LLVM, which gives each member a register of its own, and has more
 * registers for results than C does. libffi knows only C's rules, so LLVM compiles this call. */
#pragma once

#include "dialects/core/support/arena.h"
#include "jit/machines.h"

#include <ffi.h>

/* As ffi_call, for the one type that it was compiled for. */
typedef void (*Bridge)(void (*function)(void), void *result, void **words);

/* AArch64's C returns up to this many floats of one type in a register each. */
enum { MOST_FLOATS_RETURNED = 4 };

/* A struct's member of 16 bits, for which libffi has no type. */
extern const ffi_type half_member;

static inline bool is_ffi_float(const ffi_type *type) {
    return type == &half_member || type->type == FFI_TYPE_FLOAT || type->type == FFI_TYPE_DOUBLE;
}

/* Whether LLVM's rules and C's may pass a function of that type something in different places. */
bool needs_bridge(const ffi_cif *type);

/* An object in `arena` that defines the Bridge `symbol`. */
MUST_USE Status compile_bridge(Arena *arena, Machines *machines, const struct Cpu *cpu,
                               const ffi_cif *type, const char *symbol, Text *object);
