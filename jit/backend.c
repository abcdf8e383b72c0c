#include "jit/backend.h"

#include "dialects/core/support/clock.h"
#include "jit/long_blocks.h"
#include "jit/repairs.h"
#include "jit/runtime/context.h"
#include "jit/runtime/cores.h"
#include "jit/runtime/thread.h"
#include "jit/strength.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Scheduled code is already as it should be, but for its index arithmetic. */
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

static void run_job(CompileJob *job, LLVMTargetMachineRef machine, const CodeOptions *options) {
    static void (*const stages[])(CompileJob *, LLVMTargetMachineRef, const CodeOptions *) = {
        [STAGE_VERIFY] = verify, [STAGE_OPTIMIZE] = optimize, [STAGE_EMIT] = emit};
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(job->module), hear_diagnostic, job);
    for (size_t stage = 0; stage < STAGE_COUNT && !job->error[0]; stage++) {
        double start = seconds_now();
        stages[stage](job, machine, options);
        job->seconds[stage] = seconds_now() - start;
    }
    dispose_module(job);
}

/* The longest goes first, so that the threads end together. NULL once there will be no more, or if
 * there is none now and `waits` is false. */
static CompileJob *take_job(JobQueue *queue, bool waits) {
    pthread_mutex_lock(&queue->lock);
    while (waits && !queue->waiting && !queue->is_closed)
        pthread_cond_wait(&queue->changed, &queue->lock);
    CompileJob *job = queue->waiting;
    if (job) {
        queue->waiting = job->next;
        queue->length--;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static bool run_next(JobQueue *queue, bool waits) {
    const CodeOptions *options = queue->options;
    CompileJob *job = take_job(queue, waits);
    if (!job)
        return false;
    LLVMTargetMachineRef machine = borrow_machine(options->machines, &options->cpu, job->optimizes);
    run_job(job, machine, options);
    return_machine(options->machines, machine, job->optimizes);
    return true;
}

static void *help(void *queue) {
    while (run_next(queue, true)) {
    }
    return NULL;
}

/* Some of LLVM's analyses recurse along a chain of values. */
static bool has_stack_for_llvm(void) {
    enum { WANTED = 4 << 20 };
    return (uintptr_t)__builtin_frame_address(0) >= (uintptr_t)find_stack_limit(0) + WANTED;
}

/* What LLVM is taken to need, in bytes, with a wide margin. */
enum {
    BYTES_TO_START = 6 << 20,   /* for a thread's code generator and passes */
    BYTES_TO_COMPILE = 3 << 10, /* for each op of the module in hand */
    BYTES_TO_WAIT = 512,        /* for each op of one in the queue */
    BYTES_TO_LINK = 256,        /* for each op of them all */
    HELPER_STACK = 8 << 20,
    HELPER_HEAP = 128 << 20, /* of addresses, which the C library reserves for a thread */
    SMALL_NEED = 16 << 20,   /* which is not worth the time of reading a cgroup's files */
};

static int64_t bytes_needed(Workload work, int64_t threads) {
    int64_t held = min_i64(work.ops, (WAITING_PER_THREAD + 1) * threads * work.largest);
    return threads * (BYTES_TO_START + work.largest * BYTES_TO_COMPILE) + held * BYTES_TO_WAIT +
           work.ops * BYTES_TO_LINK;
}

Shortfall open_queue(JobQueue *queue, const CodeOptions *options, Workload work) {
    *queue = (JobQueue){.options = options,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER,
                        .joins_in = has_stack_for_llvm()};
    int64_t threads = max_i64(min_i64(min_i64(options->threads, work.jobs), MAX_HELPERS), 1);
    MemoryRoom room = memory_room("", bytes_needed(work, threads) > SMALL_NEED);
    for (;; threads--) {
        int64_t helpers = threads - queue->joins_in;
        int64_t bytes = bytes_needed(work, threads) + helpers * HELPER_STACK;
        int64_t addresses = bytes + helpers * HELPER_HEAP;
        queue->wanted = (size_t)helpers;
        if (bytes <= room.bytes && addresses <= room.addresses)
            return (Shortfall){0};
        if (threads == 1)
            return bytes > room.bytes ? (Shortfall){bytes, room.bytes}
                                      : (Shortfall){addresses, room.addresses};
    }
}

/* If a thread cannot be started, the others do its share. */
void submit_job(JobQueue *queue, CompileJob *job) {
    pthread_mutex_lock(&queue->lock);
    CompileJob **place = &queue->waiting;
    while (*place && (*place)->effort >= job->effort)
        place = &(*place)->next;
    job->next = *place;
    *place = job;
    size_t most = WAITING_PER_THREAD * (queue->started + 1);
    bool is_full = ++queue->length > most;
    pthread_cond_broadcast(&queue->changed);
    while (!queue->joins_in && queue->length > most)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    if (queue->started < queue->wanted)
        queue->started +=
            start_thread(&queue->helpers[queue->started], "kiln-compiler", help, queue);
    if (!queue->started || (is_full && queue->joins_in))
        run_next(queue, false);
}

void close_queue(JobQueue *queue, bool abandons) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    if (abandons)
        queue->waiting = NULL;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    while (queue->joins_in && run_next(queue, false)) {
    }
    while (queue->started)
        pthread_join(queue->helpers[--queue->started], NULL);
}
