/* The LLVM module that becomes one object. */
#pragma once

#include "jit/lower/lower.h"
#include "jit/lower/plan.h"

/* Starts as {0}. */
typedef struct Unit {
    Lowering lowering;
    Context *context;
    ModulePlan *plan;
    LLVMBuilderRef aside; /* for what goes elsewhere than at the builder */
    LLVMDIBuilderRef debug;
    LLVMMetadataRef debug_file;
    Map constants;  /* texts and globals, by their interned text or op */
    Map alias_tags; /* by class */
    LLVMValueRef likely;
    size_t open_globals; /* whose values are being lowered, each within that of another */
} Unit;

void open_unit(Unit *unit, Context *context, ModulePlan *plan, const char *triple,
               const char *layout);
MUST_USE Status lower_routine(Unit *unit, Routine *routine);
/* Leaves only the LLVM module and its context, which are then the caller's to dispose of. It is
 * right for a unit that was never opened, or was left halfway. */
void close_unit(Unit *unit);
