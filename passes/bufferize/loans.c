/* A to_tensor borrows its buffer, unless the buffer may change while the tensor is still read. That
 * is found only later in the walk, but turning a loan into a copy can never undo a decision. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ir/effects.h"
#include "passes/bufferize/analysis.h"

static void take_snapshot(Analysis *analysis, const Storage *storage, const char *reason) {
    if (map_add(&analysis->plan->snapshots, storage->loan))
        explain(analysis->plan, storage->loan, operand(storage->loan, 0), "%s", reason);
}

void analyse_to_tensor(Analysis *analysis, Op *op) {
    Arena *arena = analysis->aliases.arena;
    const char *read_only =
        op_attr(op, "writable") ? NULL : "it shows a buffer that is not marked writable";
    Storage *storage = hold_new(&analysis->aliases, result_of(op), read_only)->storages.items[0];
    storage->loan = op;
    PUSH(arena, &analysis->loans, storage);

    Value *buffer = operand(op, 0);
    if (is_ranked(type_of(buffer)) && !strides_of(type_of(buffer), &(Strides){0}))
        take_snapshot(analysis, storage, "its layout has no strides");
    StorageList *list = op_attr(op, "restrict") ? MAP_ENTRY(&analysis->restricted,
                                                            underlying_buffer(buffer), StorageList)
                                                : &analysis->open_loans;
    PUSH(arena, list, storage);
}

/* A read anywhere in a loop that began after the loan may follow the write. */
static bool is_still_read(const Aliases *aliases, const Storage *storage) {
    Time from = aliases->now;
    for (const OpenBlock *frame = aliases->frame; frame && frame->barrier > storage->born;
         frame = frame->outer)
        from = frame->barrier;
    return storage->is_escaped || storage->last_read >= from;
}

/* Whether `op` puts back in a buffer the tensor that is already there. */
static bool returns_loan(Analysis *analysis, const Op *op, const Storage *storage) {
    if (!op_is(op, BUFFERIZATION_MATERIALIZE_IN_DESTINATION))
        return false;
    const Tensor *source = tensor_at(analysis, &op->uses[MATERIALIZE_SOURCE]);
    return operand(op, MATERIALIZE_DEST) == operand(storage->loan, 0) &&
           source->window->value == result_of(storage->loan);
}

static void settle(Analysis *analysis, StorageList *loans, const Op *op) {
    size_t kept = 0;
    for (size_t i = 0; loans && i < loans->count; i++) {
        Storage *storage = loans->items[i];
        if (returns_loan(analysis, op, storage)) {
            storage->read_only = "it has been materialized in a buffer";
            loans->items[kept++] = storage;
        } else if (is_still_read(&analysis->aliases, storage)) {
            take_snapshot(analysis, storage,
                          arena_printf(analysis->aliases.arena,
                                       "%s may write to it while %s is still read",
                                       op_text(analysis->plan, op),
                                       value_text(analysis->plan, result_of(storage->loan))));
        } else if (!storage->read_only) {
            /* Its tensors are read no more, but one could still be named as an output. */
            storage->read_only = "the program has taken its buffer back";
        }
    }
    if (loans)
        loans->count = kept;
}

void protect_loans(Analysis *analysis, const Op *op) {
    if (!analysis->loans.count)
        return;
    bool writes = is_call(op);
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *buffer = op->operands.items[i];
        if (is_memref(type_of(buffer)) && may_write_memory(&op->uses[i])) {
            settle(analysis, map_get(&analysis->restricted, underlying_buffer(buffer)), op);
            writes = true;
        }
    }
    if (writes)
        settle(analysis, &analysis->open_loans, op);
}

static bool is_on_stack(const Storage *storage) {
    return memory_kind(underlying_buffer(operand(storage->loan, 0))) == MEMORY_STACK;
}

void end_loan(Analysis *analysis, const Storage *storage) {
    if (storage->loan && (!op_attr(storage->loan, "restrict") || is_on_stack(storage)))
        take_snapshot(analysis, storage,
                      "the tensor may outlive the function, and the buffer change");
}

void end_stack_loans(Analysis *analysis, const Op *scope) {
    for (size_t i = 0; i < scope->results.count; i++) {
        const Storages *storages =
            &tensor_of(&analysis->aliases, scope->results.items[i])->storages;
        for (size_t s = 0; s < storages->count; s++) {
            const Storage *storage = storages->items[s];
            if (storage->loan && is_on_stack(storage) &&
                is_defined_within(result_of(storage->loan), scope))
                take_snapshot(analysis, storage, "the tensor outlives the buffer's scope");
        }
    }
}
