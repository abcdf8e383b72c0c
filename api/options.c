#include "api/require.h"
#include "engine/weights/weights.h"

kiln_error *heap_of_allocator(const kiln_allocator *allocator, Heap *out) {
    if (allocator &&
        (allocator->size < sizeof *allocator || !allocator->allocate || !allocator->release))
        return make_error(NULL, KILN_BAD_ARGUMENT,
                          "an allocator needs its size and both functions");
    *out = allocator ? (Heap){allocator->allocate, allocator->release, allocator->user} : (Heap){0};
    return NULL;
}

kiln_error *kiln_engine_options_create(kiln_engine_options **out) {
    REQUIRE(out != NULL);
    kiln_engine_options *options = heap_zeroed(NULL, 1, sizeof *options);
    if (!options)
        return out_of_memory();
    *options = default_engine_options;
    *out = options;
    return NULL;
}

void kiln_engine_options_destroy(kiln_engine_options *options) {
    if (options)
        heap_release(NULL, options->cache_folder);
    heap_release(NULL, options);
}

kiln_error *kiln_engine_options_set(kiln_engine_options *options, kiln_engine_setting setting,
                                    int64_t value) {
    REQUIRE(options != NULL);
    REQUIRE(value >= 0);
    switch (setting) {
    case KILN_THREADS:
        options->threads = min_i64(value, INT32_MAX);
        return NULL;
    case KILN_CACHE_BYTES:
        options->cache_bytes = value;
        return NULL;
    case KILN_SPARE_BYTES:
        options->spare_bytes = value;
        return NULL;
    }
    return make_error(NULL, KILN_BAD_ARGUMENT, "%d is not a setting of an engine", setting);
}

kiln_error *kiln_engine_options_set_cache(kiln_engine_options *options, const char *folder) {
    REQUIRE(options != NULL);
    REQUIRE(folder == NULL || folder[0] != '\0');
    return replace_string(&options->cache_folder, folder) ? NULL : out_of_memory();
}

kiln_error *kiln_engine_options_set_allocator(kiln_engine_options *options,
                                              const kiln_allocator *allocator) {
    REQUIRE(options != NULL);
    return heap_of_allocator(allocator, &options->heap);
}

void kiln_engine_options_on_print(kiln_engine_options *options, kiln_print_callback callback,
                                  void *user) {
    if (!options)
        return;
    options->print = callback;
    options->print_user = user;
}

kiln_error *kiln_load_options_create(kiln_load_options **out) {
    REQUIRE(out != NULL);
    kiln_load_options *options = copy_load_options(&default_load_options);
    if (!options)
        return out_of_memory();
    *out = options;
    return NULL;
}

void kiln_load_options_destroy(kiln_load_options *options) { destroy_load_options(options); }

static bool *switch_for(kiln_load_options *options, kiln_load_setting setting) {
    Settings *settings = &options->settings;
    bool *const switches[] = {
        [KILN_BOUNDS_CHECKS] = &settings->bounds_checks,
        [KILN_STRICT_FP] = &settings->strict_fp,
        [KILN_DEBUG_INFO] = &settings->debug_info,
        [KILN_PERF_MAP] = &settings->perf_map,
        [KILN_PROFILE] = &settings->profile,
        [KILN_VERIFY_EACH] = &settings->verify_each,
        [KILN_FIX_WEIGHTS] = &settings->fixes_weights,
        [KILN_KEEP_FOR_REVERT] = &options->keeps_for_revert,
        [KILN_REFUSE_RAW_ACCESSES] = &settings->refuses_raw_accesses,
        [KILN_LEAVE_OUT_WEIGHTS] = &options->leaves_out_weights,
        [KILN_WATCH_MAY_BREAK] = &options->watch_may_break,
    };
    return (size_t)setting < COUNT_OF(switches) ? switches[setting] : NULL;
}

kiln_error *kiln_load_options_set(kiln_load_options *options, kiln_load_setting setting,
                                  int64_t value) {
    REQUIRE(options != NULL);
    if (setting == KILN_OPT_LEVEL) {
        if (value < 0 || value > 3)
            return make_error(NULL, KILN_BAD_ARGUMENT,
                              "the optimisation level must be from 0 to 3, not %" PRId64, value);
        options->settings.opt_level = value ? 2 : 0;
        return NULL;
    }
    bool *on = switch_for(options, setting);
    if (!on)
        return make_error(NULL, KILN_BAD_ARGUMENT, "%d is not a setting of a load", setting);
    REQUIRE(value == 0 || value == 1);
    *on = value;
    return NULL;
}

kiln_error *kiln_load_options_set_cpu(kiln_load_options *options, const char *cpu) {
    REQUIRE(options != NULL);
    return replace_string(&options->cpu, cpu) ? NULL : out_of_memory();
}

kiln_error *kiln_load_options_set_source_name(kiln_load_options *options, const char *name) {
    REQUIRE(options != NULL);
    return replace_string(&options->source_name, name) ? NULL : out_of_memory();
}

void kiln_load_options_on_warning(kiln_load_options *options, kiln_warning_callback callback,
                                  void *user) {
    if (!options)
        return;
    options->warn = callback;
    options->warn_user = user;
}

void kiln_load_options_on_review(kiln_load_options *options, kiln_review_callback callback,
                                 void *user) {
    if (!options)
        return;
    options->reviewer.review = callback;
    options->reviewer.review_user = user;
}

void kiln_load_options_on_carry(kiln_load_options *options, kiln_carry_callback callback,
                                void *user) {
    if (!options)
        return;
    options->reviewer.carry = callback;
    options->reviewer.carry_user = user;
}

kiln_error *kiln_load_options_expose(kiln_load_options *options, const char *name) {
    REQUIRE(options != NULL && name != NULL);
    return add_exposed(options, text_of(name)) ? NULL : out_of_memory();
}

/* Gives up this reference to the host's memory, which the options now hold unless that failed. */
static kiln_error *hand_over(Allocation *memory, bool is_held, void (*release)(void *user),
                             void *user) {
    if (is_held) {
        memory->release = release;
        memory->user = user;
    }
    allocation_release(memory);
    return is_held ? NULL : out_of_memory();
}

kiln_error *kiln_load_options_bind(kiln_load_options *options, const char *name,
                                   const kiln_value *array, void (*release)(void *user),
                                   void *user) {
    REQUIRE(options != NULL && name != NULL && array != NULL);
    ArrayView view = view_of_value(array, (int64_t)element_bytes(array->element));
    bool is_array = array->kind == KILN_ARRAY && (uint32_t)array->rank <= MAX_RANK;
    int64_t bytes = is_array ? dense_bytes(view.rank, view.sizes, view.element_size) : -1;
    if (bytes < 0 || !view.element_size || !is_dense_array(&view) || (bytes && !array->data))
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' must be bound to a dense row-major array",
                          name);
    Allocation *memory = allocation_around(NULL, array->data, (size_t)bytes);
    return hand_over(memory, memory && add_binding(options, text_of(name), memory, array, NULL),
                     release, user);
}

kiln_error *kiln_load_options_bind_file(kiln_load_options *options, const char *path) {
    REQUIRE(options != NULL && path != NULL);
    return bind_weights(options, path);
}

/* A copy with nothing in it that does not count, so that equal values have equal bytes. Empty if
 * `value` is not a sound scalar or array. */
static kiln_value plain_value(const kiln_value *value) {
    int64_t size = (int64_t)element_bytes(value->element);
    kiln_value plain = {value->kind, .element = value->element};
    if (size && value->kind == KILN_SCALAR) {
        memcpy(&plain.scalar, &value->scalar, (size_t)size);
        return plain;
    }
    bool is_array = size && value->kind == KILN_ARRAY && (uint32_t)value->rank <= MAX_RANK;
    int64_t bytes = is_array ? dense_bytes(value->rank, value->sizes, size) : -1;
    if (bytes < 0 || (bytes && !value->data))
        return (kiln_value){0};
    plain = dense_value(value->element, value->data, value->rank, value->sizes);
    memcpy(plain.strides, value->strides, (size_t)value->rank * sizeof *plain.strides);
    return plain;
}

kiln_error *kiln_load_options_fix(kiln_load_options *options, const char *function, size_t index,
                                  const kiln_value *value, void (*release)(void *user),
                                  void *user) {
    REQUIRE(options != NULL && function != NULL && value != NULL);
    Fixing fixing = {text_of(function), index, true, .value = plain_value(value)};
    if (fixing.value.kind == KILN_EMPTY)
        return make_error(NULL, KILN_BAD_ARGUMENT,
                          "argument %zu of '@%s' must be fixed to a scalar, or to an array that "
                          "has sizes and data",
                          index, function);
    Allocation *memory = allocation_around(NULL, fixing.value.data, 0);
    return hand_over(memory, memory && add_fixing(options, fixing, memory), release, user);
}

kiln_error *kiln_load_options_fix_sizes(kiln_load_options *options, const char *function,
                                        size_t index, int rank, const int64_t *sizes) {
    REQUIRE(options != NULL && function != NULL && (sizes != NULL || rank == 0));
    Fixing fixing = {text_of(function), index, .value = {KILN_ARRAY, .rank = rank}};
    bool is_sound = (unsigned)rank <= MAX_RANK;
    for (int d = 0; is_sound && d < rank; d++) {
        fixing.value.sizes[d] = sizes[d];
        is_sound = sizes[d] >= 0 || sizes[d] == KILN_DYNAMIC;
    }
    if (!is_sound)
        return make_error(NULL, KILN_BAD_ARGUMENT,
                          "argument %zu of '@%s' needs at most %d sizes, of which none is negative",
                          index, function, MAX_RANK);
    return add_fixing(options, fixing, NULL) ? NULL : out_of_memory();
}
