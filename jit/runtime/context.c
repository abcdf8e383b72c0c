#include "jit/runtime/context.h"

#include "dialects/core/ir/origins.h"
#include "jit/runtime/buffers.h"
#include "jit/runtime/import.h"
#include "jit/runtime/pool.h"

#include <stdio.h>
#include <stdlib.h>

static_assert(KILN_TRAP_STACK_OVERFLOW - KILN_TRAP_ASSERTION ==
                  TRAP_STACK_OVERFLOW - TRAP_ASSERTION,
              "the public codes follow the traps");

bool runtime_start(Runtime *runtime, const Heap *heap, int threads, size_t spare_bytes) {
    runtime->heap = heap;
    runtime->threads = usable_threads(threads);
    runtime->epoch = 1;
    pthread_mutex_init(&runtime->gate, NULL);
    runtime->spares = spares_create(heap, spare_bytes);
    runtime->c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    return runtime->spares && runtime->c_locale;
}

void runtime_finish(Runtime *runtime) {
    pool_destroy(runtime->pool);
    spares_close(runtime->spares);
    if (runtime->c_locale)
        freelocale(runtime->c_locale);
}

bool call_context_start(kiln_context *context, Runtime *runtime) {
    context->runtime = runtime;
    context->call = &context->own;
    context->header.must_stop = &context->own.must_stop;
    context->spare_error = spare_error(runtime->heap);
    ledger_start(&context->own.ledger, runtime->heap);
    local_heap_start(&context->own.local, runtime->spares);
    return context->spare_error != NULL;
}

void call_context_finish(kiln_context *context) {
    ledger_finish(&context->own.ledger);
    local_heap_finish(&context->own.local);
    if (context->own.known.items)
        heap_release(context->runtime->heap, context->own.known.items);
    scratch_trim(&context->scratch, 0);
    clear_profile(context);
    error_release(context->error);
    error_release(context->spare_error);
}

kiln_error *take_error(kiln_context *context) {
    kiln_error *error = context->error;
    context->error = NULL;
    return error;
}

int fail_call(kiln_context *context, kiln_code code, const Site *site, const char *format, ...) {
    error_release(take_error(context));
    Place place = site ? (Place){site->file, site->line, site->column} : NOWHERE;
    va_list arguments;
    va_start(arguments, format);
    context->error =
        word_error(context->runtime->heap, context->spare_error, code, place, format, arguments);
    va_end(arguments);
    if (site && site->callers)
        add_notes(context->error, site->callers);
    return STATUS_TRAPPED;
}

/* A failed call of the host is the error's own place, and needs no note. */
void rt_unwind(kiln_context *context, const Site *site) {
    Place at = context->error->place;
    if (at.line == site->line && at.column == site->column && strcmp(at.file, site->file) == 0)
        return;
    char notes[1024];
    int length = snprintf(notes, sizeof notes, CALLER_NOTE, site->file, site->line, site->column);
    if (site->line && (size_t)length < sizeof notes)
        add_notes(context->error, notes);
    if (site->callers)
        add_notes(context->error, site->callers);
}

int fail_call_with(kiln_context *context, const Site *site, kiln_error *error) {
    if (site && !error->place.line) {
        fail_call(context, error->code, site, "%s", error->message);
        error_release(error);
    } else {
        error_release(context->error);
        context->error = error;
    }
    return STATUS_TRAPPED;
}

static int fail_as_cancelled(kiln_context *context, const Site *site) {
    return fail_call(context, KILN_CANCELLED, site, "the call was cancelled");
}

int poll_cancellation(kiln_context *context) {
    bool must_stop = atomic_load_explicit(context->header.must_stop, memory_order_relaxed);
    return must_stop ? fail_as_cancelled(context, NULL) : 0;
}

int rt_trap(kiln_context *context, const Site *site, int64_t a, int64_t b, int64_t c) {
    return rt_trap_with_list(context, site, (int64_t[]){a, b, c}, 3);
}

int rt_trap_with_list(kiln_context *context, const Site *site, const int64_t *details,
                      int64_t count) {
    if (site->trap == TRAP_CANCELLED)
        return fail_as_cancelled(context, site);
    kiln_code code = (kiln_code)(KILN_TRAP_ASSERTION + site->trap - TRAP_ASSERTION);
    if (site->trap == TRAP_ASSERTION)
        return fail_call(context, code, site, "%s", site->message);

    char filled[4096] = "";
    const char *rest = site->message;
    size_t next = 0;
    for (const char *hole = rest; (hole = strchr(hole, '{')); hole++) {
        size_t digits = strspn(hole + 1, "0123456789"), length = strlen(filled);
        size_t i = digits ? strtoul(hole + 1, NULL, 10) : next;
        if (hole[1 + digits] != '}' || i >= (size_t)count)
            continue;
        snprintf(filled + length, sizeof filled - length, "%.*s%" PRId64, (int)(hole - rest), rest,
                 details[i]);
        next += !digits;
        rest = hole + 2 + digits;
    }
    return fail_call(context, code, site, "%s%s", filled, rest);
}

void pause_calls(Runtime *runtime) {
    pthread_mutex_lock(&runtime->gate);
    runtime->pauser = pthread_self();
}

void resume_calls(Runtime *runtime) {
    if (!is_pauser(runtime))
        return;
    runtime->pauser = 0;
    pthread_mutex_unlock(&runtime->gate);
}

/* A call publishes its epoch and then looks for a pause, and a pause does the reverse, so one of
 * them sees the other. Returns 0, which is no epoch. */
static uint64_t wait_out_pause(kiln_context *context) {
    context->own.epoch = 0;
    pthread_mutex_lock(&context->runtime->gate);
    pthread_mutex_unlock(&context->runtime->gate);
    return 0;
}

/* The engine frees nothing that a published epoch can see. Reading it again proves that the engine
 * had not already moved on and looked. */
static void publish_epoch(kiln_context *context) {
    uint64_t epoch;
    do {
        epoch = context->runtime->epoch;
        context->own.epoch = epoch;
        if (context->runtime->pauser && !is_pauser(context->runtime))
            epoch = wait_out_pause(context);
    } while (epoch != context->runtime->epoch);
}

static void begin_call(kiln_context *context) {
    if (context->error)
        error_release(take_error(context));
    publish_epoch(context);
    context->header.stack_limit = find_stack_limit(context->own.stack_limit);
    context->header.bytes_copied = context->scratch_peak = 0;
    context->own.ledger.allocations = context->own.ledger.peak_bytes = 0;
}

static void end_call(kiln_context *context, int status) {
    if (context->own.ledger.count)
        ledger_clear(&context->own.ledger);
    if (context->own.local.needed > context->own.local.capacity)
        local_heap_grow(&context->own.local);
    context->own.known.count = 0;
    context->has_reported = false;
    context->stopwatch.running = NULL; /* a trap leaves no kernel */
    if (context->scratch.first)
        scratch_trim(&context->scratch, KEPT_SCRATCH_BYTES);
    if (status && context->error && context->error->code == KILN_CANCELLED)
        context->own.must_stop = 0;
    atomic_store_explicit(&context->own.epoch, 0, memory_order_release);
}

int rt_enter(kiln_context *context) {
    if (context->depth++ == 0)
        begin_call(context);
    int status = poll_cancellation(context);
    if ((const char *)__builtin_frame_address(0) < context->header.stack_limit)
        status = fail_call(context, KILN_TRAP_STACK_OVERFLOW, NULL, "too little stack for a call");
    return status ? rt_leave(context, status) : 0;
}

int rt_leave(kiln_context *context, int status) {
    if (context->deliveries)
        settle_deliveries(context, status == 0);
    if (context->has_reported)
        forget_buffers(context);
    if (--context->depth == 0)
        end_call(context, status);
    return status;
}

int rt_call_import(kiln_context *context, const Site *site, const void *import, void **slots) {
    const Callee *callee = import;
    void *mark = rt_scratch_mark(context);
    int status = callee->call(context, site, callee, slots);
    rt_scratch_restore(context, mark);
    return status;
}
