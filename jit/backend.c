#include "jit/backend.h"

#include "dialects/core/support/clock.h"
#include "jit/long_blocks.h"
#include "jit/repairs.h"
#include "jit/strength.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Scheduled code is already as it should be, but for its index arithmetic. */
static const char flat_passes[] = "function(sroa,early-cse," COMBINE ",simplifycfg)";
static const char short_passes[] =
    "function(sroa,early-cse<memssa>," COMBINE ",simplifycfg,loop-mssa(licm))";

static const char loop_passes[] =
    "function(sroa,early-cse<memssa>," COMBINE ",simplifycfg,reassociate,"
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch<nontrivial>),"
    "simplifycfg," COMBINE ",loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),"
    "sroa,gvn,correlated-propagation,dse,loop-mssa(licm),simplifycfg," COMBINE ","
    "loop-vectorize,loop-load-elim," COMBINE ",simplifycfg,slp-vectorizer,vector-combine,"
    "loop-unroll<O3>," COMBINE ",loop-mssa(licm),div-rem-pairs,simplifycfg)";

/* Keeps the first, and frees `message`. */
static void fail(CompileJob *job, char *message, void (*dispose)(char *)) {
    if (!job->error[0])
        snprintf(job->error, sizeof job->error, "%s", message);
    dispose(message);
}

/* Without a handler, LLVM prints an error and exits. */
static void hear_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *job) {
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        fail(job, LLVMGetDiagInfoDescription(diagnostic), LLVMDisposeMessage);
}

static void verify(CompileJob *job, LLVMTargetMachineRef machine UNUSED,
                   const CodeOptions *options UNUSED) {
    char *message = NULL;
    if (LLVMVerifyModule(job->module, LLVMReturnStatusAction, &message))
        fail(job, message, LLVMDisposeMessage);
    else
        LLVMDisposeMessage(message);
}

/* LLVM's passes skip a function that is marked optnone, so those that are not meant for this list
 * are marked for as long as it runs. Returns whether any are left. */
static bool hide_others(LLVMModuleRef module, const char *list, bool hides) {
    LLVMContextRef llvm = LLVMGetModuleContext(module);
    unsigned optnone = LLVMGetEnumAttributeKindForName("optnone", strlen("optnone"));
    bool is_needed = false;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        LLVMAttributeRef wanted = LLVMGetStringAttributeAtIndex(f, LLVMAttributeFunctionIndex,
                                                                PASS_LIST, strlen(PASS_LIST));
        unsigned length;
        if (!wanted)
            continue;
        if (strcmp(LLVMGetStringAttributeValue(wanted, &length), list) == 0)
            is_needed = true;
        else if (hides)
            LLVMAddAttributeAtIndex(f, LLVMAttributeFunctionIndex,
                                    LLVMCreateEnumAttribute(llvm, optnone, 0));
        else
            LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex, optnone);
    }
    return is_needed;
}

static void run_passes(CompileJob *job, LLVMTargetMachineRef machine, const char *list,
                       const char *passes) {
    if (hide_others(job->module, list, true)) {
        LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
        LLVMErrorRef error = LLVMRunPasses(job->module, passes, machine, settings);
        if (error)
            fail(job, LLVMGetErrorMessage(error), LLVMDisposeErrorMessage);
        LLVMDisposePassBuilderOptions(settings);
    }
    hide_others(job->module, list, false);
}

static void optimize(CompileJob *job, LLVMTargetMachineRef machine,
                     const CodeOptions *options UNUSED) {
    run_passes(job, machine, FLAT_LIST, flat_passes);
    run_passes(job, machine, SHORT_LIST, short_passes);
    run_passes(job, machine, LOOP_LIST, loop_passes);
    reduce_strength(job->module);
}

static void emit(CompileJob *job, LLVMTargetMachineRef machine, const CodeOptions *options) {
    char *text = NULL;
    repair_for_back_end(job->module);
    split_long_blocks(job->module);
    LLVMCodeGenFileType type = options->form == CODE_OBJECT ? LLVMObjectFile : LLVMAssemblyFile;
    if (options->form == CODE_LLVM_IR) {
        text = LLVMPrintModuleToString(job->module);
        job->output = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
        LLVMDisposeMessage(text);
    } else if (LLVMTargetMachineEmitToMemoryBuffer(machine, job->module, type, &text,
                                                   &job->output)) {
        fail(job, text, LLVMDisposeMessage);
    }
}

static void dispose_module(CompileJob *job) {
    if (job->module)
        LLVMContextDispose(LLVMGetModuleContext(job->module));
    job->module = NULL;
}

void dispose_job(CompileJob *job) {
    dispose_module(job);
    if (job->output)
        LLVMDisposeMemoryBuffer(job->output);
    job->output = NULL;
}

void run_job(CompileJob *job, const CodeOptions *options) {
    static void (*const stages[])(CompileJob *, LLVMTargetMachineRef, const CodeOptions *) = {
        [STAGE_VERIFY] = verify, [STAGE_OPTIMIZE] = optimize, [STAGE_EMIT] = emit};
    LLVMTargetMachineRef machine = borrow_machine(options->machines, &options->cpu, job->optimizes);
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(job->module), hear_diagnostic, job);
    for (size_t stage = 0; stage < STAGE_COUNT && !job->error[0]; stage++) {
        double start = seconds_now();
        stages[stage](job, machine, options);
        job->seconds[stage] = seconds_now() - start;
    }
    dispose_module(job);
    return_machine(options->machines, machine, job->optimizes);
}
