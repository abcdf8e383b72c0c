/* Replaces tensors by buffers, in place wherever that keeps value semantics.
 * Needs verified IR. Leaves allocations marked TEMPORARY, which nothing frees yet, and no op of the
 * bufferization or ml_program dialects, but for the bridges around ops that it does not know. */
#include "passes/bufferize/bufferize.h"

#include "dialects/core/ir/origins.h"
#include "passes/passes.h"

static Status bufferize(Pass *pass, Op *module) {
    TRY(lower_ml_program(pass, module));
    read_vector_resources(module);
    WALK (op, module)
        if (op_is(op, LINALG_GENERIC) && !op->results.count && pass->options->opt_level)
            set_attr(op, MAY_OVERLAP, unit_attr(pass->context));
    Program program = program_of(module);
    for (size_t i = 0; i < program.functions.count; i++)
        if (program.functions.items[i]->has_tensors)
            TRY(prepare(pass, program.functions.items[i]));
    /* Preparing may have rebuilt calls. */
    program = program_of(module);
    classify_to_buffer(&program);

    Map empty = {.arena = pass->scratch};
    BufferPlan plan = {.same_as = empty, .is_done = empty, .is_opaque = empty, .snapshots = empty};
    if ((plan.report = pass->options->copy_report))
        plan.line_starts = index_lines(pass->context);
    analyse(&program, &plan);
    TRY(convert(&program, &plan));
    write_report(pass->context, &plan);

    for (size_t i = 0; i < program.functions.count; i++) {
        Function *function = program.functions.items[i];
        TRY(lower_clones_and_deallocs(function->op));
        if (function->has_tensors && is_public(function->op))
            use_result_buffers(&program, function->op);
        else if (function->has_tensors)
            pass_results_in(function, true);
    }
    program = program_of(module);
    mark_written_arguments(&program);
    return STATUS_OK;
}

const PassDef bufferize_pass = {
    .name = "bufferize",
    .summary = "Replaces tensors by buffers, and copies only where value semantics need it.",
    .on_module = bufferize,
};
