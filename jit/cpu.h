/* The CPU that code is compiled for. */
#pragma once

#include "dialects/core/ir/context.h"
#include "passes/target.h"

/* Only the host can be of the last. */
typedef enum Architecture { ARCH_X86_64, ARCH_AARCH64, ARCH_OTHER } Architecture;

#if defined(__x86_64__)
#define HOST_ARCHITECTURE ARCH_X86_64
#elif defined(__aarch64__)
#define HOST_ARCHITECTURE ARCH_AARCH64
#else
#define HOST_ARCHITECTURE ARCH_OTHER
#endif

typedef struct Cpu {
    const char *name;
    Architecture architecture;
    const char *triple, *features; /* as LLVM knows them, in the context */
    const char *base;              /* the CPU whose instructions `features` adds to */
    const char *tuning;            /* the CPU whose costs choose among them */
    const char *lacking;           /* a feature that the host does not have, or NULL */
    Target target;
    bool has_avx512;     /* F, DQ and VL */
    bool has_rounding;   /* floor and roundeven are one instruction */
    bool has_nan_minmax; /* and so are llvm.maximum and llvm.minimum */
} Cpu;

/* `name` is one from the table in cpu.c, or NULL for the host's own. Asking the hardware is slow
 * in a virtual machine, so keep the answer. */
MUST_USE Status find_cpu(Context *context, const char *name, Cpu *out);
