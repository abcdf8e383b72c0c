#include "dialects/core/interfaces/bufferizable.h"

static Range destinations_of(const Op *op) {
    const Bufferizable *row = op && op->results.count ? op->info->def->bufferize : NULL;
    return row && row->destination ? operand_range(op, (size_t)row->destination - 1) : (Range){0};
}

Use *updated_use(const Value *result) {
    Range range = destinations_of(result->op);
    return range.count ? &result->op->uses[range.first + result->index] : NULL;
}

Value *updated_tensor(const Value *result) {
    const Use *use = updated_use(result);
    return use ? used_value(use) : NULL;
}

bool is_updated(const Use *use) {
    Range range = destinations_of(use->user);
    return use_index(use) - range.first < range.count;
}

void set_buffer(Bufferizer *z, Value *tensor, Value *buffer) {
    buffer->name = buffer->name ? buffer->name : tensor->name;
    map_put(z->buffers, tensor, buffer);
}

void take_buffers(Bufferizer *z) {
    for (size_t i = 0; i < z->op->operands.count; i++)
        if (operand_buffer(z, i))
            set_operand(z->op, i, operand_buffer(z, i));
}

void work_in_place(Bufferizer *z) {
    Range updated = destinations_of(z->op);
    for (size_t i = 0; i < updated.count; i++)
        set_buffer(z, z->op->results.items[i], operand_buffer(z, updated.first + i));
    take_buffers(z);
    if (updated.count)
        drop_all_results(z->op);
}

void drop_all_results(Op *op) {
    OpState state = state_of(op);
    state.result_types = NO_TYPES;
    state.regions = op->regions;
    op_insert(op_create(&state), op->block, op);
    op_erase(op);
}
