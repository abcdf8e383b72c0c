/* LLVM's target machines, which cost more to set up than a small function does to compile. */
#pragma once

#include "dialects/core/support/heap.h"

/* Keeps them from one compilation to the next. Any number of threads may share one. */
typedef struct Machines Machines;

/* NULL when there is no memory. */
Machines *machines_create(const Heap *heap);
void machines_destroy(Machines *machines);

/* Readies LLVM for the host's architecture, the first time that any thread calls it. */
void start_llvm(void);

struct Cpu;
struct LLVMOpaqueTargetMachine;

/* A machine for one thread's use until it is given back; NULL if LLVM has none for `cpu`. */
struct LLVMOpaqueTargetMachine *borrow_machine(Machines *machines, const struct Cpu *cpu,
                                               bool optimizes);
void return_machine(Machines *machines, struct LLVMOpaqueTargetMachine *machine, bool optimizes);
