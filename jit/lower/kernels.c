/* The body of a kiln.parallel becomes a TaskRange, and a loop or a piece a function of its record
 * alone. The record holds the table of trap sites if several ops share the kernel, the parts of
 * what it uses from outside, and room for those of its results. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

const Launch *launch_of(Lowering *l, const Op *op) { return map_get(&l->unit->plan->launches, op); }

typedef struct Fields {
    LLVMTypeRef record;
    size_t inputs, count;
} Fields;

static Fields fields_of(Lowering *l, const Launch *launch) {
    PartTypes types = {0};
    if (launch->kernel->is_shared)
        PUSH(l->arena, &types, l->ptr);
    push_part_types(l, &types, types_of(launch->captures));
    size_t inputs = types.count;
    push_part_types(l, &types, types_of(launch->kernel->op->results));
    return (Fields){record_type(l, types), inputs, types.count};
}

Status lower_kernel(Lowering *l, Routine *routine) {
    const Op *op = routine->op;
    const Launch *launch = launch_of(l, op);
    Frame frame;
    open_routine(l, &frame, routine,
                 op->code == RT_PARALLEL ? OVERLOADS(l->ptr, l->ptr, l->i64, l->i64)
                                         : OVERLOADS(l->ptr, l->ptr));
    Fields layout = fields_of(l, launch);
    LLVMValueRef address = LLVMGetParam(frame.function, 1);
    LLVMValueRef *fields = load_fields(l, layout.record, address, 0, layout.inputs);
    if (routine->is_shared)
        frame.sites = *fields++;
    define_parts(l, launch->captures, fields);

    if (op->code == RT_PARALLEL) {
        define_parts(l, arguments_of(body_of(op, 0)),
                     ARGS(LLVMGetParam(frame.function, 2), LLVMGetParam(frame.function, 3)).items);
        TRY(lower_block(l, body_of(op, 0)));
    } else {
        PartList results = {0};
        TRY(lower_op(l, op));
        push_parts(l, &results, op->results);
        store_fields(l, layout.record, address, layout.inputs, results);
    }
    close_routine(l, const_i32(l, 0));
    return STATUS_OK;
}

/* The kernel's sites, each at the op that corresponds to it within `launched`. */
static LLVMValueRef site_table(Lowering *l, const Routine *kernel, const Op *launched) {
    if (kernel->sites.count == 0)
        return LLVMConstNull(l->ptr);
    Map twins = {.arena = l->arena};
    for (const Op *op = kernel->op, *twin = launched; op;
         op = walk_next(kernel->op, op), twin = walk_next(launched, twin))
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
    Fields layout = fields_of(l, launch);
    LLVMValueRef address = stack_temporary(l, layout.record);
    store_fields(l, layout.record, address, 0, fields);
    LLVMValueRef kernel = routine_address(l, launch->kernel);
    if (op->code == RT_PARALLEL)
        propagate_trap(l, call_runtime(l, "rt_parallel", l->i32,
                                       ARGS(kernel, address, lowered(l, operand(op, TASKS_COUNT)),
                                            lowered(l, operand(op, TASKS_COST)))));
    else
        emit_call(l, kernel, NO_ARGS, ARGS(address));
    define_parts(l, op->results,
                 load_fields(l, layout.record, address, layout.inputs, layout.count));
    return STATUS_OK;
}
