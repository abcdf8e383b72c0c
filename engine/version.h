/* One load of a module. It is a draft until it is committed, then current, then retired.
 *
 * The first fields of each struct here are the artifact: what compiling leaves, and what the disk
 * cache and an exported module keep. The rest are filled in as the version is bound and linked. */
#pragma once

#include "engine/engine.h"
#include "jit/link/foreign.h"
#include "jit/link/loader.h"
#include "jit/runtime/builtin.h"
#include "jit/runtime/import.h"

/* A public function. */
typedef struct Export {
    Named key;
    Signature signature;
    const char **argument_names;

    kiln_function_info info;
    Version *version;
    const Interface *interface;
    const ValueType *foreign_type; /* one that no kiln_value can hold, or NULL */
    bool may_write;                /* to an argument or a global */
    bool is_plain;                 /* see plain_call.h */
    struct Symbol *symbol;
    LIST_ENTRY(Export) link;
} Export;

typedef enum ProviderKind {
    PROVIDER_NONE,
    PROVIDER_CALLBACK,
    PROVIDER_C_FUNCTION,
    PROVIDER_BUILTIN,
    PROVIDER_MODULE,
} ProviderKind;

/* What a declaration is bound to. */
typedef struct Provider {
    ProviderKind kind;
    kiln_abi abi;                              /* of a C function */
    bool is_hosts;                             /* and so comes before any module */
    const char *signature;                     /* if the host stated one */
    const char *argument_words, *result_words; /* if kiln knows them: see Builtin */
    kiln_c_function function;
    kiln_callback callback;
    void *user;
    const Builtin *builtin;
} Provider;

/* A declaration that is used. */
typedef struct Import {
    Callee callee;
    Text name;
    Signature signature;
    Place place;
    Convention convention;
    bool has_c_types; /* C's own scalars, with one result at most */
    bool is_direct;   /* compiled as a plain C call, which needs those */

    Provider provider;
    Version *version;
    Interface *interface;
    const char *bridge; /* the symbol of what calls it in place of libffi, or NULL */
    struct Symbol *symbol;
    LIST_ENTRY(Import) link;
} Import;

/* A function whose address is taken. The key is its name and all that C must know to call it. */
typedef struct Pointee {
    Named key;
    Text name;

    struct PointerTarget *target;
    const char *symbol; /* the one that is wanted of the linker */
    void *code;
} Pointee;

typedef enum Contents {
    CONTENTS_ZERO,
    CONTENTS_SPLAT,    /* `initial` is one element */
    CONTENTS_GIVEN,    /* `initial` is all of them */
    CONTENTS_BOUND,    /* `initial` names the host's memory */
    CONTENTS_COMPUTED, /* by the load function */
} Contents;

typedef struct Global {
    Named key;
    ValueType type;
    Place place;
    bool is_listed; /* the text declares it, and not a pass */
    bool is_spent;  /* once the load function has run, since nothing else reads it */
    Contents contents;
    Text initial;
    int64_t bytes, alignment;

    kiln_global_info info;
    Allocation *storage; /* before the version is filled in, what holds `initial`; or NULL */
    char *data;
    bool is_hosts;             /* the memory that the host bound is used in place */
    Fingerprint initial_print; /* of a mutable one */
} Global;

/* A mutable llvm.mlir.global that became no memref.global, since its initial value is not plain
 * data. It lies in the version's code, so the engine cannot reach it and no reload can keep it. */
typedef struct CodeGlobal {
    Text name;
    const char *type;
    Place place;
} CodeGlobal;

typedef struct Warning {
    Place place;
    const char *message, *report;
} Warning;

/* An exported module has the second, and any other the first. */
typedef struct CompiledCode {
    CompiledPieces objects;
    Prelinked prelinked;
} CompiledCode;

/* What either became in memory. */
typedef struct LinkedCode {
    Image *image;
    LoadedCode *loaded;
} LinkedCode;

struct kiln_draft {
    kiln_version info;
    LIST(Export) exports;
    LIST(Import) imports;
    LIST(Global) globals;
    LIST(CodeGlobal) code_globals;
    LIST(Pointee) pointees;
    bool is_exported;
    CompiledCode code, load_code; /* see precomputed.h for the second */
    LIST(Warning) warnings;

    kiln_engine *engine;
    Guard *guard;
    Arena arena;
    Settings settings;
    Fingerprint text_print;
    Table exports_by_name, globals_by_name, pointees_by_key;
    LIST(const Global *) mutable_globals;
    bool names_nothing; /* why it failed: an option names what the text lacks */
    bool keeps_handles; /* see Source */
    bool is_revert;
    bool is_heeded; /* the host listens to what the load says of its state */
    Reviewer reviewer;
    /* Memory that holds the text, and that its constants may stay in. Borrowed while it compiles.
     */
    Allocation *source_holder;
    Allocation *recipe, *previous_recipe; /* see recipe.h; either may be NULL */
    LinkedCode linked;
    kiln_module *module;
    uint64_t retired_at; /* 0 until then; `info.generation` is the epoch in which it began */
    atomic_size_t pins;
    LIST_ENTRY(kiln_draft) link;
};

/* An empty draft, or NULL when there is no memory. */
MUST_USE Version *create_version(kiln_engine *engine, const char *name, Settings settings);
/* Takes an artifact as far as it can go without the engine's other modules. */
MUST_USE kiln_error *complete_draft(Version *draft, const kiln_load_options *options);
void destroy_draft(Version *draft);

/* These need the engine's lock. */
void move_version(Version *version, Versions *to);
void discard_version(Version *version);
/* Frees what was discarded once the lock is released, since that calls the host and can be slow. */
void unlock_and_sweep(kiln_engine *engine);
