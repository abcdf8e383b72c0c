/* The functions that a module may declare and call with no library: upstream's runner utilities. */
#pragma once

#include "jit/runtime/array.h"

typedef struct BuiltinCall {
    kiln_context *context;
    const Site *site;
    const struct Builtin *builtin;
    const struct Signature *signature;
    void *const *results;   /* each points at a scalar of the declared type */
    void *const *arguments; /* likewise; for an array, use array_argument */
} BuiltinCall;

/* A declaration binds only if its types match `arguments` and `results`, which are words with a
 * space between: a scalar (i1, i8 to i64 of any signedness, index, f16, bf16, f32, f64,
 * complex<f32>, complex<f64>, ptr), `*` and one of those for an array of it, or `*` for any array.
 * i64 and index match each other. Results are scalars, and one with `?` after it may be left out.
 * `run` returns 0, or what rt_trap returned.
 */
typedef struct Builtin {
    const char *name, *arguments, *results;
    int (*run)(const BuiltinCall *call);
} Builtin;

/* Defined in utils/. NULL if there is none; the engine also tries a name without `_mlir_ciface_`.
 */
const Builtin *find_builtin(Text name);
/* Likewise, for a declaration in the llvm dialect or one that has pointers. */
const Builtin *find_lowered_builtin(Text name);

ArrayView array_argument(const BuiltinCall *call, size_t index);
/* Fails the call if that array is a constant. */
int check_writable(const BuiltinCall *call, size_t index);

/* Writes to the engine's output. */
void output_text(kiln_context *context, Text text);
