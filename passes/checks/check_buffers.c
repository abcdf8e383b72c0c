/* Refuses the sure mistakes with whole buffers, and guards the writes that may reach a constant.
 * Needs buffers. */
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/core/ir/effects.h"
#include "dialects/kiln/kiln.h"
#include "dialects/kiln/require.h"
#include "passes/analysis/program.h"
#include "passes/passes.h"

/* Whether the op takes elements of this memref, or gives it some. */
static bool touches_elements(const Use *use) {
    const Op *op = use->user;
    return is_memref(type_of(used_value(use))) && has_trait(op, OP_READS | OP_WRITES) &&
           usage_of(use) & (USE_READ | USE_WRITE);
}

static bool writes_elements(UNUSED Program *program, const Use *use) {
    return touches_elements(use) && may_write_memory(use);
}

static bool may_have_no_elements(const Type *type) {
    return is_memref(type) && element_count(type) <= 0; /* as DYNAMIC is */
}

/* Whether it does so each time that it runs. */
static bool surely_touches(const Use *use) {
    const Op *op = use->user;
    IndexedAccess parts;
    if (vector_access_of(op, &parts))
        return !parts.mask && access_pattern(op) != REACHES_TRANSFER;
    bool is_whole = op->info->def->memory && access_pattern(op) == REACHES_ANY;
    return !is_whole || !any_value_is(op->operands, may_have_no_elements);
}

static Status refuse_use_after(const Op *freeing) {
    UseList uses = uses_through_views(underlying_buffer(freeing->operands.items[0]));
    for (size_t i = 0; i < uses.count; i++) {
        const Op *op = uses.items[i]->user;
        if (op->block == freeing->block && is_before(freeing, op) &&
            touches_elements(uses.items[i]) && surely_touches(uses.items[i])) {
            op_error(op, "uses a buffer that has been freed");
            return note_at(context_of(op), freeing->location, "it is freed here");
        }
    }
    return STATUS_OK;
}

static bool is_constant_global(Program *program, const Value *memref) {
    const Op *op = memref->op;
    return memory_kind(memref) == MEMORY_GLOBAL &&
           op_attr(resolve_symbol(&program->symbols, op, op_attr(op, "name")), "constant");
}

static void require_writable(Builder *b, Value *memref, const char *message) {
    Value *holds = BUILD_VALUE(b, RT_IS_WRITABLE, .operands = VALUES(underlying_buffer(memref)));
    if (is_ranked(type_of(memref))) {
        MixedList sizes = mixed_sizes(b, memref);
        holds = arith_binary(b, ARITH_ORI, holds, has_no_elements(b, &sizes));
    }
    build_check(b, holds, TRAP_OUT_OF_BOUNDS, message, NO_VALUES);
}

static Status guard_write(Program *program, const Function *function, const Use *use) {
    Op *op = use->user;
    if (is_public(function->op) && op->block == body_of(function->op, 0) && surely_touches(use) &&
        is_constant_global(program, underlying_buffer(used_value(use))))
        return op_error(op, "writes to a constant");
    Builder b = builder_before(op);
    require_writable(&b, used_value(use), "writes to a constant");
    return STATUS_OK;
}

/* Another module may return a constant of its own, so that is asked once, as the call returns. */
static void guard_imported(Program *program, const Flow *flow, Values imported) {
    Map written = spread(flow, operands_where(program, writes_elements), BACKWARD);
    for (size_t i = 0; i < imported.count; i++) {
        Builder b = builder_after(imported.items[i]->op);
        if (map_get(&written, imported.items[i]))
            require_writable(&b, imported.items[i], "returns a constant, which may be written");
    }
}

static Status check_buffers(Pass *pass, Op *module) {
    Program program = program_of(module);
    ValueList constants = {0}, imported = {0};
    WALK (op, module) {
        if (frees_operand(op))
            TRY(refuse_use_after(op));
        for (size_t i = 0; i < op->results.count; i++) {
            Value *result = op->results.items[i];
            if (is_constant_global(&program, result))
                PUSH(pass->scratch, &constants, result);
            else if (is_memref(type_of(result)) && may_call_import(&program, op))
                PUSH(pass->scratch, &imported, result);
        }
    }
    if (!constants.count && !imported.count)
        return STATUS_OK;
    Flow flow = flow_everywhere(&program);
    Map may_be_constant = spread(&flow, VALUES_OF(constants), FORWARD);
    for (size_t f = 0; f < program.functions.count; f++)
        WALK (op, program.functions.items[f]->op)
            for (size_t i = 0; i < op->operands.count; i++)
                if (map_get(&may_be_constant, op->operands.items[i]) &&
                    writes_elements(&program, &op->uses[i]))
                    TRY(guard_write(&program, program.functions.items[f], &op->uses[i]));
    if (imported.count)
        guard_imported(&program, &flow, VALUES_OF(imported));
    return STATUS_OK;
}

const PassDef check_buffers_pass = {
    .name = "check-buffers",
    .summary = "Refuses or guards the writes to constants, and refuses sure uses of freed buffers.",
    .on_module = check_buffers,
};
