#include "engine/link/imports.h"

#include "engine/call/call.h"
#include "engine/link/symbols.h"
#include "jit/runtime/buffers.h"
#include "jit/runtime/c_calls.h"

#include <stdlib.h>

typedef struct Outcall {
    kiln_context *context;
    const Site *site;
    const Import *import;
    void **slots;
    kiln_value *results, *arguments;
} Outcall;

static void read_slot(const ValueType *type, void *slot, kiln_value *out) {
    if (is_array_type(type)) {
        int64_t rank;
        const Descriptor *array = descriptor_in(type, slot, &rank);
        read_descriptor(type, array, rank, out);
        return;
    }
    *out = (kiln_value){.kind = KILN_SCALAR, .element = type->info.element};
    if (type->info.element)
        memcpy(&out->scalar, slot, (size_t)type->element_size);
    else
        out->data = slot;
}

/* The arguments' owners are borrowed from the call. */
static int gather(Outcall *call) {
    const Signature *signature = &call->import->signature;
    size_t count = signature->result_count + signature->argument_count;
    if (!(call->results = scratch_take(call->context, call->site, count * sizeof(kiln_value))))
        return STATUS_TRAPPED;
    call->arguments = call->results + signature->result_count;
    memset(call->results, 0, signature->result_count * sizeof(kiln_value));
    for (size_t i = 0; i < signature->argument_count; i++) {
        const ValueType *type = &signature->arguments[i];
        void *slot = call->slots[signature->result_count + i];
        read_slot(type, slot, &call->arguments[i]);
        if (!is_array_type(type))
            continue;
        int64_t rank;
        const void *owner = descriptor_in(type, slot, &rank)->owner;
        bool may_write = is_written_type(type) && rt_is_writable(call->context, owner);
        call->arguments[i].owner = buffer_of(call->context, owner);
        call->arguments[i].flags = may_write ? 0 : KILN_READ_ONLY;
    }
    return 0;
}

static const kiln_value *argument_holding(const Outcall *call, const ArrayView *view) {
    const Signature *signature = &call->import->signature;
    for (size_t i = 0; i < signature->argument_count; i++) {
        const kiln_value *argument = &call->arguments[i];
        ArrayView whole = view_of_value(argument, signature->arguments[i].element_size);
        if (argument->kind == KILN_ARRAY && extent_holds(extent_of(&whole), extent_of(view)))
            return argument;
    }
    return NULL;
}

/* Whether the code can use the array where it is. A tensor must be the call's alone. */
static bool can_stay(const Outcall *call, const ValueType *type, kiln_value *array) {
    ArrayView view = view_of_value(array, type->element_size);
    const Allocation *buffer = array->owner;
    if (!takes_strides(type, array) || !is_aligned_for(type, array))
        return false;
    if (is_tensor_type(type))
        return buffer && buffer->references == 1 && is_dense_array(&view);
    if (buffer)
        return true;
    const kiln_value *argument = argument_holding(call, &view);
    array->owner = allocation_retain(argument ? argument->owner : NULL);
    array->flags |= argument ? argument->flags & KILN_READ_ONLY : 0;
    return argument || call->import->provider.kind == PROVIDER_C_FUNCTION;
}

static int accept_array(const Outcall *call, size_t index) {
    const ValueType *type = &call->import->signature.results[index];
    kiln_value *array = &call->results[index];
    if (!can_stay(call, type, array)) {
        ArrayView view = view_of_value(array, type->element_size);
        kiln_value copy;
        RT_TRY(clone_array(call->context, call->site, &view, &copy));
        release_value(array);
        *array = copy;
    }
    if (!takes_strides(type, array))
        return fail_call(call->context, KILN_BAD_ARGUMENT, call->site,
                         "result %zu of '@%s' does not have the strides of %s", index,
                         call->import->name.data, type->info.text);
    if (is_unranked_type(type))
        ((UnrankedDescriptor *)call->slots[index])->rank = array->rank;
    int64_t rank;
    Descriptor *slot = descriptor_in(type, call->slots[index], &rank);
    describe_array(type, array, slot);
    Allocation *buffer = array->owner;
    if (!buffer) {
        slot->owner = array->flags & KILN_READ_ONLY ? CONSTANT_OWNER : NULL;
        return 0;
    }
    slot->owner = buffer->data;
    array->owner = NULL;
    return adopt_buffer(call->context, call->site, buffer);
}

/* Writes the results to their slots unless the call has failed, and lets go of them. */
static int accept_results(const Outcall *call, int status) {
    const Signature *signature = &call->import->signature;
    for (size_t i = 0; i < signature->result_count; i++) {
        const ValueType *type = &signature->results[i];
        kiln_value *result = &call->results[i];
        if (!status && (is_array_type(type) || type->info.element))
            status = check_host_result(call->context, call->site, call->import, i, result);
        if (!status && is_array_type(type))
            status = accept_array(call, i);
        else if (!status && type->info.element)
            memcpy(call->slots[i], &result->scalar, (size_t)type->element_size);
        release_value(result);
    }
    return status;
}

/* A carrier runs in the middle of a commit, when the engine is of no use to anyone else. */
static int check_not_carrying(const Outcall *call) {
    if (!is_pauser(call->context->runtime))
        return 0;
    return fail_call(call->context, KILN_LINK_ERROR, call->site,
                     "'@%s' cannot be called while state is carried", call->import->name.data);
}

static int call_callback(kiln_context *context, const Site *site, const Callee *callee,
                         void **slots) {
    Outcall call = {context, site, (const Import *)callee, slots, NULL, NULL};
    const Signature *signature = &call.import->signature;
    RT_TRY(check_not_carrying(&call));
    RT_TRY(gather(&call));
    /* So that a callback may return an argument, or release what a nested call made of one. */
    for (size_t i = 0; i < signature->argument_count; i++)
        call.arguments[i].owner = NULL;
    for (size_t i = 0; i < signature->result_count; i++) {
        call.results[i].kind = signature->results[i].info.kind;
        call.results[i].element = signature->results[i].info.element;
    }
    const Provider *host = &call.import->provider;
    kiln_error *error =
        host->callback(host->user, context, call.arguments, signature->argument_count, call.results,
                       signature->result_count);
    return accept_results(&call, error ? fail_call_with(context, site, error) : 0);
}

static int call_module(kiln_context *context, const Site *site, const Callee *callee,
                       void **slots) {
    Outcall call = {context, site, (const Import *)callee, slots, NULL, NULL};
    const Signature *signature = &call.import->signature;
    const Symbol *symbol = call.import->symbol;
    RT_TRY(check_not_carrying(&call));
    const kiln_module *module = timeline_at(&symbol->home, context->call->epoch);
    const Export *function = module ? visible_export(context, module, &symbol->key) : NULL;
    if (!function || function->signature.hash != signature->hash)
        return fail_call(context, KILN_LINK_ERROR, site,
                         "'@%s' has changed or gone since this version was pinned",
                         symbol->key.name.data);
    RT_TRY(gather(&call));
    for (size_t i = 0; i < signature->argument_count; i++) {
        const ValueType *type = &function->signature.arguments[i];
        if (call.arguments[i].flags & KILN_READ_ONLY && is_written_type(type) &&
            !is_tensor_type(type))
            return fail_call(context, KILN_TRAP_OUT_OF_BOUNDS, site,
                             "argument %zu of '@%s' is a constant, and it may be written", i,
                             symbol->key.name.data);
    }
    for (size_t i = 0; i < signature->result_count; i++)
        call.results[i].data = slots[i];
    Operands operands = {call.arguments, signature->argument_count, call.results,
                         signature->result_count};
    int status = call_export(context, site, function, &operands);
    return accept_results(&call, status ? fail_call_with(context, site, take_error(context)) : 0);
}

/* Whether a C function's result is new memory from malloc. */
static bool is_fresh(const Outcall *call, void *allocated) {
    const Signature *signature = &call->import->signature;
    for (size_t i = 0; i < signature->argument_count; i++) {
        const ValueType *type = &signature->arguments[i];
        int64_t rank;
        if (is_array_type(type) &&
            descriptor_in(type, call->slots[signature->result_count + i], &rank)->data == allocated)
            return false;
    }
    return allocated && allocated != CONSTANT_OWNER && !buffer_of(call->context, allocated);
}

static int own_c_array(const Outcall *call, size_t index, void *allocated) {
    kiln_value *array = &call->results[index];
    for (size_t i = 0; i < index; i++) {
        Allocation *earlier = call->results[i].owner;
        if (earlier && earlier->data == allocated) {
            array->owner = allocation_retain(earlier);
            return 0;
        }
    }
    if (!is_fresh(call, allocated))
        return 0;
    int64_t size = call->import->signature.results[index].element_size;
    size_t bytes = (size_t)max_i64(dense_bytes(array->rank, array->sizes, size), 0);
    Allocation *buffer = allocation_around(call->context->runtime->heap, allocated, bytes);
    if (!buffer) {
        free(allocated);
        return fail_call_with(call->context, call->site, out_of_memory());
    }
    buffer->release = free;
    buffer->user = allocated;
    array->owner = buffer;
    return 0;
}

static int read_c_result(const Outcall *call, size_t index, void *returned) {
    const ValueType *type = &call->import->signature.results[index];
    int64_t rank = 0;
    Descriptor *array = is_array_type(type) ? descriptor_in(type, returned, &rank) : NULL;
    if (is_unranked_type(type) && (!array || (uint64_t)rank > MAX_RANK))
        return 0; /* the empty value is refused */
    read_slot(type, returned, &call->results[index]);
    if (!array && !type->info.element)
        memcpy(call->slots[index], returned, (size_t)type->element_size);
    int status = array ? own_c_array(call, index, array->owner) : 0;
    if (is_unranked_type(type))
        free(array);
    return status;
}

static int call_c(kiln_context *context, const Site *site, const Callee *callee, void **slots) {
    Outcall call = {context, site, (const Import *)callee, slots, NULL, NULL};
    size_t count = call.import->signature.result_count;
    void **returned = (void **)scratch_take(context, site, count * sizeof *returned);
    if (!returned)
        return STATUS_TRAPPED;
    if (count)
        RT_TRY(gather(&call));
    /* Code that was exported before the function was known leaves this to the engine. */
    CCall record;
    rt_begin_c_call(context, &record, call.import->version);
    int status = call_c_function(context, site, call.import->interface,
                                 call.import->provider.function, slots + count, returned);
    RT_TRY(rt_end_c_call(context, &record) | status);
    for (size_t i = 0; i < count; i++)
        status |= read_c_result(&call, i, returned[i]);
    return accept_results(&call, status);
}

static int call_builtin(kiln_context *context, const Site *site, const Callee *callee,
                        void **slots) {
    const Import *import = (const Import *)callee;
    const Builtin *builtin = import->provider.builtin;
    return builtin->run(&(BuiltinCall){context, site, builtin, &import->signature, slots,
                                       slots + import->signature.result_count});
}

Callee callee_for(ProviderKind kind) {
    static const Callee callees[] = {[PROVIDER_CALLBACK] = {call_callback},
                                     [PROVIDER_C_FUNCTION] = {call_c},
                                     [PROVIDER_BUILTIN] = {call_builtin},
                                     [PROVIDER_MODULE] = {call_module}};
    return callees[kind];
}
