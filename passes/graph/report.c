/* Words a stage's part of the plan, for `kiln opt --emit=kernels`. */
#include "dialects/core/text/printer.h"
#include "passes/graph/graph.h"

static void add_size(Buffer *text, int64_t size, bool is_first) {
    buffer_puts(text, is_first ? "" : "x");
    if (size == DYNAMIC)
        buffer_putc(text, '?');
    else
        buffer_printf(text, "%" PRId64, size);
}

/* In order, and each once. */
static void add_lines(Buffer *text, const Context *context, const Stage *stage) {
    buffer_puts(text, "lines");
    for (uint32_t last = 0, next;; last = next) {
        next = UINT32_MAX;
        for (size_t i = 0; i < stage->producers.count; i++) {
            uint32_t line = place_of(context, stage->producers.items[i]->op->location).line;
            next = line > last && line < next ? line : next;
        }
        if (next == UINT32_MAX)
            return;
        buffer_printf(text, "%s %" PRIu32, last ? "," : "", next);
    }
}

static void add_store(Buffer *text, const Stage *stage, const Array *array) {
    const Type *type = type_of(array->value);
    buffer_puts(text, "\n  stores ");
    if (array->value->name)
        buffer_printf(text, "%%%s: ", array->value->name);
    for (size_t dim = 0; dim < rank_of(type); dim++)
        add_size(text, is_private(array) ? array->box[dim].size : static_size(array->sizes[dim]),
                 !dim);
    buffer_printf(text, "%s%s %s", rank_of(type) ? "x" : "", type_text(type->element),
                  is_private(array) ? "for each tile" : "whole");
    if (array->moved_dim)
        buffer_printf(text, ", with dimension %zu last", array->moved_dim - 1);
    buffer_printf(text, ", because %s",
                  array->first_user ? "an op outside the graph needs it" : stage->boundary);
}

const char *describe_stage(const Graph *graph, const Stage *stage) {
    Buffer text = {.arena = graph->context->scratch};
    add_lines(&text, graph->context, stage);
    buffer_puts(&text, stage->loop_count ? "\n  loops " : "");
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        buffer_puts(&text, loop != stage->parallel_count ? "" : loop ? ", reducing " : "reducing ");
        add_size(&text, stage->extents[loop], !loop || loop == stage->parallel_count);
    }
    if (stage->group) {
        const Stage *last = stage->group->stages.items[0];
        buffer_printf(&text, "\n  runs with %zu more, in tiles of ",
                      stage->group->stages.count - 1);
        for (size_t loop = 0; loop < last->parallel_count; loop++)
            add_size(&text, stage->group->tile[loop], !loop);
        if (runs_by_block(stage))
            buffer_printf(&text, " and blocks of %" PRId64,
                          stage->group->tile[last->parallel_count]);
    }
    FOR_EACH_STORE(store, stage) { add_store(&text, stage, store->array); }
    return buffer_text(&text).data;
}
