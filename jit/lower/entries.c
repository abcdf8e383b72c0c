/* Entry points, as abi.h describes them. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

enum { MOST_DECLARED_POINTERS = 32 };

static bool is_passed_by_value(const Type *type) {
    return type->kind == TYPE_FUNCTION || is_pointer(type) ||
           (is_int_or_index(type) && type->width <= 64) || (is_float(type) && type->width >= 32);
}

/* LLVM takes quadratic time over thousands of parameters. Once the registers are used up, pointers
 * lie next to each other on the stack, so the last of them are declared as one array there. */
static size_t count_declared(const Lowering *l, PartTypes types) {
    size_t declared = 0;
    for (size_t i = 0, pointers = 0; i < types.count; i++)
        if (types.items[i] != l->ptr || pointers++ < MOST_DECLARED_POINTERS)
            declared = i + 1;
    return declared;
}

static LLVMValueRef parameter(Lowering *l, size_t declared, size_t i) {
    LLVMValueRef given = LLVMGetParam(l->frame->function, (unsigned)(i < declared ? i : declared));
    return i < declared ? given : load_word(l, l->ptr, given, (i - declared) * sizeof(void *));
}

/* Gives the number of parameters that are declared one by one. */
static size_t open_entry(Lowering *l, Frame *frame, Routine *routine) {
    const Type *signature = signature_of(routine->op);
    PartTypes types = {0};
    for (size_t i = 0; i < 1 + signature->results.count; i++)
        PUSH(l->arena, &types, l->ptr);
    for (size_t i = 0; i < signature->inputs.count; i++) {
        const Type *type = signature->inputs.items[i];
        PUSH(l->arena, &types, is_passed_by_value(type) ? stored_type(l, type) : l->ptr);
    }
    size_t declared = count_declared(l, types);
    if (declared < types.count) {
        types.items[declared] = LLVMArrayType2(l->ptr, types.count - declared);
        types.count = declared + 1;
    }
    open_routine(l, frame, routine, (Overloads){types.items, types.count});
    return declared;
}

/* An array is described in the frame first, and then delivered. Until then its slot tells
 * kiln.alloc_result what the host supplied. */
static LLVMValueRef result_slot(Lowering *l, const Type *type, LLVMValueRef host_slot) {
    if (!is_memref(type))
        return host_slot;
    LLVMValueRef slot = init_slot(l, type, frame_alloca(l, slot_size(type), _Alignof(Descriptor)));
    if (type->is_unranked)
        return slot;
    size_t data = offsetof(Descriptor, data);
    store_word(l, load_word(l, l->ptr, host_slot, data), slot, data);
    for (size_t d = 0; d < rank_of(type); d++) {
        size_t size = offsetof(Descriptor, shape[d]);
        if (size_of_dim(type, d) == DYNAMIC)
            store_word(l, load_word(l, l->i64, host_slot, size), slot, size);
    }
    return slot;
}

static bool result_was_tensor(const Op *function, size_t position) {
    const Attr *all = op_attr(function, "res_attrs");
    return all && find_named(all->items.items[position]->entries, WAS_TENSOR);
}

static void deliver(Lowering *l, size_t position, LLVMValueRef host_slot) {
    const Op *function = l->frame->routine->op;
    const Type *type = signature_of(function)->results.items[position];
    LLVMValueRef slot = l->frame->results[position], rank = const_i64(l, (int64_t)rank_of(type));
    if (type->is_unranked) {
        rank = load_word(l, l->i64, slot, offsetof(UnrankedDescriptor, rank));
        store_word(l, rank, host_slot, offsetof(UnrankedDescriptor, rank));
    }
    LLVMValueRef args[] = {
        site_here(l, TRAP_SHAPE_MISMATCH,
                  text_of("the supplied result has size {} in dimension {}, where {} is needed")),
        descriptor_in(l, type, host_slot),
        descriptor_in(l, type, slot),
        rank,
        const_i64(l, (int64_t)element_size(type->element)),
        const_i32(l, result_was_tensor(function, position)),
    };
    propagate_trap(l, call_runtime(l, "rt_deliver", l->i32, (Args){args, COUNT_OF(args)}));
}

Status lower_entry(Lowering *l, Routine *routine) {
    const Type *signature = signature_of(routine->op);
    Types inputs = signature->inputs, results = signature->results;
    Frame frame;
    size_t declared = open_entry(l, &frame, routine);

    PartList arguments = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        LLVMValueRef given = parameter(l, declared, 1 + results.count + i);
        if (is_passed_by_value(inputs.items[i]))
            PUSH(l->arena, &arguments, from_stored(l, inputs.items[i], given));
        else
            load_slot(l, inputs.items[i], given, &arguments);
    }
    frame.results = NEW_ARRAY(l->arena, LLVMValueRef, results.count);
    for (unsigned i = 0; i < results.count; i++)
        frame.results[i] = result_slot(l, results.items[i], parameter(l, declared, 1 + i));

    const Routine *body = map_get(&l->unit->plan->functions, routine->op);
    if (body)
        emit_call(l, routine_address(l, body), (Args){frame.results, results.count},
                  arguments_for(l, inputs, arguments.items));
    else
        TRY(lower_function_body(l, arguments.items));

    l->op = routine->op;
    for (unsigned i = 0; i < results.count; i++)
        if (is_memref(results.items[i]))
            deliver(l, i, parameter(l, declared, 1 + i));
    close_routine(l, const_i32(l, 0));
    return STATUS_OK;
}
