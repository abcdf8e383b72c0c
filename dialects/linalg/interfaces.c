#include "dialects/linalg/interfaces.h"

#include "dialects/linalg/linalg.h"

static unsigned usage_by_nest(const Use *use) {
    size_t index = use_index(use);
    unsigned usage = is_used(argument(body_of(use->user, 0), index)) ? USE_READ : 0;
    if (index >= operands(use->user, STRUCTURED_INPUTS).count)
        return usage | USE_WRITE;
    return usage ? usage : USE_SHAPE;
}

const MemoryAccess structured_memory = {.usage_of = usage_by_nest};

static unsigned usage_by_yield(UNUSED const Use *use) { return USE_STORE; }

const MemoryAccess yielded_memory = {.usage_of = usage_by_yield};

static bool nest_overwrites(const Use *output) {
    Structured nest;
    return as_structured(output->user, &nest) &&
           overwrites_output(&nest, use_index(output) - nest.inputs.count);
}

const Bufferizable structured_on_buffers = {
    .destination = IN_GROUP(STRUCTURED_OUTPUTS),
    .overwrites = nest_overwrites,
    .adapt = work_in_place,
};
