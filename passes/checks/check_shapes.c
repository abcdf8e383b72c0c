/* Guards each op whose operands' sizes might not suit it at run time.
 * Runs on tensors and buffers before any rewrite, so that later passes may take sizes to agree. */
#include "dialects/core/interfaces/flow.h"
#include "dialects/kiln/require.h"
#include "passes/passes.h"

static Status check_shapes(Pass *pass, Op *function) {
    WALK (op, function) {
        if (!op->info->def->check_shapes)
            continue;
        Builder b = builder_for(op);
        op->info->def->check_shapes(&(ShapeCheck){&b, op, pass->options->bounds_checks});
    }
    return STATUS_OK;
}

const PassDef check_shapes_pass = {
    .name = "check-shapes",
    .summary = "Guards the ops whose operands' sizes might not suit them.",
    .on_function = check_shapes,
};
