/* How every routine begins and ends. */
#include "jit/abi.h"
#include "jit/backend.h"
#include "jit/lower/frame.h"

static void add_text_attribute(Lowering *l, LLVMValueRef function, const char *name,
                               const char *value) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(l->llvm, name, (unsigned)strlen(name), value,
                                                      (unsigned)strlen(value)));
}

static void set_attributes(Lowering *l, LLVMValueRef function, const Routine *routine) {
    const Cpu *cpu = &l->options->cpu;
    add_text_attribute(l, function, "tune-cpu", cpu->tuning);
    add_text_attribute(l, function, "prefer-vector-width",
                       arena_printf(l->arena, "%" PRId64, 8 * cpu->target.light_vector_bytes));
    if (l->options->debug_info)
        add_text_attribute(l, function, "frame-pointer", "all");
    if (l->options->opt_level == 0)
        return;
    if (routine->is_wide || routine->is_glue) {
        add_attribute(l, function, "noinline");
        add_attribute(l, function, "optnone");
    } else {
        l->frame->is_optimized = true;
        const char *clean_up = routine->has_invariants ? SHORT_LIST : FLAT_LIST;
        add_text_attribute(l, function, PASS_LIST,
                           routine->has_written_loops ? LOOP_LIST : clean_up);
    }
}

static void open_frame(Lowering *l, Frame *frame, Routine *routine, LLVMValueRef function) {
    *frame = (Frame){.routine = routine,
                     .function = function,
                     .context = LLVMGetParam(function, 0),
                     .values.arena = l->arena};
    l->frame = frame;
    set_attributes(l, function, routine);
    LLVMPositionBuilderAtEnd(l->builder, new_block(l));
    describe_routine(l);
    if (routine->kind != ROUTINE_ENTRY)
        return;
    LLVMValueRef status = call_runtime(l, "rt_enter", l->i32, NO_ARGS);
    LLVMBasicBlockRef entered = new_block(l), refused = new_block(l);
    LLVMBuildCondBr(l->builder, LLVMBuildIsNull(l->builder, status, ""), entered, refused);
    enter_block(l, refused);
    LLVMBuildRet(l->builder, status);
    enter_block(l, entered);
}

/* A routine whose frame may be large is reached through a small one that makes sure of the room.
 * Returns the function that it calls. */
static LLVMValueRef add_stack_guard(Lowering *l, Routine *routine, LLVMValueRef guard,
                                    LLVMAttributeRef on_stack) {
    LLVMValueRef body = declare_function(l, arena_printf(l->arena, "body.%s", routine->symbol),
                                         LLVMGlobalGetValueType(guard));
    LLVMSetLinkage(body, LLVMInternalLinkage);
    Frame frame;
    open_frame(l, &frame, routine, guard);
    check_stack(l, routine->spill_bytes);
    Args args = {NEW_ARRAY(l->arena, LLVMValueRef, LLVMCountParams(guard)), LLVMCountParams(guard)};
    LLVMGetParams(guard, args.items);
    LLVMValueRef call = call_pointer(l, body, l->i32, args);
    if (on_stack) {
        LLVMAddAttributeAtIndex(body, (unsigned)args.count, on_stack);
        LLVMAddCallSiteAttribute(call, (unsigned)args.count, on_stack);
    }
    close_routine(l, call);
    return body;
}

/* Until a routine is defined, its symbol is declared with any type. */
static LLVMValueRef define_symbol(Lowering *l, const char *symbol, LLVMTypeRef type) {
    LLVMValueRef earlier = LLVMGetNamedFunction(l->module, symbol);
    if (!earlier)
        return declare_function(l, symbol, type);
    LLVMSetValueName2(earlier, "", 0);
    LLVMValueRef function = declare_function(l, symbol, type);
    LLVMReplaceAllUsesWith(earlier, function);
    LLVMDeleteFunction(earlier);
    return function;
}

LLVMValueRef routine_address(Lowering *l, const Routine *routine) {
    return declare_function(l, routine->symbol, LLVMFunctionType(l->i32, NULL, 0, false));
}

/* An entry's last parameter may be an array, which lies on the stack and is reached by a pointer.
 */
void open_routine(Lowering *l, Frame *frame, Routine *routine, Overloads parameters) {
    LLVMTypeRef *last = &parameters.items[parameters.count - 1];
    LLVMAttributeRef on_stack = NULL;
    if (routine->kind == ROUTINE_ENTRY && LLVMGetTypeKind(*last) == LLVMArrayTypeKind) {
        on_stack = LLVMCreateTypeAttribute(
            l->llvm, LLVMGetEnumAttributeKindForName("byval", strlen("byval")), *last);
        *last = l->ptr;
    }
    LLVMTypeRef type =
        LLVMFunctionType(l->i32, parameters.items, (unsigned)parameters.count, false);
    LLVMValueRef function = define_symbol(l, routine->symbol, type);
    if (on_stack)
        LLVMAddAttributeAtIndex(function, (unsigned)parameters.count, on_stack);
    if (routine->kind != ROUTINE_ENTRY && l->unit->plan->unit_count == 1)
        LLVMSetLinkage(function, LLVMInternalLinkage);
    if (routine->spill_bytes > UNCHECKED_SPILL_BYTES)
        function = add_stack_guard(l, routine, function, on_stack);
    open_frame(l, frame, routine, function);
}

static void emit_return(Lowering *l, LLVMValueRef status) {
    if (l->frame->routine->kind == ROUTINE_ENTRY)
        status = call_runtime(l, "rt_leave", l->i32, ARGS(status));
    LLVMBuildRet(l->builder, status);
}

void close_routine(Lowering *l, LLVMValueRef status) {
    Frame *frame = l->frame;
    emit_return(l, status);
    if (frame->failed) {
        enter_block(l, frame->failed);
        emit_return(l, const_i32(l, STATUS_TRAPPED));
    }
    l->frame = NULL;
}
