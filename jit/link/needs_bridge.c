/* Where the rules of C and of LLVM differ: see bridge.h. */
#include "jit/link/bridge.h"

/* The registers of x86-64: those in which LLVM returns members, and those for float arguments. */
enum { INTEGER_RESULTS = 3, FLOAT_RESULTS = 4, HALF_RESULTS = 4, FLOAT_ARGUMENTS = 8 };
/* C returns a larger struct in memory. */
enum { C_RESULT_BYTES = 16 };

typedef struct Members {
    size_t integers, floats, halves;
} Members;

static void count_members(const ffi_type *type, Members *members) {
    if (type->type == FFI_TYPE_STRUCT)
        for (ffi_type **member = type->elements; *member; member++)
            count_members(*member, members);
    else if (type->type == FFI_TYPE_COMPLEX)
        members->floats += 2;
    else if (!is_ffi_float(type))
        members->integers++;
    else
        ++*(type->size == 2 ? &members->halves : &members->floats);
}

/* The rules agree on one member, on two that have a word each, and where both use memory. */
static bool is_returned_alike(const ffi_type *type) {
    Members members = {0};
    count_members(type, &members);
    size_t count = members.integers + members.floats + members.halves;
    if (type->size <= C_RESULT_BYTES)
        return count == 1 || (count == 2 && type->size == C_RESULT_BYTES);
    return members.integers > INTEGER_RESULTS || members.floats > FLOAT_RESULTS ||
           members.halves > HALF_RESULTS;
}

/* C packs a complex float into one register, and never splits a complex double between the last
 * register and the stack. */
bool needs_bridge(const ffi_cif *type) {
    Members before = {0};
    for (unsigned i = 0; i < type->nargs; i++) {
        const ffi_type *argument = type->arg_types[i];
        if (argument->type == FFI_TYPE_COMPLEX &&
            (argument->size == sizeof(float[2]) || before.floats == FLOAT_ARGUMENTS - 1))
            return true;
        count_members(argument, &before);
    }
    return !is_returned_alike(type->rtype);
}
