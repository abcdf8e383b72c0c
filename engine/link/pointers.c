#include "engine/link/pointers.h"

#include "engine/call/contexts.h"
#include "engine/link/linking.h"

static const PointerTarget *target_of(const PointerHooks *hooks) {
    return (const PointerTarget *)((const char *)hooks - offsetof(PointerTarget, hooks));
}

/* Takes `error`, and keeps it for the host unless an earlier one is waiting. */
static void keep_for_host(const PointerTarget *target, kiln_error *error) {
    kiln_engine *engine = target->module->engine;
    kiln_error *none = NULL, *worded = make_error_at(engine->heap, error->code, error->place,
                                                     "%s, when C called %s through its pointer",
                                                     error->message, target->key.name.data);
    error_release(error);
    if (!atomic_compare_exchange_strong(&engine->pointer_error, &none, worded))
        error_release(worded);
}

static void end_borrowed_call(const PointerTarget *target, kiln_context *context, int status) {
    if (status)
        keep_for_host(target, take_error(context));
    return_context(context);
}

static void leave_pointer(const PointerHooks *hooks, PointerCall *call, int status) {
    if (!call->within)
        end_borrowed_call(target_of(hooks), call->context, rt_leave(call->context, status));
    else if (status)
        call->within->error = take_error(call->context);
}

static bool begin_borrowed_call(const PointerTarget *target, PointerCall *call) {
    *call = (PointerCall){borrow_context(target->module->engine), NULL};
    if (!call->context) {
        keep_for_host(target, out_of_memory());
        return false;
    }
    int status = rt_enter(call->context);
    if (status)
        end_borrowed_call(target, call->context, status);
    return status == 0;
}

/* A version that is pinned, or that is carrying state, is not the current one but calls itself. */
static const Pointee *find_pointee(const PointerTarget *target, const PointerCall *call) {
    const Version *version = call->within ? call->within->home : NULL;
    const Pointee *own = version && version->module == target->module
                             ? table_find(&version->pointees_by_key, &target->key)
                             : NULL;
    if (own)
        return own;
    version = timeline_at(&target->module->versions, call->context->call->epoch);
    return version ? table_find(&version->pointees_by_key, &target->key) : NULL;
}

static void *enter_pointer(const PointerHooks *hooks, PointerCall *call) {
    const PointerTarget *target = target_of(hooks);
    CCall *within = current_c_call();
    if (within && engine_of(within->context) == target->module->engine) {
        *call = (PointerCall){within->context, within};
        if (within->error)
            return NULL;
    } else if (!begin_borrowed_call(target, call)) {
        return NULL;
    }
    const Pointee *pointee = find_pointee(target, call);
    if (pointee)
        return pointee->code;
    leave_pointer(hooks, call,
                  fail_call(call->context, KILN_NOT_FOUND, NULL,
                            "'%s' no longer takes the address of %s", target->module->key.name.data,
                            target->key.name.data));
    return NULL;
}

bool acquire_targets(Version *version) {
    kiln_module *module = version->module;
    for (size_t i = 0; i < version->pointees.count; i++) {
        Pointee *pointee = &version->pointees.items[i];
        if ((pointee->target = table_find(&module->targets, &pointee->key)))
            continue;
        PointerTarget *target = new_named(module->engine->heap, sizeof *target, pointee->key.name);
        if (!target)
            return false;
        target->hooks = (PointerHooks){enter_pointer, leave_pointer};
        target->module = module;
        table_add(&module->targets, &target->key);
        pointee->target = target;
    }
    return true;
}

static void free_target(const Heap *heap, void *item) {
    PointerTarget *target = item;
    unlink_code(target->module->engine, target->keeper);
    heap_release(heap, target);
}

void free_targets(kiln_module *module) { table_free(&module->targets, free_target); }
