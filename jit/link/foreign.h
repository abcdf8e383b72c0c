/* Calls through libffi: into entry points, and out to C functions. */
#pragma once

#include "dialects/core/support/arena.h"
#include "jit/cpu.h"
#include "jit/link/bridge.h"
#include "jit/runtime/signature.h"

typedef struct Interface Interface;

Interface *entry_interface(Arena *arena, const Signature *signature);
/* `words` points at the context, then at each thing that the entry point takes. */
int call_entry_point(const Interface *interface, kiln_c_function entry, void **words);

/* Upstream's two ways to pass arrays to C. */
typedef enum Convention {
    DESCRIPTOR_FIELDS,
    DESCRIPTOR_POINTERS,
    LOWERED_FIELDS, /* as the first, for a function that the llvm dialect might declare */
} Convention;

/* NULL if C has no way to pass one of the types. One for another architecture than the host's
 * serves only to compile a bridge. */
Interface *c_interface(Arena *arena, const Signature *signature, Convention convention,
                       kiln_abi abi, Architecture architecture);
const ffi_cif *ffi_type_of(const Interface *interface);
/* Later calls go through `bridge`, and not through libffi. */
void use_bridge(Interface *interface, Bridge bridge);
/* `arguments` are as rt_call_import's. Sets each of `results` to the like, in scratch memory. */
int call_c_function(kiln_context *context, const Site *site, const Interface *interface,
                    kiln_c_function function, void *const *arguments, void **results);
