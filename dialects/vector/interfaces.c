/* What vector's ops tell the general passes: which elements they reach, and how those that take
 * tensors are bufferized. */
#include "dialects/memref/memref.h"
#include "dialects/vector/hooks.h"

const MemoryAccess load_access = {
    .usage = {USE_READ},
    .pattern = REACHES_BLOCK,
    .base = IN_GROUP(VLOAD_BASE),
    .indices = IN_GROUP(VLOAD_INDICES),
};
const MemoryAccess maskedload_access = {
    .usage = {USE_READ},
    .pattern = REACHES_BLOCK,
    .base = IN_GROUP(VLOAD_BASE),
    .indices = IN_GROUP(VLOAD_INDICES),
    .mask = IN_GROUP(VLOAD_MASK),
};
const MemoryAccess expandload_access = {
    .usage = {USE_READ},
    .pattern = REACHES_COMPRESSED,
    .base = IN_GROUP(VLOAD_BASE),
    .indices = IN_GROUP(VLOAD_INDICES),
    .mask = IN_GROUP(VLOAD_MASK),
};
const MemoryAccess transfer_read_access = {
    .usage = {USE_READ},
    .pattern = REACHES_TRANSFER,
    .base = IN_GROUP(VREAD_BASE),
    .indices = IN_GROUP(VREAD_INDICES),
    .mask = IN_GROUP(VREAD_MASK),
};
const MemoryAccess gather_access = {
    .usage = {USE_READ},
    .pattern = REACHES_SCATTERED,
    .base = IN_GROUP(VGATHER_BASE),
    .indices = IN_GROUP(VGATHER_OFFSETS),
    .lane_offsets = IN_GROUP(VGATHER_INDICES),
    .mask = IN_GROUP(VGATHER_MASK),
};
const MemoryAccess store_access = {
    .usage = {USE_STORE, USE_WRITE},
    .pattern = REACHES_BLOCK,
    .base = IN_GROUP(VSTORE_BASE),
    .indices = IN_GROUP(VSTORE_INDICES),
    .stored = IN_GROUP(VSTORE_VALUE),
};
const MemoryAccess maskedstore_access = {
    .usage = {USE_WRITE},
    .pattern = REACHES_BLOCK,
    .base = IN_GROUP(MSTORE_BASE),
    .indices = IN_GROUP(MSTORE_INDICES),
    .mask = IN_GROUP(MSTORE_MASK),
    .stored = IN_GROUP(MSTORE_VALUE),
};
const MemoryAccess compressstore_access = {
    .usage = {USE_WRITE},
    .pattern = REACHES_COMPRESSED,
    .base = IN_GROUP(MSTORE_BASE),
    .indices = IN_GROUP(MSTORE_INDICES),
    .mask = IN_GROUP(MSTORE_MASK),
    .stored = IN_GROUP(MSTORE_VALUE),
};
const MemoryAccess transfer_write_access = {
    .usage = {USE_STORE, USE_WRITE},
    .pattern = REACHES_TRANSFER,
    .base = IN_GROUP(VWRITE_BASE),
    .indices = IN_GROUP(VWRITE_INDICES),
    .mask = IN_GROUP(VWRITE_MASK),
    .stored = IN_GROUP(VWRITE_VALUE),
};
const MemoryAccess scatter_access = {
    .usage = {USE_WRITE},
    .pattern = REACHES_SCATTERED,
    .base = IN_GROUP(VGATHER_BASE),
    .indices = IN_GROUP(VGATHER_OFFSETS),
    .lane_offsets = IN_GROUP(VGATHER_INDICES),
    .mask = IN_GROUP(VGATHER_MASK),
    .stored = IN_GROUP(VGATHER_VALUE),
};
const MemoryAccess extract_access = {
    .pattern = REACHES_LANES,
    .base = IN_GROUP(VEXTRACT_SOURCE),
    .indices = IN_GROUP(VEXTRACT_POSITION),
};
const MemoryAccess insert_access = {
    .pattern = REACHES_LANES,
    .base = IN_GROUP(VINSERT_DEST),
    .indices = IN_GROUP(VINSERT_POSITION),
};

static bool writes_whole_tensor(const Use *destination) {
    const Op *transfer = destination->user;
    const Type *tensor = type_of(result_of(transfer));
    Values indices = operands(transfer, VWRITE_INDICES);
    for (size_t d = 0; d < indices.count; d++)
        if (!mixed_is(mixed_of(indices.items[d]), 0))
            return false;
    const Attr *map = op_attr(transfer, "permutation_map");
    return !operand(transfer, VWRITE_MASK) && map && affine_is_identity(map->map) &&
           ints_equal(tensor->shape, type_of(operand(transfer, VWRITE_VALUE))->shape);
}

/* Its offsets may run past the end of a row, and count on the next row being there. */
static void work_without_gaps(Bufferizer *z) {
    Op *op = z->op;
    Value *base = operand_buffer(z, VGATHER_BASE);
    bool has_gaps = rank_of(type_of(base)) > 1 && !is_contiguous(type_of(base));
    Value *dense = has_gaps ? z->dense(z, operand(op, VGATHER_BASE)) : base;
    set_operand(op, VGATHER_BASE, dense);
    if (op_is(op, VECTOR_GATHER))
        return;
    Builder after = builder_after(op);
    if (has_gaps)
        memref_copy(&after, dense, base);
    set_buffer(z, result_of(op), base);
    drop_all_results(op);
}

const Bufferizable gather_on_buffers = {.adapt = work_without_gaps};
const Bufferizable scatter_on_buffers = {.destination = IN_GROUP(VGATHER_BASE),
                                         .adapt = work_without_gaps};
const Bufferizable transfer_read_on_buffers = {.adapt = work_in_place};
const Bufferizable transfer_write_on_buffers = {
    .destination = IN_GROUP(VWRITE_BASE),
    .overwrites = writes_whole_tensor,
    .adapt = work_in_place,
};
