/* Functions, and calls of them and of imports. */
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "jit/abi.h"
#include "jit/lower/raw.h"

/* LLVM's time is quadratic in the parameters of a function and of a call. */
enum { MAX_PARAMETERS = 64 };

static void store_slots(Lowering *l, Types types, const LLVMValueRef *slots,
                        const LLVMValueRef *parts) {
    for (size_t i = 0; i < types.count; i++) {
        store_slot(l, types.items[i], slots[i], parts);
        parts += part_count(types.items[i]);
    }
}

static void push_temporary_slots(Lowering *l, PartList *slots, Types types) {
    for (size_t i = 0; i < types.count; i++)
        PUSH(l->arena, slots, temporary_slot(l, types.items[i]));
}

static LLVMValueRef *load_slots(Lowering *l, Types types, const LLVMValueRef *slots) {
    PartList parts = {0};
    for (size_t i = 0; i < types.count; i++)
        load_slot(l, types.items[i], slots[i], &parts);
    return parts.items;
}

/* C extends an integer that is narrower than an int. */
static LLVMValueRef *call_directly(Lowering *l, const Op *callee, const LLVMValueRef *arguments) {
    const Type *signature = signature_of(callee);
    PartList args = {0}, results = {0};
    for (size_t i = 0; i < signature->inputs.count; i++) {
        const Type *type = signature->inputs.items[i];
        bool is_signed = !is_bool(type) && type->signedness != UNSIGNED;
        PUSH(l->arena, &args,
             is_integer(type) && type->width < 32
                 ? LLVMBuildIntCast2(l->builder, arguments[i], l->i32, is_signed, "")
                 : arguments[i]);
    }
    const Type *result = signature->results.count ? signature->results.items[0] : NULL;
    LLVMTypeRef type =
        type_of_call(l, result ? stored_type(l, result) : l->void_type, ARGS_OF(args));
    const char *symbol = object_symbol(l->arena, DIRECT_PREFIX, symbol_name(callee));
    LLVMValueRef call = call_c(l, type, declare_function(l, symbol, type), ARGS_OF(args),
                               l->unit->plan->has_c_symbols);
    if (result)
        PUSH(l->arena, &results, from_stored(l, result, call));
    return results.items;
}

/* From the parts of the arguments to those of the results. */
static LLVMValueRef *call_import(Lowering *l, const Op *callee, const LLVMValueRef *arguments) {
    if (op_attr(callee, DIRECT_CALL))
        return call_directly(l, callee, arguments);
    const Type *signature = signature_of(callee);
    PartList slots = {0};
    push_temporary_slots(l, &slots, signature->results);
    push_temporary_slots(l, &slots, signature->inputs);
    if (signature->inputs.count)
        store_slots(l, signature->inputs, slots.items + signature->results.count, arguments);
    LLVMValueRef table = temporary_bytes(l, slots.count * sizeof(void *), sizeof(void *));
    for (size_t i = 0; i < slots.count; i++)
        store_word(l, slots.items[i], table, i * sizeof(void *));
    LLVMValueRef site = site_here(l, TRAP_ASSERTION, symbol_name(callee));
    LLVMValueRef import = outside_address(l, IMPORT_PREFIX, callee);
    propagate_trap(l, call_runtime(l, "rt_call_import", l->i32, ARGS(site, import, table)));
    return load_slots(l, signature->results, slots.items);
}

Status lower_function_body(Lowering *l, const LLVMValueRef *arguments) {
    const Op *function = l->frame->routine->op;
    Types types = signature_of(function)->results;
    LLVMValueRef *results;
    if (is_declaration(function)) {
        results = call_import(l, function, arguments);
    } else {
        define_parts(l, arguments_of(body_of(function, 0)), arguments);
        describe_values(l, arguments_of(body_of(function, 0)));
        TRY(lower_region(l, &function->regions[0], types, &results));
    }
    store_slots(l, types, l->frame->results, results);
    return STATUS_OK;
}

/* LLVM would pass a long vector lane by lane, and its quick selector aborts on some of i1. */
static bool goes_by_address(const Type *type) {
    enum { MOST_LANES = 64 };
    return is_vector(type) && (element_count(type) > MOST_LANES || is_bool(type->element));
}

Args arguments_for(Lowering *l, Types types, const LLVMValueRef *parts) {
    PartList sent = {0};
    for (size_t i = 0; i < types.count; i++)
        for (size_t left = part_count(types.items[i]); left > 0; left--, parts++) {
            LLVMValueRef slot =
                goes_by_address(types.items[i]) ? temporary_slot(l, types.items[i]) : NULL;
            if (slot)
                store_slot(l, types.items[i], slot, parts);
            PUSH(l->arena, &sent, slot ? slot : *parts);
        }
    return ARGS_OF(sent);
}

static LLVMValueRef *receive_arguments(Lowering *l, Types types, LLVMValueRef *parameters) {
    for (size_t i = 0, at = 0; i < types.count; at += part_count(types.items[i++]))
        if (goes_by_address(types.items[i]))
            parameters[at] = load_value(l, types.items[i], parameters[at]);
    return parameters;
}

/* Opens the routine, and gives what it is passed after the context. */
static LLVMValueRef *open_function(Lowering *l, Frame *frame, Routine *routine, PartTypes passed) {
    if (passed.count > MAX_PARAMETERS) {
        open_routine(l, frame, routine, OVERLOADS(l->ptr, l->ptr));
        return load_fields(l, record_type(l, passed), LLVMGetParam(frame->function, 1), 0,
                           passed.count);
    }
    LLVMTypeRef types[1 + MAX_PARAMETERS] = {l->ptr};
    for (size_t i = 0; i < passed.count; i++)
        types[1 + i] = passed.items[i];
    open_routine(l, frame, routine, (Overloads){types, 1 + passed.count});
    LLVMValueRef *parameters = NEW_ARRAY(l->arena, LLVMValueRef, 1 + passed.count);
    LLVMGetParams(frame->function, parameters);
    return parameters + 1;
}

Status lower_function(Lowering *l, Routine *routine) {
    const Type *signature = signature_of(routine->op);
    PartTypes types = {0};
    for (size_t i = 0; i < signature->results.count; i++)
        PUSH(l->arena, &types, l->ptr);
    for (size_t i = 0; i < signature->inputs.count; i++)
        if (goes_by_address(signature->inputs.items[i]))
            PUSH(l->arena, &types, l->ptr);
        else
            push_part_types(l, &types, TYPES(signature->inputs.items[i]));
    Frame frame;
    LLVMValueRef *passed = open_function(l, &frame, routine, types);
    frame.results = passed;

    /* A function that calls nothing cannot be what makes a call deep or endless. */
    if (routine->has_calls || routine->kernels.count) {
        check_stack(l, 0);
        poll_for_cancellation(l);
    }
    Scope scope;
    open_scope(l, &scope, false);
    LLVMValueRef *given = passed + signature->results.count;
    TRY(lower_function_body(l, receive_arguments(l, signature->inputs, given)));
    close_scope(l, &scope);
    close_routine(l, const_i32(l, 0));
    return STATUS_OK;
}

static LLVMValueRef record_holding(Lowering *l, PartList fields) {
    PartTypes types = {0};
    for (size_t i = 0; i < fields.count; i++)
        PUSH(l->arena, &types, LLVMTypeOf(fields.items[i]));
    LLVMTypeRef record = record_type(l, types);
    LLVMValueRef address = stack_temporary(l, record);
    store_fields(l, record, address, 0, fields);
    return address;
}

void emit_call(Lowering *l, LLVMValueRef function, Args slots, Args arguments) {
    PartList passed = {0}, args = {0};
    bool is_packed = slots.count + arguments.count > MAX_PARAMETERS;
    PUSH(l->arena, &args, l->frame->context);
    for (size_t i = 0; i < slots.count + arguments.count; i++)
        PUSH(l->arena, is_packed ? &passed : &args,
             i < slots.count ? slots.items[i] : arguments.items[i - slots.count]);
    if (is_packed)
        PUSH(l->arena, &args, record_holding(l, passed));
    propagate_trap(l, call_pointer(l, function, l->i32, ARGS_OF(args)));
}

/* The frame's own slot, if its function returns that result of the call as it is; or NULL. */
static LLVMValueRef lent_slot(const Frame *frame, const Op *call, size_t index) {
    Ints positions = op_ints(call, RETURNED_AT);
    size_t position = index < positions.count ? (size_t)positions.items[index] : SIZE_MAX;
    Types own = frame->results ? signature_of(frame->routine->op)->results : NO_TYPES;
    bool fits = position < own.count && own.items[position] == type_of(call->results.items[index]);
    return fits ? frame->results[position] : NULL;
}

static void call_with_results(Lowering *l, const Op *op, LLVMValueRef function, Values arguments) {
    Types types = types_of(op->results);
    PartList slots = {0};
    for (size_t i = 0; i < types.count; i++) {
        LLVMValueRef lent = lent_slot(l->frame, op, i);
        PUSH(l->arena, &slots, lent ? lent : temporary_slot(l, types.items[i]));
        if (!lent && is_memref(types.items[i]) && !types.items[i]->is_unranked) /* supply nothing */
            store_word(l, LLVMConstNull(l->ptr), slots.items[i], offsetof(Descriptor, data));
    }
    emit_call(l, function, ARGS_OF(slots),
              arguments_for(l, types_of(arguments), parts_of(l, arguments)));
    define_parts(l, op->results, load_slots(l, types, slots.items));
}

Status lower_call(Lowering *l, const Op *op) {
    ModulePlan *plan = l->unit->plan;
    if (op->code == FUNC_CALL_INDIRECT) {
        LLVMValueRef function = lowered_operand(l, op, 0);
        trap_unless(l, LLVMBuildIsNotNull(l->builder, function, ""), TRAP_UNREACHABLE,
                    "calls a function value that is poison", NO_ARGS);
        call_with_results(l, op, function, values_from(op->operands, 1));
        return STATUS_OK;
    }
    const Op *callee = callee_of(&plan->symbols, op);
    if (is_declaration(callee))
        define_parts(l, op->results, call_import(l, callee, parts_of(l, op->operands)));
    else
        call_with_results(l, op, routine_address(l, map_get(&plan->functions, callee)),
                          op->operands);
    return STATUS_OK;
}

Status lower_function_constant(Lowering *l, const Op *op) {
    ModulePlan *plan = l->unit->plan;
    const Op *function = resolve_symbol(&plan->symbols, op, op_attr(op, "value"));
    return define_result(l, op, routine_address(l, map_get(&plan->functions, function)));
}
