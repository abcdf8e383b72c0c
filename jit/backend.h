/* Takes LLVM modules to machine code. It touches no arena and no IR, so it can use threads. */
#pragma once

#include "jit/compile.h"

#include <llvm-c/Core.h>

/* The attribute of a function that is to be optimized, and its values. */
#define PASS_LIST "kiln-passes"
#define FLAT_LIST "flat"
#define SHORT_LIST "short" /* also moves code out of loops */
#define LOOP_LIST "loops"  /* also vectorizes and unrolls */

typedef enum CompileStage { STAGE_VERIFY, STAGE_OPTIMIZE, STAGE_EMIT, STAGE_COUNT } CompileStage;

/* One module, in an LLVM context of its own. The rest starts as zeros. */
typedef struct CompileJob {
    LLVMModuleRef module;
    bool optimizes; /* or else it goes to the quick back end */
    size_t effort;  /* how long it may take, beside the others */
    struct CompileJob *next;
    LLVMMemoryBufferRef output;
    char error[400]; /* empty unless it failed */
    double seconds[STAGE_COUNT];
} CompileJob;

/* Leaves the job with its output or an error, and without its module. */
void run_job(CompileJob *job, const CodeOptions *options);
/* Right at any time, unless an open queue has the job. */
void dispose_job(CompileJob *job);
