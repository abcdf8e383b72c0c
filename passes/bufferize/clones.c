/* Lowers the two ops of the bufferization dialect that work on buffers. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/text/printer.h"
#include "dialects/scf/scf.h"
#include "passes/bufferize/bufferize.h"

static Status lower_clone(Op *op) {
    Builder b = builder_before(op);
    const Type *type = type_of(result_of(op));
    Value *copy = buffer_as(&b, operand(op, 0), type, true, false);
    if (!copy)
        return op_unsupported(op, "cannot make a buffer of type %s", type_text(type));
    op_replace(op, VALUES(copy));
    return STATUS_OK;
}

static Values addresses_of(Builder *b, Values buffers) {
    ValueList addresses = {0};
    for (size_t i = 0; i < buffers.count; i++)
        PUSH(b->context->scratch, &addresses,
             BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX,
                         .operands = VALUES(buffers.items[i])));
    return VALUES_OF(addresses);
}

/* Whether `address` is one of `others` whose condition holds. With no conditions, all do. */
static Value *is_among(Builder *b, Value *address, Values others, Values conditions) {
    Value *found = arith_bool(b, false);
    for (size_t i = 0; i < others.count; i++) {
        Value *is_it = arith_cmpi(b, CMPI_EQ, address, others.items[i]);
        found = any_of(b, found, all_of(b, is_it, conditions.count ? conditions.items[i] : NULL));
    }
    return found;
}

static void lower_dealloc(Op *op) {
    Builder b = builder_before(op);
    Values buffers = operands(op, DEALLOC_MEMREFS), conditions = operands(op, DEALLOC_CONDITIONS);
    Values freed = addresses_of(&b, buffers);
    Values retained = addresses_of(&b, operands(op, DEALLOC_RETAINED));
    for (size_t i = 0; i < freed.count; i++) {
        Value *is_retained = is_among(&b, freed.items[i], retained, NO_VALUES);
        Value *is_gone = is_among(&b, freed.items[i], values_slice(freed, 0, i), conditions);
        Value *is_spared = any_of(&b, is_retained, is_gone);
        Op *branch = scf_if_begin(
            &b, arith_select(&b, is_spared, arith_bool(&b, false), conditions.items[i]), NO_TYPES);
        BUILD(&b, MEMREF_DEALLOC, .operands = VALUES(buffers.items[i]));
        scf_if_end(&b, branch, NO_VALUES);
    }
    ValueList owned = {0};
    for (size_t i = 0; i < retained.count; i++)
        PUSH(b.context->scratch, &owned, is_among(&b, retained.items[i], freed, conditions));
    op_replace(op, VALUES_OF(owned));
}

Status lower_clones_and_deallocs(Op *function) {
    OpList clones = collect_ops(function, BUFFERIZATION_CLONE);
    for (size_t i = 0; i < clones.count; i++)
        TRY(lower_clone(clones.items[i]));
    OpList deallocs = collect_ops(function, BUFFERIZATION_DEALLOC);
    for (size_t i = 0; i < deallocs.count; i++)
        lower_dealloc(deallocs.items[i]);
    return STATUS_OK;
}
