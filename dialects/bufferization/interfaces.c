/* What the bufferization dialect's ops become on buffers. */
#include "dialects/bufferization/interfaces.h"

#include "dialects/bufferization/bufferization.h"
#include "dialects/memref/copies.h"
#include "dialects/tensor/hooks.h"

/* Only the pass's own copies are left to convert. */
static void simplify_alloc_tensor(Op *op) {
    Builder b = builder_before(op);
    Value *copied = operand(op, ALLOC_TENSOR_COPY);
    Values sizes = operands(op, ALLOC_TENSOR_SIZES);
    op_replace(op, VALUES(copied ? copied : tensor_empty(&b, type_of(result_of(op)), sizes)));
}

static bool always(UNUSED const Use *destination) { return true; }

static Value *convert_copy(Bufferizer *z) { return copy_of(z->b, operand_buffer(z, 0), true); }

static Value *convert_to_tensor(Bufferizer *z) {
    Value *buffer = operand(z->op, 0);
    if (z->must_copy)
        return copy_of(z->b, buffer, true);
    return in_memory_space(z->b, buffer, NULL);
}

static Value *convert_materialize(Bufferizer *z) {
    Value *source = operand_buffer(z, MATERIALIZE_SOURCE);
    if (z->is_done)
        return cast_to_shape_of(z, source, result_of(z->op));
    Value *dest = z->op->results.count ? operand_buffer(z, MATERIALIZE_DEST)
                                       : operand(z->op, MATERIALIZE_DEST);
    if (source != dest) {
        memref_copy(z->b, source, dest);
        z->explain_copy(z, operand(z->op, MATERIALIZE_SOURCE),
                        "stores it, and it was made elsewhere");
    }
    return dest;
}

static Value *convert_to_buffer(Bufferizer *z) {
    const Type *type = type_of(result_of(z->op));
    Value *buffer = z->fit(z, operand(z->op, 0), type);
    if (!map_get(z->buffers, buffer))
        return buffer;
    /* A tensor that was retyped where it stands: the memref's users must not seem to use that. */
    return result_of(
        BUILD(z->b, MEMREF_CAST, .operands = VALUES(buffer), .result_types = TYPES(type)));
}

const Bufferizable alloc_tensor_on_buffers = {.prepare = simplify_alloc_tensor,
                                              .replace = convert_copy};
const Bufferizable materialize_on_buffers = {
    .destination = IN_GROUP(MATERIALIZE_DEST),
    .overwrites = always,
    .replace = convert_materialize,
};
const Bufferizable to_buffer_on_buffers = {.replace = convert_to_buffer};
const Bufferizable to_tensor_on_buffers = {.replace = convert_to_tensor};

unsigned usage_by_to_tensor(const Use *use) {
    return USE_READ | (op_attr(use->user, "writable") ? USE_WRITE : 0);
}
