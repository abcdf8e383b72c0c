#include "jit/lower/frame.h"

#include <llvm-c/DebugInfo.h>

void open_unit(Unit *unit, Context *context, ModulePlan *plan, const char *triple,
               const char *layout) {
    LLVMContextRef llvm = LLVMContextCreate();
    *unit = (Unit){
        .lowering = {.arena = plan->arena,
                     .options = plan->options,
                     .llvm = llvm,
                     .module = LLVMModuleCreateWithNameInContext("kiln", llvm),
                     .builder = LLVMCreateBuilderInContext(llvm),
                     .void_type = LLVMVoidTypeInContext(llvm),
                     .i1 = LLVMInt1TypeInContext(llvm),
                     .i8 = LLVMInt8TypeInContext(llvm),
                     .i16 = LLVMInt16TypeInContext(llvm),
                     .i32 = LLVMInt32TypeInContext(llvm),
                     .i64 = LLVMInt64TypeInContext(llvm),
                     .f32 = LLVMFloatTypeInContext(llvm),
                     .f64 = LLVMDoubleTypeInContext(llvm),
                     .ptr = LLVMPointerTypeInContext(llvm, 0),
                     .unit = unit},
        .context = context,
        .plan = plan,
        .aside = LLVMCreateBuilderInContext(llvm),
        .constants.arena = plan->arena,
        .alias_tags.arena = plan->arena,
    };
    LLVMContextSetDiscardValueNames(llvm, true);
    LLVMSetTarget(unit->lowering.module, triple);
    LLVMSetDataLayout(unit->lowering.module, layout);
    describe_unit(&unit->lowering);
}

Status lower_routine(Unit *unit, Routine *routine) {
    static Status (*const lower[])(Lowering *, Routine *) = {
        [ROUTINE_ENTRY] = lower_entry,
        [ROUTINE_FUNCTION] = lower_function,
        [ROUTINE_KERNEL] = lower_kernel,
    };
    unit->lowering.op = routine->op;
    return lower[routine->kind](&unit->lowering, routine);
}

void close_unit(Unit *unit) {
    if (!unit->aside)
        return;
    if (unit->debug) {
        LLVMDIBuilderFinalize(unit->debug);
        LLVMDisposeDIBuilder(unit->debug);
    }
    LLVMDisposeBuilder(unit->lowering.builder);
    LLVMDisposeBuilder(unit->aside);
    unit->aside = NULL;
}
