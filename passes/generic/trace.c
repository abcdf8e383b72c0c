#include "passes/generic/trace.h"

#include "dialects/core/text/printer.h"

#include <stdio.h>

typedef struct Record {
    const char *name;
    const OpInfo *root; /* NULL: any op */
    bool was_offered;
    size_t attempts, rewrites;
} Record;

typedef struct TracedCall {
    Text callee;
    const char *op;
    Location location;
} TracedCall;

typedef struct Trace {
    Context *context;
    TraceOptions options;
    LIST(Record) records;
    Map is_seen;            /* the kinds of op that have been in the module, and the callees */
    LIST(TracedCall) calls; /* the first of each callee */
} Trace;

bool next_name(const char **list, Text *out) {
    if (!*list || !**list)
        return false;
    *out = (Text){*list, strcspn(*list, ",")};
    *list += out->length + ((*list)[out->length] == ',');
    return true;
}

PRINTF_LIKE(2, 3) static void say(const Trace *trace, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof line)
        line[sizeof line - 2] = '\n';
    trace->options.print(trace->options.user, line, strlen(line));
}

static void say_place(const Trace *trace, Location location) {
    Place place = place_of(trace->context, location);
    if (place.line)
        say(trace, "%s:%" PRIu32 ":%" PRIu32 ": ", place.file, place.line, place.column);
    else
        say(trace, "%s: ", place.file);
}

/* NULL if the pattern is not traced. */
static Record *record_of(Trace *trace, const Pattern *pattern) {
    if (!(pattern->is_hosts ? trace->options.of_host_patterns : trace->options.of_own_patterns))
        return NULL;
    Context *context = trace->context;
    Record wanted = {.name = intern(context, text_of(pattern->name)),
                     .root = pattern->root ? op_info(context, pattern->root) : NULL};
    for (size_t i = 0; i < trace->records.count; i++)
        if (trace->records.items[i].name == wanted.name &&
            trace->records.items[i].root == wanted.root)
            return &trace->records.items[i];
    PUSH(context->arena, &trace->records, wanted);
    return &trace->records.items[trace->records.count - 1];
}

void trace_visit(const Op *op) {
    Trace *trace = context_of(op)->trace;
    if (!trace)
        return;
    map_add(&trace->is_seen, op->info);
    const Attr *callee = op_attr(op, "callee");
    if (attr_is(callee, ATTR_SYMBOL) && map_add(&trace->is_seen, callee))
        PUSH(trace->context->arena, &trace->calls,
             (TracedCall){callee->text, op_name(op), op->location});
}

void begin_trace(const Op *module, TraceOptions options) {
    if (!options.print)
        return;
    Context *context = context_of(module);
    Trace *trace = NEW(context->arena, Trace);
    *trace = (Trace){context, options, .is_seen.arena = context->arena};
    if (options.passes)
        trace->options.passes = intern(context, text_of(options.passes));
    for (size_t d = 0; d < context->registry.count; d++) {
        Patterns patterns = context->registry.dialects[d]->canonicalizations;
        for (size_t i = 0; i < patterns.count; i++)
            record_of(trace, &patterns.items[i]);
    }
    context->trace = trace;
    trace_driver(module, (Patterns){0});
}

void trace_driver(const Op *root, Patterns patterns) {
    Trace *trace = context_of(root)->trace;
    if (!trace)
        return;
    for (size_t i = 0; i < patterns.count; i++) {
        Record *record = record_of(trace, &patterns.items[i]);
        if (record)
            record->was_offered = true;
    }
    WALK (op, root)
        trace_visit(op);
}

void trace_attempt(const Rewriter *rw, const Op *op, Match match) {
    Trace *trace = context_of(op)->trace;
    Record *record = trace ? record_of(trace, rw->pattern) : NULL;
    if (!record)
        return;
    record->attempts++;
    record->rewrites += match == MATCH_REWROTE;
    say_place(trace, op->location);
    if (trace->context->running_pass)
        say(trace, "[%s] ", trace->context->running_pass);
    say(trace, "'%s' on '%s' ", record->name, op_name(op));
    if (match == MATCH_DECLINED)
        say(trace, "declined: %s\n", reason_of(rw));
    else
        say(trace, "%s\n", match == MATCH_REWROTE ? "fired" : "failed");
}

void trace_pass(const char *name, const Op *module) {
    Context *context = context_of(module);
    const Trace *trace = context->trace;
    if (!trace)
        return;
    bool is_wanted = trace->options.of_all_passes;
    Text listed;
    for (const char *list = trace->options.passes; next_name(&list, &listed);)
        is_wanted |= text_is(listed, name);
    if (!is_wanted)
        return;
    Buffer text = {.arena = context->scratch};
    buffer_printf(&text, "// ----- IR after %s -----\n", name);
    print_ir(&text, module, (PrintOptions){0});
    trace->options.print(trace->options.user, text.data, text.length);
}

static void point_at_namesakes(const Trace *trace, const char *op) {
    for (size_t i = 0; i < trace->calls.count; i++) {
        TracedCall call = trace->calls.items[i];
        if (!text_is(call.callee, op) && !text_is(call.callee, strchr(op, '.') + 1))
            continue;
        say_place(trace, call.location);
        say(trace, "note: this '%s' calls '@%s'; did the front end emit a call in place of '%s'?\n",
            call.op, call.callee.data, op);
    }
}

static void explain_absence(const Trace *trace, const Record *record) {
    const OpInfo *root = record->root;
    say(trace, "'%s' never ran: ", record->name);
    if (root && !map_get(&trace->is_seen, root)) {
        say(trace, "no '%s' was in the module\n", root->name);
        point_at_namesakes(trace, root->name);
    } else if (!record->was_offered) {
        say(trace, "the pass 'canonicalize' did not run\n");
    } else {
        say(trace, "each '%s' was legal, or was erased, folded or rewritten before its turn\n",
            root ? root->name : "op");
    }
}

void end_trace(Context *context) {
    const Trace *trace = context->trace;
    context->trace = NULL;
    for (size_t i = 0; trace && i < trace->records.count; i++) {
        const Record *record = &trace->records.items[i];
        if (record->attempts && !record->rewrites)
            say(trace, "'%s' never fired, in %zu attempt%s\n", record->name, record->attempts,
                record->attempts == 1 ? "" : "s");
    }
    for (size_t i = 0; trace && i < trace->records.count; i++)
        if (!trace->records.items[i].attempts)
            explain_absence(trace, &trace->records.items[i]);
}
