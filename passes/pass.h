/* What a pass is, and what it is given. */
#pragma once

#include "dialects/core/edit/rewriter.h"
#include "passes/target.h"

typedef struct PassOptions {
    int opt_level; /* 0 or 2 */
    bool bounds_checks;
    bool strict_fp;
    bool refuses_raw_accesses;
    bool profile;
    Target target;
    bool verify_each;
    const struct Fixing *fixings; /* see load/fix.h */
    Buffer *copy_report;   /* if set, bufferization explains there each copy that it leaves */
    Buffer *kernel_report; /* if set, the scheduler describes there each kernel that it builds */
    /* If set, called after each pass. */
    void (*after_pass)(void *user, const char *pass, Op *module, double seconds);
    /* If set, told of each function or global as the outside is to see it. */
    Status (*note_symbol)(void *user, Op *symbol);
    void *user;
} PassOptions;

/* A string attribute that carries the graph's plan for a kernel to that report. */
#define KERNEL_PLAN "kiln.plan"

typedef struct Pass {
    Context *context;
    Arena *scratch; /* the context's, which is emptied after the pass */
    const PassOptions *options;
    const struct PassDef *def;
} Pass;

/* One of the two functions is set. */
typedef struct PassDef {
    const char *name;
    const char *summary;
    Status (*on_module)(Pass *pass, Op *module);
    Status (*on_function)(Pass *pass, Op *function); /* each one that has a body */
} PassDef;
