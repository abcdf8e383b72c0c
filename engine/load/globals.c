#include "engine/load/globals.h"

#include "engine/call/check.h"
#include "engine/weights/weights.h"

/* A flat array stands for any shape, and so do the raw bytes of wider elements. */
static bool takes_shape(const ValueType *type, const kiln_value *array) {
    return array->rank <= 1 || !takes_element(type, array->element) || takes_sizes(type, array);
}

kiln_error *check_binding(const Heap *heap, const Global *global, const Binding *binding) {
    const char *name = global->initial.data;
    const ValueType *type = &global->type;
    if (!binding)
        return make_error_at(heap, KILN_LINK_ERROR, global->place,
                             "'%s' has no contents in the text, and the host bound none", name);
    if (binding->file)
        return check_weight(heap, global->place, type, binding);
    if ((int64_t)binding->memory->bytes != global->bytes ||
        (binding->array.element != KILN_U8 && !takes_element(type, binding->array.element)))
        return make_error_at(heap, KILN_LINK_ERROR, global->place,
                             "'%s' needs %" PRId64 " elements of %s, but the host bound %zu of %s",
                             name, global->bytes / type->element_size,
                             element_name(type->info.element),
                             binding->memory->bytes / element_bytes(binding->array.element),
                             element_name(binding->array.element));
    char sizes[SIZES_TEXT_ROOM];
    if (!takes_shape(type, &binding->array))
        return make_error_at(heap, KILN_LINK_ERROR, global->place,
                             "'%s' is a %s, but the host bound an array of sizes %s", name,
                             type->info.text,
                             sizes_text(sizes, binding->array.rank, binding->array.sizes));
    if ((uintptr_t)binding->memory->data % (uintptr_t)type->alignment)
        return make_error_at(heap, KILN_LINK_ERROR, global->place,
                             "the memory bound to '%s' is not aligned to %" PRId64 " bytes", name,
                             type->alignment);
    return NULL;
}

/* Unless `source` is whole, it is repeated. */
static kiln_error *fill_new_storage(const Heap *heap, Global *global, Text source) {
    size_t bytes = (size_t)global->bytes, filled = source.length < bytes ? source.length : bytes;
    Allocation *storage = allocate_from(heap, bytes, (size_t)global->alignment);
    if (!storage)
        return make_error_at(heap, KILN_OUT_OF_MEMORY, global->place,
                             "cannot allocate %zu bytes for '%s'", bytes, global->key.name.data);
    memcpy(storage->data, source.data, filled);
    for (size_t more; filled < bytes; filled += more) {
        more = filled < bytes - filled ? filled : bytes - filled;
        memcpy(storage->data + filled, storage->data, more);
    }
    allocation_release(global->storage);
    global->storage = storage;
    global->data = storage->data;
    return NULL;
}

static kiln_error *fill_from_host(const Heap *heap, Global *global,
                                  const kiln_load_options *options) {
    const Binding *binding = table_find_text(&options->bindings_by_name, global->initial);
    if (!binding)
        CHECK(
            missing_weight(heap, global->place, options, global->initial, global->type.info.text));
    CHECK(check_binding(heap, global, binding));
    Allocation *memory = binding->memory;
    bool is_mutable = is_written_type(&global->type);
    /* A resource or a file only gives a mutable global its first value. */
    bool is_first_value =
        is_mutable && (binding->file || !text_equal(global->key.name, global->initial));
    if (!memory->bytes || is_first_value || !is_aligned_for(&global->type, &binding->array))
        return fill_new_storage(heap, global,
                                (Text){memory->bytes ? memory->data : "", memory->bytes});
    if (is_mutable && binding->array.flags & KILN_READ_ONLY)
        return make_error_at(heap, KILN_LINK_ERROR, global->place,
                             "'%s' is mutable, but the memory bound to it is read-only",
                             global->key.name.data);
    global->storage = allocation_retain(memory);
    global->data = memory->data;
    global->is_hosts = true;
    return NULL;
}

/* The compiler has checked its element and sizes. It is copied unless it is dense and aligned. */
static kiln_error *fill_from_argument(const Heap *heap, Global *global,
                                      const FixedArgument *fixed) {
    const kiln_value *array = &fixed->fixing.value;
    ArrayView from = view_of_value(array, global->type.element_size);
    if (is_dense_array(&from) && is_aligned_for(&global->type, array)) {
        global->storage = allocation_retain(fixed->memory);
        global->data = array->data;
        return NULL;
    }
    CHECK(fill_new_storage(heap, global, (Text){"", 1}));
    kiln_value dense = dense_value(array->element, global->data, array->rank, array->sizes);
    ArrayView to = view_of_value(&dense, from.element_size);
    copy_array(&(kiln_context){0}, &from, &to);
    return NULL;
}

static kiln_error *fill_global(const Heap *heap, Global *global, const kiln_load_options *options,
                               bool may_share) {
    if (global->contents == CONTENTS_COMPUTED)
        return NULL;
    if (global->is_listed && is_written_type(&global->type))
        global->initial_print = fingerprint_of(global->initial);
    const FixedArgument *fixed = global->contents == CONTENTS_BOUND
                                     ? table_find_text(&options->fixed, global->initial)
                                     : NULL;
    if (fixed && fixed->fixing.value.data && !global->is_listed)
        return fill_from_argument(heap, global, fixed);
    if (global->contents == CONTENTS_BOUND)
        return fill_from_host(heap, global, options);
    if (global->contents == CONTENTS_ZERO)
        return fill_new_storage(heap, global, (Text){"", 1});
    bool can_stay =
        global->contents == CONTENTS_GIVEN && global->storage &&
        (may_share || global->is_spent || global->storage->bytes == (size_t)global->bytes) &&
        (uintptr_t)global->initial.data % (uintptr_t)global->alignment == 0 &&
        (!is_written_type(&global->type) || global->storage->references == 1);
    if (!can_stay)
        return fill_new_storage(heap, global, global->initial);
    global->data = (char *)global->initial.data;
    return NULL;
}

static size_t room_for(const Global *global, bool if_spent) {
    bool counts = global->contents == CONTENTS_COMPUTED && global->is_spent == if_spent;
    return counts ? ((size_t)global->bytes / CACHE_LINE + 1) * CACHE_LINE : 0;
}

/* Those that calls read share one block, and those that they do not another. A large block has huge
 * pages, which take much less time to fault in. */
static kiln_error *reserve_computed(Version *draft, bool are_spent) {
    size_t total = 0;
    for (size_t i = 0; i < draft->globals.count && total <= PTRDIFF_MAX; i++)
        total += room_for(&draft->globals.items[i], are_spent);
    if (!total)
        return NULL;
    Allocation *block = allocate_huge(draft->engine->heap, total);
    if (!block)
        return make_error_at(draft->engine->heap, KILN_OUT_OF_MEMORY,
                             (Place){.file = draft->info.name},
                             "cannot allocate %zu bytes for what is computed at load", total);
    char *next = block->data;
    for (size_t i = 0; i < draft->globals.count; i++) {
        Global *global = &draft->globals.items[i];
        if (!room_for(global, are_spent))
            continue;
        global->storage = allocation_retain(block);
        global->data = next;
        next += room_for(global, are_spent);
    }
    allocation_release(block);
    return NULL;
}

kiln_error *fill_globals(Version *draft, const kiln_load_options *options) {
    CHECK(reserve_computed(draft, false));
    CHECK(reserve_computed(draft, true));
    /* Constants stay within the file that held them, unless that would keep one that is spent in
     * memory. */
    bool may_share = true;
    for (size_t i = 0; i < draft->globals.count; i++)
        may_share &=
            !draft->globals.items[i].is_spent || draft->globals.items[i].contents != CONTENTS_GIVEN;
    for (size_t i = 0; i < draft->globals.count; i++)
        CHECK(fill_global(draft->engine->heap, &draft->globals.items[i], options, may_share));
    return NULL;
}

void inherit_globals(Version *version, const Version *previous) {
    for (size_t i = 0; i < version->globals.count; i++) {
        Global *global = &version->globals.items[i];
        const Global *old = table_find(&previous->globals_by_name, &global->key);
        if (!old || global->is_hosts || !is_written_type(&global->type) ||
            !is_written_type(&old->type) ||
            strcmp(old->type.info.text, global->type.info.text) != 0)
            continue;
        if (!can_share(global, old)) {
            memcpy(global->data, old->data, (size_t)global->bytes);
            continue;
        }
        allocation_release(global->storage);
        global->storage = allocation_retain(old->storage);
        global->data = old->data;
    }
}

const Global *global_holding(const Version *version, Extent extent) {
    for (size_t i = 0; i < version->globals.count; i++)
        if (extent_holds(extent_of_global(&version->globals.items[i]), extent))
            return &version->globals.items[i];
    return NULL;
}

void hold_global(const Global *global, kiln_value *view) {
    view->owner = allocation_retain(global->storage);
    view->flags = is_written_type(&global->type) ? 0 : KILN_READ_ONLY;
    if (global->storage && view->flags)
        global->storage->is_constant = true;
}
