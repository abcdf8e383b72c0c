/* Leaves jit/ fewer scalar ops to know: those of index become arith's, and a poison memref becomes
 * real memory, so that using it by mistake harms nothing.
 * One walk, which builds nothing in a function that has neither. */
#include "dialects/core/text/printer.h"
#include "dialects/index/index.h"
#include "dialects/memref/memref.h"
#include "dialects/ub/ub.h"
#include "passes/passes.h"

/* A null pointer will do where a size is zero, as a dynamic one is. */
static bool is_poison_with_elements(const Op *op) {
    return op_is(op, UB_POISON) && is_memref(type_of(result_of(op))) &&
           (!is_ranked(type_of(result_of(op))) || element_count(type_of(result_of(op))) > 0);
}

static Status give_memory(Op *poison) {
    const Type *type = type_of(result_of(poison));
    const Type *dense = memref_type(type->shape, type->element);
    if (!memrefs_compatible(dense, type))
        return op_unsupported(poison, "of type '%s' is not supported; allocate a buffer instead",
                              type_text(type));
    Builder b = builder_before(poison);
    op_replace(poison, VALUES(memref_cast(&b, memref_alloca(&b, dense, NO_VALUES), type)));
    return STATUS_OK;
}

static Status lower_scalars(UNUSED Pass *pass, Op *function) {
    for (Op *op = walk_next(function, function), *next; op; op = next) {
        next = walk_next(function, op);
        if (op->info->dialect == &index_dialect) {
            Builder b = builder_before(op);
            op_replace(op, VALUES(index_op_as_arith(&b, op)));
        } else if (is_poison_with_elements(op)) {
            TRY(give_memory(op));
        }
    }
    return STATUS_OK;
}

const PassDef lower_scalars_pass = {
    .name = "lower-scalars",
    .summary = "Rewrites the scalar ops that the code generator does not know.",
    .on_function = lower_scalars,
};
