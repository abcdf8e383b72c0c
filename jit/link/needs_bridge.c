/* Where the rules of C and of LLVM differ: see bridge.h. */
#include "jit/link/bridge.h"

#include "jit/cpu.h"

enum {
    IS_ARM = HOST_ARCHITECTURE == ARCH_AARCH64,
    C_RESULT_BYTES = 16, /* C returns a larger struct in memory */
    FLOAT_ARGUMENTS = 8, /* that go in registers */
};

/* libffi picks a member's register by its kind, and its place by its size. AArch64 returns a half
 * among other types as it would an integer. */
const ffi_type half_member = {
    .size = 2, .alignment = 2, .type = IS_ARM ? FFI_TYPE_UINT16 : FFI_TYPE_FLOAT};

typedef struct Members {
    size_t integers, floats, doubles, halves;
} Members;

static void count_members(const ffi_type *type, Members *members) {
    if (type->type == FFI_TYPE_STRUCT)
        for (ffi_type **member = type->elements; *member; member++)
            count_members(*member, members);
    else if (type->type == FFI_TYPE_COMPLEX)
        *(type->size == sizeof(float[2]) ? &members->floats : &members->doubles) += 2;
    else if (!is_ffi_float(type))
        members->integers++;
    else
        ++*(type->size == 2   ? &members->halves
            : type->size == 4 ? &members->floats
                              : &members->doubles);
}

/* The rules agree on one member, on two that have a word each, and where both use memory. */
static bool is_returned_alike_on_x86(Members m, size_t bytes) {
    enum { INTEGER_RESULTS = 3, FLOAT_RESULTS = 4, HALF_RESULTS = 4 }; /* LLVM's registers */
    size_t count = m.integers + m.floats + m.doubles + m.halves;
    if (bytes <= C_RESULT_BYTES)
        return count == 1 || (count == 2 && bytes == C_RESULT_BYTES);
    return m.integers > INTEGER_RESULTS || m.floats + m.doubles > FLOAT_RESULTS ||
           m.halves > HALF_RESULTS;
}

/* They agree on a few floats of one type, on integers that have a word each, and on memory. */
static bool is_returned_alike_on_arm(Members m, size_t bytes) {
    enum { RESULTS_OF_A_KIND = 8 }; /* LLVM's registers */
    size_t count = m.integers + m.floats + m.doubles + m.halves;
    if (count <= MOST_FLOATS_RETURNED && (count == m.floats || count == m.doubles))
        return true;
    if (bytes <= C_RESULT_BYTES)
        return count == 1 || (count == 2 && m.integers == 2 && bytes == C_RESULT_BYTES);
    return m.integers > RESULTS_OF_A_KIND || count - m.integers > RESULTS_OF_A_KIND;
}

/* C never splits a complex number between the last register and the stack. It packs a complex float
 * into one word on the stack, and on x86-64 into one register. */
static bool is_passed_alike(const ffi_type *type, Members before) {
    size_t taken = before.floats + before.doubles;
    if (type->type != FFI_TYPE_COMPLEX)
        return true;
    if (type->size == sizeof(float[2]))
        return IS_ARM && taken + 2 <= FLOAT_ARGUMENTS;
    return taken != FLOAT_ARGUMENTS - 1;
}

bool needs_bridge(const ffi_cif *type) {
    Members before = {0}, results = {0};
    for (unsigned i = 0; i < type->nargs; i++) {
        if (!is_passed_alike(type->arg_types[i], before))
            return true;
        count_members(type->arg_types[i], &before);
    }
    count_members(type->rtype, &results);
    return !(IS_ARM ? is_returned_alike_on_arm : is_returned_alike_on_x86)(results,
                                                                           type->rtype->size);
}
