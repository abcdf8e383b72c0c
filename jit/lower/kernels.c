/* The body of a kiln.parallel becomes a TaskRange. Its captures are a record of the parts of what
 * it uses from outside, after the table of its trap sites if several ops share it. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

#include <llvm-c/Target.h>

static const Launch *launch_of(Lowering *l, const Op *parallel) {
    return map_get(&l->unit->plan->launches, parallel);
}

static LLVMTypeRef record_type(Lowering *l, const Launch *launch) {
    PartTypes fields = {0};
    if (launch->kernel->is_shared)
        PUSH(l->arena, &fields, l->ptr);
    push_part_types(l, &fields, types_of(launch->captures));
    return LLVMStructTypeInContext(l->llvm, fields.items, (unsigned)fields.count, false);
}

static size_t field_offset(Lowering *l, LLVMTypeRef record, unsigned field) {
    return LLVMOffsetOfElement(LLVMGetModuleDataLayout(l->module), record, field);
}

Status lower_kernel(Lowering *l, Routine *routine) {
    const Launch *launch = launch_of(l, routine->op);
    const Block *body = body_of(routine->op, 0);
    Frame frame;
    open_routine(l, &frame, routine, OVERLOADS(l->ptr, l->ptr, l->i64, l->i64));

    LLVMTypeRef record = record_type(l, launch);
    unsigned count = LLVMCountStructElementTypes(record);
    LLVMValueRef *fields = NEW_ARRAY(l->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        fields[i] = load_word(l, LLVMStructGetTypeAtIndex(record, i),
                              LLVMGetParam(frame.function, 1), field_offset(l, record, i));
    if (routine->is_shared)
        frame.sites = *fields++;
    define_parts(l, launch->captures, fields);
    define(l, argument(body, 0), LLVMGetParam(frame.function, 2));
    define(l, argument(body, 1), LLVMGetParam(frame.function, 3));

    TRY(lower_block(l, body));
    close_routine(l, const_i32(l, 0));
    return STATUS_OK;
}

/* The kernel's sites, each at the op that corresponds to it within `parallel`. */
static LLVMValueRef site_table(Lowering *l, const Routine *kernel, const Op *parallel) {
    if (kernel->sites.count == 0)
        return LLVMConstNull(l->ptr);
    Map twins = {.arena = l->arena};
    for (const Op *op = kernel->op, *twin = parallel; op;
         op = walk_next(kernel->op, op), twin = walk_next(parallel, twin))
        map_put(&twins, op, twin);
    LLVMValueRef *sites = NEW_ARRAY(l->arena, LLVMValueRef, kernel->sites.count);
    for (size_t i = 0; i < kernel->sites.count; i++) {
        TrapSite site = kernel->sites.items[i];
        site.op = map_get(&twins, site.op);
        sites[i] = site_constant(l, site);
    }
    return const_global(l, LLVMConstArray2(LLVMTypeOf(sites[0]), sites, kernel->sites.count),
                        _Alignof(Site));
}

Status lower_launch(Lowering *l, const Op *op) {
    const Launch *launch = launch_of(l, op);
    PartList fields = {0};
    if (launch->kernel->is_shared)
        PUSH(l->arena, &fields, site_table(l, launch->kernel, op));
    push_parts(l, &fields, launch->captures);
    LLVMTypeRef record = record_type(l, launch);
    LLVMValueRef captures = stack_temporary(l, record);
    for (unsigned i = 0; i < fields.count; i++)
        store_word(l, fields.items[i], captures, field_offset(l, record, i));
    LLVMValueRef kernel = routine_address(l, launch->kernel);
    propagate_trap(l, call_runtime(l, "rt_parallel", l->i32,
                                   ARGS(kernel, captures, lowered_operand(l, op, 0),
                                        lowered_operand(l, op, 1))));
    return STATUS_OK;
}
