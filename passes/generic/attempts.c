#include "passes/generic/attempts.h"

#include "passes/generic/trace.h"

enum { REWRITES_PER_OP = 64, SPARE_REWRITES = 4096 };

typedef LIST(const Pattern *) PatternList;

Attempts begin_attempts(const Op *root, size_t op_count, Patterns patterns, void *driver) {
    Context *context = context_of(root);
    trace_driver(root, patterns);
    return (Attempts){.rw = {.builder.context = context,
                             .wants_reason = context->trace != NULL,
                             .driver = driver},
                      .patterns = patterns,
                      .patterns_by_op.arena = context->scratch,
                      .rewrite_limit = REWRITES_PER_OP * op_count + SPARE_REWRITES};
}

static const PatternList *patterns_for(Attempts *attempts, const Op *op) {
    PatternList *list = map_get(&attempts->patterns_by_op, op->info);
    if (list)
        return list;
    Arena *scratch = context_of(op)->scratch;
    list = NEW(scratch, PatternList);
    for (size_t i = 0; i < attempts->patterns.count; i++) {
        const Pattern *pattern = &attempts->patterns.items[i];
        if (!pattern->root || pattern->root == op->code)
            PUSH(scratch, list, pattern);
    }
    map_put(&attempts->patterns_by_op, op->info, list);
    return list;
}

static Match count_rewrite(Attempts *attempts, const Op *op) {
    const char **recent = attempts->recent;
    recent[attempts->rewrites++ % REMEMBERED_REWRITES] = attempts->rw.pattern->name;
    if (attempts->rewrites < attempts->rewrite_limit)
        return MATCH_REWROTE;
    Buffer names = {.arena = context_of(op)->scratch};
    for (size_t i = 0; i < REMEMBERED_REWRITES; i++) {
        size_t first = 0;
        while (recent[first] != recent[i])
            first++;
        if (first == i)
            buffer_printf(&names, "%s'%s'", i ? ", " : "", recent[i]);
    }
    error_at(context_of(op), STATUS_LIMIT, op->location,
             "rewriting does not settle: these patterns keep firing: %s", buffer_text(&names).data);
    return MATCH_FAILED;
}

Match try_patterns(Attempts *attempts, Op *op) {
    Context *context = context_of(op);
    Rewriter *rw = &attempts->rw;
    const PatternList *patterns = patterns_for(attempts, op);
    attempts->refusals = (RefusalList){0};
    for (size_t i = 0; i < patterns->count; i++) {
        rw->pattern = patterns->items[i];
        rw->reason = NULL;
        build_before(rw, op);
        context->running_pattern = rw->pattern->name;
        Match match = rw->pattern->rewrite(rw, op);
        context->running_pattern = NULL;
        trace_attempt(rw, op, match);
        if (match != MATCH_DECLINED)
            return match == MATCH_REWROTE ? count_rewrite(attempts, op) : match;
        if (rw->wants_reason)
            PUSH(context->scratch, &attempts->refusals,
                 (Refusal){rw->pattern->name, reason_of(rw)});
    }
    return MATCH_DECLINED;
}
