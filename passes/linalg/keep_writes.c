/* Some programs fill a tensor.empty with a linalg op and then read the empty tensor,
 * as if it were a buffer. What they read is unspecified, but upstream's bufferization
 * gives them what was written. This makes those reads use the result, and warns.
 * Runs after inlining, and before anything that would erase the op as dead. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/linalg/linalg.h"
#include "dialects/tensor/tensor.h"
#include "dialects/vector/vector.h"
#include "passes/passes.h"

static bool surely_reads(const Op *user) {
    return op_is(user, VECTOR_TRANSFER_READ) || op_is(user, TENSOR_EXTRACT);
}

/* A correct program may hand an empty tensor to these for its shape, or to be written. */
static bool may_read(const Use *use) {
    Op *user = use->user;
    if (DIALECT_OF(user->code) == DIALECT_LINALG)
        return !op_is(user, LINALG_YIELD) &&
               use_index(use) < operands(user, STRUCTURED_INPUTS).count;
    return op_is(user, TENSOR_CAST) || has_trait(user, OP_CALL);
}

static void keep_write(Op *writer) {
    Value *empty = operand(writer, STRUCTURED_OUTPUTS), *written = result_of(writer);
    if (!is_unwritten(empty) || type_of(empty) != type_of(written))
        return;
    bool is_dropped = !is_used(written);
    FOR_EACH_USE (use, empty) {
        Op *reader = use->user;
        if (!surely_reads(reader) && !(is_dropped && may_read(use)))
            continue;
        const Op *beside = ancestor_in(reader, writer->block);
        if (!beside || !is_before(writer, beside))
            continue;
        warning_at(context_of(writer), reader->location,
                   "'%s' reads an empty tensor, whose contents are unspecified; it gets the "
                   "result of the op on line %" PRIu32 ", which wrote into that tensor",
                   op_name(reader), place_of(context_of(writer), writer->location).line);
        set_operand(reader, use_index(use), written);
    }
}

/* One empty tensor may serve thousands of writers, whose results are all used. */
static bool is_suspect(const Op *writer, const Map *surely_read) {
    return !has_used_results(writer) || map_get(surely_read, operand(writer, STRUCTURED_OUTPUTS));
}

/* Last first, so that a read gets the latest write before it. */
static Status keep_writes(Pass *pass, Op *function) {
    OpList ops = collect_ops(function, 0);
    Map surely_read = {.arena = pass->scratch};
    for (size_t i = 0; i < ops.count; i++)
        if (surely_reads(ops.items[i]))
            map_add(&surely_read, operand(ops.items[i], 0));
    for (size_t i = ops.count; i-- > 0;) {
        Op *op = ops.items[i];
        if (DIALECT_OF(op->code) == DIALECT_LINALG && op->results.count == 1 &&
            is_tensor(type_of(result_of(op))) && is_suspect(op, &surely_read))
            keep_write(op);
    }
    return STATUS_OK;
}

const PassDef keep_writes_pass = {
    .name = "keep-writes",
    .summary = "Gives a read of a tensor.empty the result of the op that wrote into it.",
    .on_function = keep_writes,
};
