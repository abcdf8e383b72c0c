/* Edits take effect at once, so patterns and predicates always see the IR as it is, and a snapshot
 * undoes them. The IR need only be valid again at the end. Since an edit anywhere may change what a
 * predicate says, the driver sweeps until nothing changes. */
#include "passes/generic/convert.h"

#include "dialects/core/edit/snapshot.h"
#include "dialects/core/verify/verifier.h"
#include "passes/generic/attempts.h"
#include "passes/generic/trace.h"

typedef struct Driver {
    Observer observer;
    Context *context;
    Op *root;
    const Conversion *conversion;
    Attempts attempts;
    OpList worklist, inserted;
    Op *stuck; /* the first op of this sweep that must go, and that no pattern takes */
    RefusalList refusals;
} Driver;

static void on_inserted(Observer *self, Op *op) {
    Driver *driver = (Driver *)self;
    for (Op *inner = op; inner; inner = walk_next(op, inner))
        PUSH(driver->context->scratch, &driver->inserted, inner);
}

static void ignore(UNUSED Observer *self, UNUSED Op *op) {}

/* So that they come off the list in their order. */
static void enqueue(Driver *driver, OpList ops) {
    for (size_t i = ops.count; i-- > 0;)
        PUSH(driver->context->scratch, &driver->worklist, ops.items[i]);
}

static bool carries_signature(const Op *op) {
    return has_trait(op, OP_FUNCTION | OP_CALL | OP_RETURN) || op->successor_count;
}

static Status visit(Driver *driver, Op *op) {
    const Conversion *conversion = driver->conversion;
    trace_visit(op);
    if (carries_signature(op))
        TRY(retype_op(conversion->types, op));
    Legality legality;
    TRY(conversion->judge(conversion->data, op, &legality));
    if (legality == LEGALITY_LEGAL)
        return STATUS_OK;
    if (legality == LEGALITY_RETYPED)
        return retype_op(conversion->types, op);
    driver->inserted.count = 0;
    Match match = try_patterns(&driver->attempts, op);
    if (match == MATCH_REWROTE) {
        PUSH(driver->context->scratch, &driver->inserted, op);
        enqueue(driver, driver->inserted);
    } else if (!driver->stuck && (legality == LEGALITY_ILLEGAL || !conversion->is_partial)) {
        driver->stuck = op;
        driver->refusals = driver->attempts.refusals;
    }
    return driver->context->diagnostics.error.status;
}

static Status sweep(Driver *driver) {
    driver->stuck = NULL;
    enqueue(driver, collect_ops(driver->root, 0));
    while (driver->worklist.count) {
        Op *op = driver->worklist.items[--driver->worklist.count];
        if (!op->is_erased && !is_bridge(op))
            TRY(visit(driver, op));
    }
    return STATUS_OK;
}

/* What a bridge is there for. */
static const Op *final_user(const Op *op) {
    enum { MAX_LINKS = 64 };
    for (size_t i = 0; i < MAX_LINKS && is_bridge(op) && op->results.count; i++)
        op = is_used(result_of(op)) ? result_of(op)->first_use->user : op;
    return op;
}

static Status check_uses(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++) {
        const Op *gone = op->operands.items[i]->op, *user = final_user(op);
        if (!gone || !gone->is_erased)
            continue;
        error_at(context_of(op), STATUS_MISUSE, user->location,
                 "'%s' still uses a result of the '%s' that %s erased", op_name(user),
                 op_name(gone), eraser_of(gone));
        return note_at(context_of(op), gone->location, "the erased op was here");
    }
    return STATUS_OK;
}

static Status refuse_stuck(const Driver *driver) {
    const Op *op = driver->stuck;
    op_error(op, "is not legal, and %s",
             driver->refusals.count ? "every pattern for it declined" : "no pattern is for it");
    for (size_t i = 0; i < driver->refusals.count; i++)
        note_at(driver->context, (Location){0}, "'%s' declined: %s",
                driver->refusals.items[i].pattern, driver->refusals.items[i].reason);
    return STATUS_INVALID;
}

static Status check_bridge(const Conversion *conversion, Op *bridge) {
    Legality legality;
    TRY(conversion->judge(conversion->data, bridge, &legality));
    if (legality == LEGALITY_UNKNOWN ? conversion->is_partial : legality != LEGALITY_ILLEGAL)
        return STATUS_OK;
    Context *context = context_of(bridge);
    return op_error(final_user(bridge), "still needs '%s' where the conversion leaves '%s'",
                    types_text(context, types_of(bridge->results)),
                    types_text(context, types_of(bridge->operands)));
}

static Status convert(Driver *driver) {
    size_t rewrites;
    do {
        rewrites = driver->attempts.rewrites;
        TRY(sweep(driver));
    } while (driver->attempts.rewrites != rewrites);
    reconcile_bridges(driver->root);
    WALK (op, driver->root)
        TRY(check_uses(op));
    if (driver->stuck)
        return refuse_stuck(driver);
    WALK (op, driver->root)
        if (is_bridge(op))
            TRY(check_bridge(driver->conversion, op));
    if (verify(driver->root) == STATUS_OK)
        return STATUS_OK;
    return note_at(driver->context, (Location){0}, "the conversion left this invalid IR");
}

Status apply_conversion(Op *root, Conversion *conversion) {
    Context *context = context_of(root);
    Snapshot snapshot = take_snapshot(context->scratch, root);
    Driver driver = {.observer = {on_inserted, ignore, ignore, NULL}, context, root, conversion};
    driver.attempts =
        begin_attempts(root, collect_ops(root, 0).count, conversion->patterns, conversion);
    driver.attempts.rw.wants_reason = true;
    Observer *outer = context->observer;
    context->observer = &driver.observer;
    Status status = convert(&driver);
    context->observer = outer;
    if (status != STATUS_OK && status != STATUS_NO_MEMORY)
        restore_snapshot(&snapshot);
    return status;
}
