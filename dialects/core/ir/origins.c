/* The inlined calls are kept in the op's stated location, so all that is built for the op has them.
 */
#include "dialects/core/ir/origins.h"

#include <ctype.h>

#define CALLERS "callers"

/* In bytes. A report has no room for more, and a long chain of calls stays cheap to inline. */
enum { LONGEST_STACK = 2048 };

IntList index_lines(Context *context) {
    IntList starts = {0};
    Text source = context->source;
    for (size_t at = 0; at < source.length;) {
        PUSH(context->scratch, &starts, (int64_t)at);
        const char *end = memchr(source.data + at, '\n', source.length - at);
        at = end ? (size_t)(end - source.data) + 1 : source.length;
    }
    return starts;
}

Text written_name(const Op *op, IntList line_starts) {
    Text source = context_of(op)->source;
    size_t line = op->location.line;
    if (!line || line > line_starts.count)
        return text_of(op_name(op));
    size_t start = (size_t)line_starts.items[line - 1] + op->location.column - 1;
    start += start < source.length && source.data[start] == '"';
    size_t end = start;
    bool has_dialect = false;
    for (; end < source.length; end++) {
        char c = source.data[end];
        if (!isalnum((unsigned char)c) && c != '_' && c != '.')
            break;
        has_dialect |= c == '.';
    }
    return has_dialect ? (Text){source.data + start, end - start} : text_of(op_name(op));
}

Text inlined_calls(const Op *op) {
    const Attr *stated = op->location.stated;
    const Attr *callers = stated ? find_named(stated->entries, CALLERS) : NULL;
    return callers ? callers->text : text_of("");
}

static Text call_stack_of(const Op *call) {
    Context *context = context_of(call);
    Place place = place_of(context, call->location);
    if (!place.line)
        return inlined_calls(call);
    Text outer = inlined_calls(call);
    while (outer.length && (outer.length > LONGEST_STACK || outer.data[outer.length - 1] != '\n'))
        outer.length--;
    return text_of(arena_printf(context->scratch, CALLER_NOTE "%.*s", place.file, place.line,
                                place.column, TEXT_ARG(outer)));
}

static const Attr *with_callers(const Op *op, Text stack) {
    Context *context = context_of(op);
    Text inner = inlined_calls(op);
    if (inner.length > LONGEST_STACK)
        return op->location.stated;
    Attr stated = {context, ATTR_LOCATION, .text = text_of("unknown")};
    if (op->location.stated)
        stated = *op->location.stated;
    const char *all = arena_printf(context->scratch, "%s%s", inner.data, stack.data);
    NamedAttr callers = {intern(context, text_of(CALLERS)), string_attr(context, text_of(all))};
    stated.entries = (NamedAttrs){&callers, 1};
    return attr_get(&stated);
}

void note_inlining(Op *first, const Op *call) {
    Text stack = call_stack_of(call);
    const Attr *before = NULL, *after = NULL;
    for (Op *top = first; top != call; top = top->next)
        for (Op *op = top; op; op = walk_next(top, op)) {
            if (!after || op->location.stated != before) {
                before = op->location.stated;
                after = with_callers(op, stack);
            }
            op->location.stated = after;
        }
}
