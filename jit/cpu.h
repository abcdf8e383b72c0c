/* The CPU that code is compiled for. */
#pragma once

#include "dialects/core/ir/context.h"
#include "passes/target.h"

typedef struct Cpu {
    const char *name, *features; /* as LLVM knows them, in the context */
    const char *base;            /* the CPU whose instructions `features` adds to */
    const char *lacking;         /* a feature that the host does not have, or NULL */
    Target target;
    bool has_avx512;     /* F, DQ and VL */
    bool has_rounding;   /* floor and roundeven are one instruction */
    bool has_nan_minmax; /* and so are llvm.maximum and llvm.minimum */
} Cpu;

/* `name` is one from the table in cpu.c, or NULL for the host's own. Asking the hardware is slow
 * in a virtual machine, so keep the answer. */
MUST_USE Status find_cpu(Context *context, const char *name, Cpu *out);
