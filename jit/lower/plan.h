/* Decides which machine functions a module becomes, and which object each goes into. */
#pragma once

#include "dialects/core/ir/symbols.h"
#include "dialects/kiln/kiln.h"
#include "jit/compile.h"

typedef enum RoutineKind {
    ROUTINE_ENTRY,    /* holds the function's body too, unless that is a routine of its own */
    ROUTINE_FUNCTION, /* of a declaration, it calls the import */
    ROUTINE_KERNEL,   /* the body of a kiln.parallel, a whole loop or a piece; or several alike */
} RoutineKind;

/* A place where a routine can trap. */
typedef struct TrapSite {
    const Op *op;
    Trap trap;
    Text message;
} TrapSite;

typedef struct Routine {
    RoutineKind kind;
    const Op *op;
    const char *symbol;
    size_t unit;
    size_t weight;      /* its ops, without those of its kernels */
    size_t expansion;   /* what its loops and slow ops add to that, for LLVM */
    size_t effort;      /* how long LLVM may take over it, beside the others */
    size_t spill_bytes; /* a generous guess at what its values take of the stack */
    bool has_loops, has_calls;
    bool has_written_loops; /* that LLVM might vectorize */
    bool has_invariants;    /* that LLVM might move out of a loop */
    bool is_wide;           /* so it is not optimized, and its loops are kernels that are */
    bool is_glue;   /* runs once and hands the work on, so optimizing it would gain nothing */
    bool is_shared; /* so each launch passes it a table of `sites` */
    bool is_lowered;
    LIST(TrapSite) sites;
    LIST(struct Routine *) kernels; /* that it launches */
} Routine;

/* An op that runs as a kernel. */
typedef struct Launch {
    Routine *kernel;
    Values captures; /* without the constants */
} Launch;

typedef struct UnitPlan {
    LIST(Routine *) routines;
    size_t effort;
} UnitPlan;

typedef struct ModulePlan {
    Arena *arena;
    const CodeOptions *options;
    Symbols symbols;
    LIST(Routine *) routines; /* each kernel comes before what launches it */
    Map functions;            /* from a function to its ROUTINE_FUNCTION, if it has one */
    Map launches;             /* from an op to its Launch, if it has one */
    HashSet kernels;
    IntList line_starts; /* of the text, once a kernel has been named */
    bool has_c_symbols;  /* as c_symbols.c defines them, so it is one unit */
    UnitPlan *units;
    size_t unit_count;
    size_t first_quick_unit; /* it and those after it are for the quick back end */
} ModulePlan;

/* A frame may take this much before the stack's limit is checked. */
enum { UNCHECKED_SPILL_BYTES = 16 << 10, FRAME_ALLOCA_BYTES = 16 << 10 };

MUST_USE Status plan_module(Op *module, const CodeOptions *options, ModulePlan *out);

bool holds_scheduled_loop(const Op *loop);
/* Whether it is a loop that LLVM's loop passes may improve. */
bool is_written_loop(const Op *op);

/* Equal for two ops whose kernels can be the same code. */
Ints kernel_fingerprint(const Op *op, Values captures);
