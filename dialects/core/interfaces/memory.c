#include "dialects/core/interfaces/memory.h"

#include "dialects/core/interfaces/flow.h"
#include "dialects/core/ir/effects.h"

static unsigned usage_from_traits(const Use *use) {
    const Op *op = use->user;
    if (!is_memref(type_of(used_value(use))) || has_trait(op, OP_RETURN) || targets_of(use).count)
        return 0;
    return (has_trait(op, OP_READS) && !has_trait(op, OP_VIEW) ? USE_READ : 0) |
           (effects_of(op) & EFFECT_WRITE ? USE_WRITE : 0);
}

unsigned usage_of(const Use *use) {
    const MemoryAccess *row = use->user->info->def->memory;
    if (!row)
        return usage_from_traits(use);
    if (row->usage_of)
        return row->usage_of(use);
    return use_index(use) < COUNT_OF(row->usage) ? row->usage[use_index(use)] : 0;
}

static Value *part_of(const Op *op, size_t in_group) {
    return in_group ? operand(op, in_group - 1) : NULL;
}

IndexedAccess indexed_access(const Op *op) {
    const MemoryAccess *row = op->info->def->memory;
    IndexedAccess parts = {
        .base = part_of(op, row->base),
        .indices = operands(op, (size_t)row->indices - 1),
        .lane_offsets = part_of(op, row->lane_offsets),
        .mask = part_of(op, row->mask),
        .stored = part_of(op, row->stored),
    };
    parts.vector = type_of(parts.stored ? parts.stored : result_of(op));
    return parts;
}

bool vector_access_of(const Op *op, IndexedAccess *out) {
    AccessPattern pattern = access_pattern(op);
    if (pattern == REACHES_ANY || pattern == REACHES_ELEMENT || pattern == REACHES_LANES)
        return false;
    *out = indexed_access(op);
    return true;
}

static bool uses_element(const Op *op, Usage usage) {
    const MemoryAccess *row = op ? op->info->def->memory : NULL;
    return row && row->pattern == REACHES_ELEMENT && row->usage[row->base - 1] == usage;
}

bool is_element_read(const Op *op) { return uses_element(op, USE_READ); }
bool is_element_write(const Op *op) { return uses_element(op, USE_WRITE); }

static bool accesses_memref(const Op *op) {
    return is_memref(type_of(part_of(op, op->info->def->memory->base)));
}

bool is_memref_load(const Op *op) { return is_element_read(op) && accesses_memref(op); }
bool is_memref_store(const Op *op) { return is_element_write(op) && accesses_memref(op); }
