/* Words the reason for each copy, in the order of the user's text. */
#include "passes/bufferize/bufferize.h"

#include "dialects/core/ir/origins.h"

#include <stdlib.h>

typedef struct Explanation {
    Location location;
    size_t serial;
    const char *text;
} Explanation;

void explain(BufferPlan *plan, const Op *op, const Value *copied, const char *format, ...) {
    if (!plan->report)
        return;
    Buffer text = {.arena = context_of(op)->scratch};
    buffer_printf(&text, "%s: ", value_text(plan, copied));
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    PUSH(text.arena, &plan->explanations,
         (Explanation){op->location, plan->explanations.count, buffer_text(&text).data});
}

const char *value_text(const BufferPlan *plan, const Value *value) {
    Context *context = type_of(value)->context;
    const Op *op = value->op;
    if (!value->name)
        return op ? arena_printf(context->scratch, "the result of %s", op_text(plan, op))
                  : "an argument";
    return arena_printf(context->scratch, "%%%s", value->name);
}

const char *op_text(const BufferPlan *plan, const Op *op) {
    Context *context = context_of(op);
    Text name = written_name(op, plan->line_starts);
    return arena_printf(context->scratch, "'%.*s' at line %" PRIu32, (int)name.length, name.data,
                        place_of(context, op->location).line);
}

static int by_place(const void *left, const void *right) {
    const Explanation *a = left, *b = right;
    if (a->location.line != b->location.line)
        return a->location.line < b->location.line ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

void write_report(const Context *context, BufferPlan *plan) {
    if (!plan->explanations.count)
        return;
    qsort(plan->explanations.items, plan->explanations.count, sizeof(Explanation), by_place);
    for (size_t i = 0; i < plan->explanations.count; i++) {
        const Explanation *each = &plan->explanations.items[i];
        Place place = place_of(context, each->location);
        buffer_printf(plan->report, "%s:%" PRIu32 ":%" PRIu32 ": copy of %s\n", place.file,
                      place.line, place.column, each->text);
    }
}
