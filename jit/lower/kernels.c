/* The body of a kiln.parallel becomes a TaskRange, and a loop or a piece a function of its record
 * alone. The record holds the table of trap sites if several ops share the kernel, the parts of
 * what it uses from outside, and room for those of its results. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

#include <llvm-c/Target.h>

const Launch *launch_of(Lowering *l, const Op *op) { return map_get(&l->unit->plan->launches, op); }

typedef struct Record {
    LLVMTypeRef type;
    unsigned inputs, count; /* of its fields */
} Record;

static Record record_of(Lowering *l, const Launch *launch) {
    PartTypes fields = {0};
    if (launch->kernel->is_shared)
        PUSH(l->arena, &fields, l->ptr);
    push_part_types(l, &fields, types_of(launch->captures));
    unsigned inputs = (unsigned)fields.count;
    push_part_types(l, &fields, types_of(launch->kernel->op->results));
    return (Record){LLVMStructTypeInContext(l->llvm, fields.items, (unsigned)fields.count, false),
                    inputs, (unsigned)fields.count};
}

static LLVMValueRef field_address(Lowering *l, Record record, LLVMValueRef address, unsigned i) {
    return byte_offset(l, address,
                       LLVMOffsetOfElement(LLVMGetModuleDataLayout(l->module), record.type, i));
}

static LLVMValueRef *load_fields(Lowering *l, Record record, LLVMValueRef address, unsigned first,
                                 unsigned end) {
    LLVMValueRef *fields = NEW_ARRAY(l->arena, LLVMValueRef, end - first);
    for (unsigned i = first; i < end; i++)
        fields[i - first] = load_word(l, LLVMStructGetTypeAtIndex(record.type, i),
                                      field_address(l, record, address, i), 0);
    return fields;
}

static void store_fields(Lowering *l, Record record, LLVMValueRef address, unsigned first,
                         PartList fields) {
    for (unsigned i = 0; i < fields.count; i++)
        store_word(l, fields.items[i], field_address(l, record, address, first + i), 0);
}

Status lower_kernel(Lowering *l, Routine *routine) {
    const Op *op = routine->op;
    const Launch *launch = launch_of(l, op);
    Frame frame;
    open_routine(l, &frame, routine,
                 op->code == RT_PARALLEL ? OVERLOADS(l->ptr, l->ptr, l->i64, l->i64)
                                         : OVERLOADS(l->ptr, l->ptr));
    Record record = record_of(l, launch);
    LLVMValueRef address = LLVMGetParam(frame.function, 1);
    LLVMValueRef *fields = load_fields(l, record, address, 0, record.inputs);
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
        store_fields(l, record, address, record.inputs, results);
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
    Record record = record_of(l, launch);
    LLVMValueRef address = stack_temporary(l, record.type);
    store_fields(l, record, address, 0, fields);
    LLVMValueRef kernel = routine_address(l, launch->kernel);
    if (op->code == RT_PARALLEL)
        propagate_trap(l, call_runtime(l, "rt_parallel", l->i32,
                                       ARGS(kernel, address, lowered(l, operand(op, TASKS_COUNT)),
                                            lowered(l, operand(op, TASKS_COST)))));
    else
        emit_call(l, kernel, NO_ARGS, ARGS(address));
    define_parts(l, op->results, load_fields(l, record, address, record.inputs, record.count));
    return STATUS_OK;
}
