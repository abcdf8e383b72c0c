#include "engine/options.h"

#include <stdio.h>

const kiln_engine_options default_engine_options = {.cache_bytes = 1 << 30,
                                                    .spare_bytes = 256 << 20};
const kiln_load_options default_load_options = {
    .settings = {.opt_level = 2, .bounds_checks = true}};

static Binding *push_binding(Binding **list, Text name) {
    Binding *binding = new_named(NULL, sizeof *binding, name);
    if (binding) {
        binding->next = *list;
        *list = binding;
    }
    return binding;
}

bool add_exposed(kiln_load_options *options, Text name) {
    return push_binding(&options->exposed, name) != NULL;
}

bool add_binding(kiln_load_options *options, Text name, Allocation *memory, const kiln_value *array,
                 const char *file) {
    Binding *binding = table_find_text(&options->bindings_by_name, name);
    if (!binding) {
        if (!(binding = push_binding(&options->bindings, name)))
            return false;
        table_add(&options->bindings_by_name, &binding->key);
    }
    allocation_release(binding->memory);
    binding->memory = allocation_retain(memory);
    binding->array = *array;
    binding->file = file;
    return true;
}

bool copy_bindings(kiln_load_options *to, const kiln_load_options *from) {
    for (const Binding *b = from->bindings; b; b = b->next)
        if (!add_binding(to, b->key.name, b->memory, &b->array, b->file))
            return false;
    return true;
}

/* The function's name is the end of the key. */
static FixedArgument *fixed_argument(kiln_load_options *options, Text function, size_t index) {
    enum { PREFIX_ROOM = 40 };
    char *name = heap_allocate(NULL, PREFIX_ROOM + function.length, 1);
    if (!name)
        return NULL;
    size_t prefix = (size_t)snprintf(name, PREFIX_ROOM, "argument %zu of @", index);
    memcpy(name + prefix, function.data, function.length);
    Text key = {name, prefix + function.length};
    FixedArgument *fixed = table_find_text(&options->fixed, key);
    if (!fixed && (fixed = new_named(NULL, sizeof *fixed, key))) {
        fixed->fixing = (Fixing){{fixed->key.name.data + prefix, function.length},
                                 index,
                                 .resource = fixed->key.name,
                                 .next = options->fixings};
        options->fixings = &fixed->fixing;
        table_add(&options->fixed, &fixed->key);
    }
    heap_release(NULL, name);
    return fixed;
}

bool add_fixing(kiln_load_options *options, Fixing fixing, Allocation *memory) {
    FixedArgument *fixed = fixed_argument(options, fixing.function, fixing.index);
    if (!fixed)
        return false;
    allocation_release(fixed->memory);
    fixed->memory = allocation_retain(memory);
    fixed->fixing.has_value = fixing.has_value;
    fixed->fixing.value = fixing.value;
    return true;
}

bool replace_string(char **string, const char *by) {
    char *copy = by ? heap_string(NULL, text_of(by)) : NULL;
    if (by && !copy)
        return false;
    heap_release(NULL, *string);
    *string = copy;
    return true;
}

bool set_trace(kiln_load_options *options, TraceOptions trace) {
    char *passes = (char *)options->trace.passes;
    if (!replace_string(&passes, trace.passes))
        return false;
    options->trace = trace;
    options->trace.passes = passes;
    return true;
}

kiln_load_options *copy_load_options(const kiln_load_options *options) {
    kiln_load_options *copy = heap_zeroed(NULL, 1, sizeof *copy);
    if (!copy)
        return NULL;
    copy->settings = options->settings;
    copy->watch_may_break = options->watch_may_break;
    copy->keeps_for_revert = options->keeps_for_revert;
    copy->leaves_out_weights = options->leaves_out_weights;
    copy->reviewer = options->reviewer;
    copy->warn = options->warn;
    copy->warn_user = options->warn_user;
    bool is_whole = replace_string(&copy->cpu, options->cpu) &&
                    replace_string(&copy->source_name, options->source_name) &&
                    set_trace(copy, options->trace) && copy_bindings(copy, options);
    for (const Binding *b = options->exposed; b && is_whole; b = b->next)
        is_whole = add_exposed(copy, b->key.name);
    for (const Fixing *fixing = options->fixings; fixing && is_whole; fixing = fixing->next) {
        const FixedArgument *fixed = table_find_text(&options->fixed, fixing->resource);
        is_whole = add_fixing(copy, *fixing, fixed->memory);
    }
    if (is_whole)
        return copy;
    destroy_load_options(copy);
    return NULL;
}

static void free_bindings(Binding *binding) {
    for (Binding *next; binding; binding = next) {
        next = binding->next;
        allocation_release(binding->memory);
        heap_release(NULL, binding);
    }
}

static void free_fixed(const Heap *heap, void *fixed) {
    allocation_release(((FixedArgument *)fixed)->memory);
    heap_release(heap, fixed);
}

void destroy_load_options(kiln_load_options *options) {
    if (!options)
        return;
    table_free(&options->bindings_by_name, NULL);
    table_free(&options->fixed, free_fixed);
    free_bindings(options->exposed);
    free_bindings(options->bindings);
    heap_release(NULL, options->cpu);
    heap_release(NULL, options->source_name);
    heap_release(NULL, (char *)options->trace.passes);
    heap_release(NULL, options);
}
