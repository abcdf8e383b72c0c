#include "engine/weights/weights.h"

#include "dialects/core/support/suggest.h"
#include "engine/weights/mapping.h"
#include "engine/weights/safetensors.h"

#include <stdio.h>

enum { MOST_NAMES_SHOWN = 5, LONGEST_NAME_SHOWN = 100 };

typedef struct Binder {
    kiln_load_options *options;
    Allocation *mapping;
} Binder;

static void release_mapping(void *mapping) { allocation_release(mapping); }

static kiln_error *bind_tensor(void *user, Text name, const kiln_value *array) {
    const Binder *binder = user;
    int64_t bytes = dense_bytes(array->rank, array->sizes, (int64_t)element_bytes(array->element));
    Allocation *memory = allocation_around(NULL, array->data, (size_t)bytes);
    if (!memory)
        return out_of_memory();
    memory->release = release_mapping;
    memory->user = allocation_retain(binder->mapping);
    bool is_bound = add_binding(binder->options, name, memory, array, mapped_path(binder->mapping));
    allocation_release(memory);
    return is_bound ? NULL : out_of_memory();
}

/* The tensors are gathered apart first, since the file may turn out to be damaged. */
kiln_error *bind_weights(kiln_load_options *options, const char *path) {
    Binder binder = {.options = copy_load_options(&default_load_options)};
    kiln_error *error = binder.options ? map_file(path, &binder.mapping) : out_of_memory();
    if (!error)
        error = read_safetensors(path, (Text){binder.mapping->data, binder.mapping->bytes},
                                 bind_tensor, &binder);
    if (!error && !copy_bindings(options, binder.options))
        error = out_of_memory();
    allocation_release(binder.mapping);
    destroy_load_options(binder.options);
    return error;
}

static bool holds_only_truth_values(const Allocation *memory) {
    unsigned char bits = 0;
    for (size_t i = 0; i < memory->bytes; i++)
        bits |= (unsigned char)memory->data[i];
    return bits <= 1;
}

kiln_error *check_weight(const Heap *heap, Place place, const ValueType *type,
                         const Binding *weight) {
    const kiln_value *array = &weight->array;
    const char *name = weight->key.name.data;
    char sizes[SIZES_TEXT_ROOM];
    if (!array->element)
        return make_error_at(heap, KILN_UNSUPPORTED, place,
                             "'%s' in '%s' has a dtype or a rank that kiln does not read", name,
                             weight->file);
    if (type && (!takes_element(type, array->element) || !takes_sizes(type, array)))
        return make_error_at(heap, KILN_LINK_ERROR, place,
                             "'%s' must be %s, but in '%s' it is an array of %s of sizes %s", name,
                             type->info.text, weight->file, element_name(array->element),
                             sizes_text(sizes, array->rank, array->sizes));
    if (array->element == KILN_I1 && !holds_only_truth_values(weight->memory))
        return make_error_at(heap, KILN_LINK_ERROR, place,
                             "'%s' in '%s' holds a BOOL that is neither 0 nor 1", name,
                             weight->file);
    return NULL;
}

kiln_error *missing_weight(const Heap *heap, Place place, const kiln_load_options *options,
                           Text name, const char *type) {
    char names[(MOST_NAMES_SHOWN + 1) * (LONGEST_NAME_SHOWN + sizeof ", ''")], *end = names;
    Suggestion near = {.wanted = name};
    const char *file = NULL;
    bool are_several = false;
    size_t count = 0;
    for (const Binding *weight = options->bindings; weight; weight = weight->next) {
        if (!weight->file)
            continue;
        are_several |= file && file != weight->file;
        file = weight->file;
        suggest(&near, weight->key.name);
        if (count++ < MOST_NAMES_SHOWN)
            end += sprintf(end, "%s'%.*s'", count > 1 ? ", " : "", LONGEST_NAME_SHOWN,
                           weight->key.name.data);
    }
    if (!file)
        return NULL;
    if (count > MOST_NAMES_SHOWN)
        (void)sprintf(end, " and %zu more", count - MOST_NAMES_SHOWN);
    const char *guess = near.best.data;
    return make_error_at(heap, KILN_LINK_ERROR, place, "there is no '%.*s'%s%s in '%s'%s %s%s%s%s",
                         TEXT_ARG(name), type ? " of type " : "", type ? type : "", file,
                         are_several ? " or the other files, which have" : ", which has", names,
                         guess ? "; did you mean '" : "", guess ? guess : "", guess ? "'?" : "");
}

const Fixing *with_weights(Arena *arena, const kiln_load_options *options, const Fixing *rest) {
    for (const Binding *weight = options->bindings; weight; weight = weight->next) {
        Fixing fixing = {.has_value = true,
                         .value = weight->array,
                         .resource = weight->key.name,
                         .file = weight->file,
                         .next = rest};
        if (weight->file)
            rest = COPY_ARRAY(arena, Fixing, &fixing, 1);
    }
    return rest;
}
