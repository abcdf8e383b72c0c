/* Runs a host's pattern. Whether it fired is not its to say: it did if it edited. Outside a
 * conversion, what it touched is verified before kiln's own folds and patterns can see that. */
#include "api/ir/hooks.h"

#include "dialects/core/verify/verifier.h"

typedef struct HostPattern {
    kiln_error *(*rewrite)(void *user, kiln_ir *ir, kiln_ir_op *op);
    void *user;
    const DialectDefinition *dialect;
    bool is_for_conversion;
} HostPattern;

/* Stands between the edits and the driver. */
typedef struct Witness {
    Observer observer;
    Observer *driver;
    kiln_ir *ir;
    OpList touched;
    Map is_touched;
} Witness;

static void touch(Witness *witness, Op *op) {
    if (!op || map_get(&witness->is_touched, op))
        return;
    map_put(&witness->is_touched, op, op);
    PUSH(witness->is_touched.arena, &witness->touched, op);
}

static void on_inserted(Observer *self, Op *op) {
    Witness *witness = (Witness *)self;
    for (Op *inner = op; inner; inner = walk_next(op, inner))
        touch(witness, inner);
    for (size_t i = 0; i < op->results.count; i++)
        FOR_EACH_USE (use, op->results.items[i])
            touch(witness, use->user);
    touch(witness, op->previous);
    touch(witness, parent_of(op));
    witness->driver->inserted(witness->driver, op);
}

static void on_changed(Observer *self, Op *op) {
    Witness *witness = (Witness *)self;
    touch(witness, op);
    touch(witness, parent_of(op));
    for (size_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            touch(witness, block->last);
    witness->driver->changed(witness->driver, op);
}

static void on_erasing(Observer *self, Op *op) {
    Witness *witness = (Witness *)self;
    touch(witness, parent_of(op));
    witness->driver->erasing(witness->driver, op);
}

static void on_released(Observer *self, Value *value) {
    Observer *driver = ((Witness *)self)->driver;
    if (driver->released)
        driver->released(driver, value);
}

static Status verify_deepest_first(void *data) {
    const Witness *witness = data;
    Arena *scratch = witness->ir->context->scratch;
    OpList by_depth[2 * MAX_REGION_DEPTH] = {0}, deepest_first = {0};
    for (size_t i = 0; i < witness->touched.count; i++) {
        Op *op = witness->touched.items[i];
        size_t depth = 0;
        for (const Op *outer = op; outer && depth + 1 < COUNT_OF(by_depth);
             outer = parent_of(outer))
            depth++;
        if (op_contains(witness->ir->module, op))
            PUSH(scratch, &by_depth[depth], op);
    }
    for (size_t depth = COUNT_OF(by_depth); depth-- > 0;)
        for (size_t i = 0; i < by_depth[depth].count; i++)
            PUSH(scratch, &deepest_first, by_depth[depth].items[i]);
    return verify_edited(deepest_first);
}

/* In scratch memory of its own, or a long run would keep every analysis of dominance. */
static Status verify_touched(Witness *witness) {
    Context *context = witness->ir->context;
    Arena *outer = context->scratch, own = {.heap = outer->heap, .guard = outer->guard};
    context->scratch = &own;
    Status status = context_guard(context, verify_deepest_first, witness);
    context->scratch = outer;
    arena_free(&own);
    return status;
}

static Status call_pattern(Rewriter *rw, Op *op) {
    const HostPattern *pattern = rw->pattern->data;
    Context *context = context_of(op);
    kiln_ir *ir = view_of(context);
    kiln_ir_op *handle = op_handle(ir, op);
    Hook hook = {"pattern",
                 rw->pattern->name,
                 op->location,
                 pattern->dialect,
                 .may_edit = true,
                 .rw = rw,
                 .conversion = pattern->is_for_conversion ? rw->driver : NULL,
                 .cursor = builder_before(op)};
    Witness witness = {{on_inserted, on_changed, on_erasing, on_released},
                       context->observer,
                       ir,
                       .is_touched.arena = context->scratch};
    size_t edits = context->host_edits;
    TRY(begin_hook(ir, &hook, op));
    if (!hook.conversion)
        context->observer = &witness.observer;
    kiln_error *error = pattern->rewrite(pattern->user, ir, handle);
    context->observer = witness.driver;
    TRY(end_hook(ir, error));
    if (context->host_edits == edits)
        return STATUS_OK;
    if (hook.has_declined)
        return error_at(context, STATUS_MISUSE, hook.location,
                        "the pattern '%s' edited the module, but declined: %s", hook.name,
                        reason_of(rw));
    if (hook.conversion || verify_touched(&witness) == STATUS_OK)
        return STATUS_OK;
    return note_at(context, hook.location, "the pattern '%s' left this invalid IR", hook.name);
}

static Match run_pattern(Rewriter *rw, Op *op) {
    const Context *context = context_of(op);
    size_t edits = context->host_edits;
    if (call_pattern(rw, op) != STATUS_OK)
        return MATCH_FAILED;
    return context->host_edits == edits ? MATCH_DECLINED : MATCH_REWROTE;
}

Status read_patterns(kiln_ir *ir, Arena *arena, PatternSet given, Patterns *out) {
    LIST(Pattern) patterns = {0};
    for (size_t i = 0; i < given.count; i++) {
        const kiln_pattern *row = ROW_AT(given.items, i);
        if (!row || !row->name || !row->rewrite)
            return misuse(ir, "pattern #%zu needs its size, a name and a function", i);
        const OpInfo *root = NULL;
        if (row->op && find_op_named(ir, row->op, &root) != STATUS_OK)
            return note_at(ir->context, (Location){0}, "in the pattern '%s'", row->name);
        HostPattern hook = {row->rewrite, row->user ? row->user : given.user, given.dialect,
                            given.is_for_conversion};
        PUSH(arena, &patterns,
             (Pattern){intern(ir->context, text_of(row->name)), root ? root->code : 0, run_pattern,
                       COPY_ARRAY(arena, HostPattern, &hook, 1), .is_hosts = true});
    }
    *out = (Patterns){patterns.items, patterns.count};
    return STATUS_OK;
}

kiln_error *kiln_ir_decline(kiln_ir *ir, const char *format, ...) {
    ENTER(hand_over(&entry));
    FORMATTED(self, reason);
    if (!self->hook->rw)
        REFUSE(self, "only a pattern can decline");
    self->hook->has_declined = true;
    self->hook->rw->reason = reason.data;
    return NULL;
}
