#include "api/require.h"
#include "engine/call/call.h"
#include "engine/call/contexts.h"
#include "engine/link/pointers.h"
#include "jit/runtime/buffers.h"

kiln_error *kiln_call_in(kiln_context *context, kiln_function *function,
                         const kiln_value *arguments, size_t argument_count, kiln_value *results,
                         size_t result_count) {
    REQUIRE(context != NULL && function != NULL);
    REQUIRE((arguments != NULL || argument_count == 0) && (results != NULL || result_count == 0));
    if (engine_of(context) != function->module->engine)
        return make_error(NULL, KILN_BAD_ARGUMENT, "the context is another engine's");
    return call_function(context, function,
                         &(Operands){arguments, argument_count, results, result_count});
}

kiln_error *kiln_call(kiln_function *function, const kiln_value *arguments, size_t argument_count,
                      kiln_value *results, size_t result_count) {
    REQUIRE(function != NULL);
    REQUIRE((arguments != NULL || argument_count == 0) && (results != NULL || result_count == 0));
    kiln_context *context = borrow_context(function->module->engine);
    if (!context)
        return out_of_memory();
    kiln_error *error = call_function(
        context, function, &(Operands){arguments, argument_count, results, result_count});
    return_context(context);
    return error;
}

kiln_error *kiln_context_create(kiln_engine *engine, kiln_context **out) {
    REQUIRE(engine != NULL && out != NULL);
    kiln_context *context = create_call_context(engine);
    if (!context)
        return out_of_memory();
    *out = context;
    return NULL;
}

void kiln_context_destroy(kiln_context *context) {
    if (context)
        destroy_call_context(context);
}

static kiln_error *check_idle(const kiln_context *context) {
    if (context->depth == 0)
        return NULL;
    return make_error(NULL, KILN_BAD_ARGUMENT, "a context cannot be changed during a call");
}

kiln_error *kiln_context_set(kiln_context *context, kiln_context_setting setting, int64_t value) {
    REQUIRE(context != NULL);
    REQUIRE(value >= 0);
    CHECK(check_idle(context));
    switch (setting) {
    case KILN_THREAD_LIMIT:
        context->own.thread_limit = value;
        return NULL;
    case KILN_MEMORY_LIMIT:
        context->own.memory_limit = value;
        return NULL;
    case KILN_STACK_LIMIT:
        context->own.stack_limit = value;
        return NULL;
    }
    return make_error(NULL, KILN_BAD_ARGUMENT, "%d is not a setting of a context", setting);
}

kiln_error *kiln_context_set_allocator(kiln_context *context, const kiln_allocator *allocator) {
    REQUIRE(context != NULL);
    CHECK(check_idle(context));
    return heap_of_allocator(allocator, &context->own.allocator);
}

int64_t kiln_context_statistic(const kiln_context *context, kiln_statistic statistic) {
    if (!context)
        return 0;
    switch (statistic) {
    case KILN_ALLOCATIONS:
        return context->own.ledger.allocations;
    case KILN_BYTES_COPIED:
        return context->header.bytes_copied;
    case KILN_PEAK_BYTES:
        return max_i64(context->own.ledger.peak_bytes, context->scratch_peak);
    }
    return 0;
}

const kiln_kernel_profile *kiln_context_profile(kiln_context *context) {
    return context && context->depth == 0 ? rank_kernels(context) : NULL;
}

kiln_error *kiln_context_clear_profile(kiln_context *context) {
    REQUIRE(context != NULL);
    CHECK(check_idle(context));
    clear_profile(context);
    return NULL;
}

/* Through the header, which on a worker's context leads to the call that it is helping. */
static void set_must_stop(kiln_context *context, bool must_stop) {
    if (context)
        *(atomic_int *)context->header.must_stop = must_stop;
}

void kiln_context_cancel(kiln_context *context) { set_must_stop(context, true); }
void kiln_context_resume(kiln_context *context) { set_must_stop(context, false); }

kiln_error *kiln_context_error(kiln_context *context) {
    REQUIRE(context != NULL);
    return take_error(context);
}

kiln_error *kiln_pointer_error(kiln_engine *engine) {
    REQUIRE(engine != NULL);
    return take_pointer_error(engine);
}

kiln_error *kiln_allocate(kiln_context *context, kiln_element element, int rank,
                          const int64_t *sizes, kiln_value *out) {
    REQUIRE(context != NULL && out != NULL && kiln_element_size(element) > 0);
    REQUIRE(rank >= 0 && rank <= KILN_MAX_RANK && (sizes != NULL || rank == 0));
    int64_t bytes = dense_bytes(rank, sizes, (int64_t)element_bytes(element));
    Allocation *buffer = allocate_buffer(context, NULL, bytes, CACHE_LINE);
    if (!buffer)
        return take_error(context);
    *out = dense_value(element, buffer->data, rank, sizes);
    out->owner = buffer;
    return NULL;
}
