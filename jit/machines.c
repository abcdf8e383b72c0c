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

/* Listing a target is not safe while another thread looks for one, so all are listed at the start.
 * The rest of a foreign target's setup waits for its first use. */
static void register_targets(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

void start_llvm(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_targets);
}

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

static void start_target(const Cpu *cpu) {
    static pthread_once_t once[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    static void (*const set_up[])(void) = {[ARCH_X86_64] = set_up_x86,
                                           [ARCH_AARCH64] = set_up_aarch64};
    start_llvm();
    if (cpu->architecture != HOST_ARCHITECTURE)
        pthread_once(&once[cpu->architecture], set_up[cpu->architecture]);
}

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
    start_target(cpu);
    char *error = NULL;
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = NULL;
    /* The next level up adds a scheduler, which a CPU that runs out of order has no use for. */
    if (!LLVMGetTargetFromTriple(cpu->triple, &target, &error))
        machine = LLVMCreateTargetMachine(target, cpu->triple, cpu->base, cpu->features,
                                          optimizes ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone,
                                          LLVMRelocPIC, LLVMCodeModelSmall);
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
