#include "engine/call/call.h"

#include "engine/call/plain_call.h"
#include "engine/link/pointers.h"
#include "engine/load/globals.h"
#include "jit/runtime/buffers.h"

/* What the entry point is given for one result or argument. */
typedef struct EntrySlot {
    void *address;
    Extent extent;    /* of the host's array, if the code is to use that itself */
    Allocation *copy; /* of a tensor argument */
    bool copies_back, is_supplied;
    UnrankedDescriptor unranked;
    AnyDescriptor array; /* or a scalar result */
} EntrySlot;

typedef struct CallFrame {
    kiln_context *context;
    const Site *site;
    const Export *function;
    const Signature *signature;
    const Operands *operands;
    EntrySlot *results, *arguments;
    void **words;
    Loans loans;
} CallFrame;

static bool is_supplied(const kiln_value *slot) {
    return slot->kind == KILN_ARRAY && slot->flags & KILN_SUPPLIED;
}

static void point_at_array(EntrySlot *slot, const ValueType *type, int64_t rank) {
    slot->unranked = (UnrankedDescriptor){rank, &slot->array.ranked};
    slot->address = is_unranked_type(type) ? (void *)&slot->unranked : &slot->array;
}

/* Whether a tensor might change under the code, or change what another argument holds. */
static bool is_disturbed(const CallFrame *frame, size_t index) {
    const ValueType *types = frame->signature->arguments;
    Extent extent = frame->arguments[index].extent;
    for (size_t i = 0; i < frame->signature->argument_count; i++) {
        bool would_clash = is_written_type(&types[i]) ||
                           (is_written_type(&types[index]) && !is_tensor_type(&types[i]));
        if (i != index && would_clash && extents_overlap(extent, frame->arguments[i].extent))
            return true;
    }
    const Version *version = frame->function->version;
    for (size_t i = 0; i < version->mutable_globals.count; i++)
        if (extents_overlap(extent, extent_of_global(version->mutable_globals.items[i])))
            return true;
    return false;
}

static int pass_array(CallFrame *frame, size_t index) {
    const ValueType *type = &frame->signature->arguments[index];
    const kiln_value *value = &frame->operands->arguments[index];
    EntrySlot *slot = &frame->arguments[index];
    point_at_array(slot, type, value->rank);
    if (!is_tensor_type(type)) {
        describe_array(type, value, &slot->array.ranked);
        if (frame->site && value->owner)
            slot->array.ranked.owner = ((const Allocation *)value->owner)->data;
        else if (value->flags & KILN_READ_ONLY)
            slot->array.ranked.owner = CONSTANT_OWNER;
        return 0;
    }
    ArrayView view = view_of_value(value, type->element_size);
    bool must_be_dense = is_written_type(type) || is_unranked_type(type);
    bool fits = is_aligned_for(type, value) && takes_strides(type, value) &&
                (!must_be_dense || is_dense_array(&view));
    bool is_safe = !frame->function->may_write || !is_disturbed(frame, index);
    if (fits && is_safe && !(is_written_type(type) && value->flags & KILN_READ_ONLY)) {
        describe_array(type, value, &slot->array.ranked);
        if (is_written_type(type))
            frame->loans.items[frame->loans.count++] = slot->extent;
        return 0;
    }
    kiln_value copy;
    RT_TRY(clone_array(frame->context, frame->site, &view, &copy));
    describe_array(type, &copy, &slot->array.ranked);
    slot->copy = copy.owner;
    slot->copies_back = is_written_type(type) && is_safe && !(value->flags & KILN_READ_ONLY);
    slot->extent = slot->copies_back ? slot->extent : (Extent){0};
    return 0;
}

static int pass_arguments(CallFrame *frame) {
    void **words = frame->words + 1 + frame->signature->result_count;
    for (size_t i = 0; i < frame->signature->argument_count; i++) {
        const ValueType *type = &frame->signature->arguments[i];
        const kiln_value *value = &frame->operands->arguments[i];
        EntrySlot *slot = &frame->arguments[i];
        if (is_array_type(type))
            RT_TRY(pass_array(frame, i));
        else
            slot->address = type->info.element ? (void *)&value->scalar : value->data;
        words[i] = type->passing == PASS_POINTER ? (void *)&slot->address : slot->address;
    }
    return 0;
}

static bool can_compute_into(const CallFrame *frame, size_t index, const ArrayView *view) {
    const ValueType *type = &frame->signature->results[index];
    if (is_unranked_type(type) || !view->data || !is_dense_array(view) ||
        !is_aligned_for(type, &frame->operands->results[index]))
        return false;
    const EntrySlot *slot = &frame->results[index];
    for (const EntrySlot *other = frame->results;
         other < frame->arguments + frame->signature->argument_count; other++)
        if (other != slot && extents_overlap(slot->extent, other->extent))
            return false;
    const Version *version = frame->function->version;
    for (size_t i = 0; i < version->mutable_globals.count; i++)
        if (extents_overlap(slot->extent, extent_of_global(version->mutable_globals.items[i])))
            return false;
    return true;
}

static void pass_results(CallFrame *frame) {
    for (size_t i = 0; i < frame->signature->result_count; i++) {
        const ValueType *type = &frame->signature->results[i];
        const kiln_value *value = &frame->operands->results[i];
        EntrySlot *slot = &frame->results[i];
        frame->words[1 + i] = (void *)&slot->address;
        if (!is_array_type(type)) {
            slot->array.words[0] = slot->array.words[1] = 0;
            slot->address = type->info.element ? &slot->array : value->data;
            continue;
        }
        point_at_array(slot, type, 0);
        ArrayView view = view_of_value(value, type->element_size);
        slot->is_supplied = is_supplied(value) && can_compute_into(frame, i, &view);
        Descriptor *array = &slot->array.ranked;
        *array = (Descriptor){.data = slot->is_supplied ? value->data : NULL};
        for (int d = 0; slot->is_supplied && d < value->rank; d++)
            array->shape[d] = value->sizes[d];
        if (slot->is_supplied)
            set_dense_strides(value->rank, value->sizes, array->shape + value->rank);
    }
}

static void start_slots(EntrySlot *slots, const ValueType *types, const kiln_value *values,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        ArrayView view = view_of_value(&values[i], types[i].element_size);
        slots[i].extent = values[i].kind == KILN_ARRAY ? extent_of(&view) : (Extent){0};
        slots[i].copy = NULL;
        slots[i].copies_back = slots[i].is_supplied = false;
    }
}

static void finish_arguments(const CallFrame *frame, bool has_run) {
    for (size_t i = 0; i < frame->signature->argument_count; i++) {
        const EntrySlot *slot = &frame->arguments[i];
        if (slot->copies_back && has_run) {
            int64_t size = frame->signature->arguments[i].element_size;
            ArrayView to = view_of_value(&frame->operands->arguments[i], size);
            ArrayView from = view_of_descriptor(&slot->array.ranked, to.rank, size);
            copy_array(frame->context, &from, &to);
        }
        if (slot->copy)
            allocation_release(slot->copy);
    }
}

/* A result that no buffer of the call holds is a view of an argument or a global; or else it lies
 * in the code or on the stack, and is copied. */
static int secure(const CallFrame *frame, const ValueType *type, kiln_value *result) {
    ArrayView view = view_of_value(result, type->element_size);
    Extent extent = extent_of(&view);
    if (result->owner && ((const Allocation *)result->owner)->is_constant)
        result->flags |= KILN_READ_ONLY;
    if (result->owner || !extent.end)
        return 0;
    for (size_t i = 0; i < frame->signature->argument_count; i++) {
        const kiln_value *argument = &frame->operands->arguments[i];
        if (!frame->arguments[i].copy && extent_holds(frame->arguments[i].extent, extent)) {
            result->owner = allocation_retain(argument->owner);
            result->flags = argument->flags & KILN_READ_ONLY;
            return 0;
        }
    }
    const Global *global = global_holding(frame->function->version, extent);
    if (!global)
        return clone_array(frame->context, frame->site, &view, result);
    hold_global(global, result);
    return 0;
}

static void read_result(const CallFrame *frame, size_t index, kiln_value *out) {
    const ValueType *type = &frame->signature->results[index];
    const EntrySlot *slot = &frame->results[index];
    int64_t rank;
    const Descriptor *array = descriptor_in(type, slot->address, &rank);
    read_descriptor(type, array, rank, out);
    out->owner = array->owner;
}

/* A view is copied out first, since filling one output may overwrite what another is to get. */
static int detach_from_arguments(const CallFrame *frame, size_t index) {
    const ValueType *type = &frame->signature->results[index];
    const kiln_value *output = &frame->operands->results[index];
    Descriptor *array = &frame->results[index].array.ranked;
    kiln_value result, copy;
    read_result(frame, index, &result);
    ArrayView from = view_of_value(&result, type->element_size);
    ArrayView to = view_of_value(output, type->element_size);
    RT_TRY(check_supplied_sizes(frame->context, frame->site, &from, &to));
    if (result.owner || (from.data == to.data && is_dense_array(&from) && is_dense_array(&to)))
        return 0;
    RT_TRY(clone_array(frame->context, frame->site, &from, &copy));
    *array = (Descriptor){copy.owner, copy.data, 0};
    set_dense_strides(copy.rank, copy.sizes, array->shape + copy.rank);
    return 0;
}

static int take_result(const CallFrame *frame, size_t index, int status) {
    const ValueType *type = &frame->signature->results[index];
    kiln_value *out = &frame->operands->results[index];
    if (!is_array_type(type)) {
        if (type->info.element)
            set_scalar(out, type->info.element, &frame->results[index].array);
        return status;
    }
    if (!is_supplied(out)) {
        read_result(frame, index, out);
        return status ? status : secure(frame, type, out);
    }
    kiln_value result;
    read_result(frame, index, &result);
    ArrayView from = view_of_value(&result, type->element_size);
    ArrayView to = view_of_value(out, type->element_size);
    if (!status)
        copy_array(frame->context, &from, &to);
    release_value(&result);
    return status;
}

static int take_results(const CallFrame *frame) {
    size_t count = frame->signature->result_count;
    kiln_value *results = frame->operands->results;
    int status = 0;
    for (size_t i = 0; i < count && !status; i++)
        if (is_supplied(&results[i]) && !frame->results[i].is_supplied)
            status = detach_from_arguments(frame, i);
    for (size_t i = 0; i < count; i++)
        if (!frame->results[i].is_supplied)
            status = take_result(frame, i, status);
    for (size_t i = 0; status && i < count; i++)
        if (!is_supplied(&results[i]))
            release_value(&results[i]);
    return status;
}

static int run(CallFrame *frame) {
    kiln_context *context = frame->context;
    RT_TRY(pass_arguments(frame));
    pass_results(frame);
    frame->words[0] = (void *)&frame->context;
    Loans outer = context->loans;
    context->loans = frame->loans;
    const Export *function = frame->function;
    int status = call_entry_point(function->interface, function->info.entry, frame->words);
    context->loans = outer;
    return status;
}

int call_export(kiln_context *context, const Site *site, const Export *function,
                const Operands *operands) {
    const Signature *signature = &function->signature;
    size_t count = signature->result_count + signature->argument_count;
    void *mark = rt_scratch_mark(context);
    /* There is a slot, a loan and a word for each, and a word for the context. */
    size_t bytes = count * (sizeof(EntrySlot) + sizeof(Extent) + sizeof(void *)) + sizeof(void *);
    EntrySlot few[FEW_OPERANDS],
        *slots = bytes <= sizeof few ? few : scratch_take(context, site, bytes);
    if (!slots)
        return STATUS_TRAPPED;
    Extent *loans = (Extent *)(slots + count);
    CallFrame frame = {.context = context,
                       .site = site,
                       .function = function,
                       .signature = signature,
                       .operands = operands,
                       .results = slots,
                       .arguments = slots + signature->result_count,
                       .words = (void **)(loans + count),
                       .loans = {loans, 0}};
    start_slots(frame.results, signature->results, operands->results, signature->result_count);
    start_slots(frame.arguments, signature->arguments, operands->arguments,
                signature->argument_count);
    int status = run(&frame);
    finish_arguments(&frame, status == 0);
    status = status ? status : take_results(&frame);
    rt_scratch_restore(context, mark);
    return status;
}

const Export *visible_export(const kiln_context *context, const kiln_module *module,
                             const Named *name) {
    const Version *version = timeline_at(&module->versions, context->call->epoch);
    return version ? table_find(&version->exports_by_name, name) : NULL;
}

static int find_check_and_call(kiln_context *context, const kiln_function *handle,
                               const Operands *operands) {
    const Export *function = visible_export(context, handle->module, &handle->key);
    if (!function)
        return fail_call(context, KILN_NOT_FOUND, NULL, "'%s' no longer has the function '@%s'",
                         handle->module->key.name.data, handle->key.name.data);
    int status;
    if (call_plainly(context, function, operands, &status))
        return status;
    for (size_t i = 0; i < operands->result_count; i++)
        if (operands->results[i].flags == KILN_OFFERED) /* only a plain call takes an offer */
            operands->results[i] = (kiln_value){0};
    RT_TRY(check_call(context, function, operands));
    return call_export(context, NULL, function, operands);
}

/* A function that C called through a pointer has nobody to give its error to. So that fails the
 * next call to begin or end, which for a thread that a call starts and joins is that call. */
kiln_error *call_function(kiln_context *context, const kiln_function *handle,
                          const Operands *operands) {
    CHECK(take_pointer_error(engine_of(context)));
    if (rt_enter(context) != 0 ||
        rt_leave(context, find_check_and_call(context, handle, operands)) != 0)
        return take_error(context);
    kiln_error *error = take_pointer_error(engine_of(context));
    for (size_t i = 0; error && i < operands->result_count; i++)
        if (!(operands->results[i].flags & (KILN_SUPPLIED | KILN_OFFERED)))
            release_value(&operands->results[i]);
    return error;
}
