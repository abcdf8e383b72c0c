#include "jit/machines.h"

#include "jit/cpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <pthread.h>

enum { MAX_IDLE = 16 };

typedef struct Shelf {
    LLVMTargetMachineRef idle[MAX_IDLE];
    size_t count;
} Shelf;

struct Machines {
    const Heap *heap;
    pthread_mutex_t lock;
    Shelf shelves[2]; /* by whether they optimize */
};

static void set_up_x86(void) {
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
}

static void set_up_aarch64(void) {
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
}

/* "Native" is as LLVM's headers have it, which in a cross build may be another machine's. */
static void set_up_native(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

static void list_targets(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeAArch64TargetInfo();
    if (HOST_ARCHITECTURE == ARCH_OTHER)
        set_up_native();
}

/* Listing a target is not safe while another thread looks for one, so all are listed at the start.
 * The rest of a target's setup waits for its first use. */
static void start_target(Architecture architecture) {
    static pthread_once_t listed = PTHREAD_ONCE_INIT,
                          ready[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    static void (*const set_up[ARCH_OTHER])(void) = {[ARCH_X86_64] = set_up_x86,
                                                     [ARCH_AARCH64] = set_up_aarch64};
    pthread_once(&listed, list_targets);
    if (architecture != ARCH_OTHER)
        pthread_once(&ready[architecture], set_up[architecture]);
}

void start_llvm(void) { start_target(HOST_ARCHITECTURE); }

Machines *machines_create(const Heap *heap) {
    Machines *machines = heap_zeroed(heap, 1, sizeof *machines);
    if (machines)
        *machines = (Machines){.heap = heap, .lock = PTHREAD_MUTEX_INITIALIZER};
    return machines;
}

void machines_destroy(Machines *machines) {
    if (!machines)
        return;
    for (size_t level = 0; level < COUNT_OF(machines->shelves); level++)
        for (size_t i = 0; i < machines->shelves[level].count; i++)
            LLVMDisposeTargetMachine(machines->shelves[level].idle[i]);
    heap_release(machines->heap, machines);
}

static LLVMTargetMachineRef create_machine(const Cpu *cpu, bool optimizes) {
    start_target(cpu->architecture);
    char *error = NULL;
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = NULL;
    /* The next level up adds a scheduler, which a CPU that runs out of order has no use for. */
    if (!LLVMGetTargetFromTriple(cpu->triple, &target, &error))
        machine = LLVMCreateTargetMachine(target, cpu->triple, cpu->base, cpu->features,
                                          optimizes ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone,
                                          LLVMRelocPIC, LLVMCodeModelSmall);
    /* AArch64's quick path would use GlobalISel, which is less tried on odd vectors. */
    if (machine)
        LLVMSetTargetMachineGlobalISel(machine, false);
    LLVMDisposeMessage(error);
    return machine;
}

static bool is_for(LLVMTargetMachineRef machine, const Cpu *cpu) {
    char *base = LLVMGetTargetMachineCPU(machine);
    char *features = LLVMGetTargetMachineFeatureString(machine);
    bool matches = strcmp(base, cpu->base) == 0 && strcmp(features, cpu->features) == 0;
    LLVMDisposeMessage(base);
    LLVMDisposeMessage(features);
    return matches;
}

LLVMTargetMachineRef borrow_machine(Machines *machines, const Cpu *cpu, bool optimizes) {
    LLVMTargetMachineRef machine = NULL;
    if (machines) {
        Shelf *shelf = &machines->shelves[optimizes];
        pthread_mutex_lock(&machines->lock);
        machine = shelf->count ? shelf->idle[--shelf->count] : NULL;
        pthread_mutex_unlock(&machines->lock);
    }
    if (machine && is_for(machine, cpu))
        return machine;
    if (machine)
        LLVMDisposeTargetMachine(machine);
    return create_machine(cpu, optimizes);
}

void return_machine(Machines *machines, LLVMTargetMachineRef machine, bool optimizes) {
    bool is_kept = false;
    if (machines) {
        Shelf *shelf = &machines->shelves[optimizes];
        pthread_mutex_lock(&machines->lock);
        is_kept = shelf->count < MAX_IDLE;
        if (is_kept)
            shelf->idle[shelf->count++] = machine;
        pthread_mutex_unlock(&machines->lock);
    }
    if (!is_kept)
        LLVMDisposeTargetMachine(machine);
}
