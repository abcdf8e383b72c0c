/* Turns a lowered module into objects, whose symbols abi.h describes. */
#pragma once

#include "dialects/core/ir/ir.h"
#include "jit/cpu.h"
#include "jit/machines.h"

typedef enum CodeForm { CODE_OBJECT, CODE_LLVM_IR, CODE_ASSEMBLY } CodeForm;

typedef struct CodeOptions {
    int opt_level;
    Cpu cpu;
    CodeForm form;
    bool debug_info;
    bool has_lines;     /* even without `debug_info`, which changes the code */
    int threads;        /* that the compiler may use */
    Machines *machines; /* may be NULL */
    /* If set, called after each stage. */
    void (*after_stage)(void *user, const char *stage, double seconds);
    void *user;
} CodeOptions;

/* In the context's arena. Objects are linked together; a textual form comes in one piece. */
typedef LIST(Text) CompiledPieces;

MUST_USE Status compile_module(Op *module, const CodeOptions *options, CompiledPieces *out);

typedef struct CodeRequest {
    Op *module;
    CodeOptions options;
    CompiledPieces pieces; /* the answer */
} CodeRequest;

/* Compiles modules of one context side by side, so that no thread waits for one of them to end.
 * There is at least one, and their options may differ only in `opt_level`. */
MUST_USE Status compile_modules(CodeRequest *requests, size_t count);

enum { EMBEDDED_ALIGNMENT = 64 };

/* Whether a memref.global is a small constant that goes into the object, and so needs no symbol. */
bool is_embedded_global(const Op *global);

const char *llvm_version(void);
