/* Lowers the ub dialect, and leaves no undefined behaviour: poison is zero. */
#include "dialects/ub/ub.h"
#include "jit/lower/lower.h"

Status lower_ub(Lowering *l, const Op *op) {
    if (op->code == UB_UNREACHABLE)
        emit_trap(l, TRAP_UNREACHABLE, "reached 'ub.unreachable'", NO_ARGS);
    else
        define_zero(l, result_of(op));
    return STATUS_OK;
}
