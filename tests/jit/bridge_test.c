#include "jit/link/foreign.h"

#include <criterion/criterion.h>

static Status lay_out_three_halves(void *arena) {
    ValueType half = {.info = {.kind = KILN_SCALAR, .element = KILN_F16}, .element_size = 2};
    Signature signature = {.results = (ValueType[]){half, half, half}, .result_count = 3};
    const size_t bytes[] = {[ARCH_X86_64] = 6, [ARCH_AARCH64] = 12};
    for (Architecture target = 0; target < ARCH_OTHER; target++) {
        Interface *call = c_interface(arena, &signature, DESCRIPTOR_FIELDS, KILN_ABI_MLIR, target);
        cr_assert_eq(ffi_type_of(call)->rtype->size, bytes[target]);
    }
    return STATUS_OK;
}

Test(bridge, stores_its_results_where_the_target_reads_them_whatever_the_host) {
    Guard *guard = NULL;
    Arena arena = {.guard = &guard};
    cr_assert_eq(arena_guard(&guard, lay_out_three_halves, &arena), STATUS_OK);
    arena_free(&arena);
}
