/* What the fuzzers share: libFuzzer's entry points, and the two ways to change MLIR. */
#pragma once

#include "dialects/core/ir/ir.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);

/* Prints what is wrong and aborts, so that libFuzzer keeps the input. */
PRINTF_LIKE(1, 2) _Noreturn void found(const char *format, ...);

/* Calls `work` under the guard of a context that has kiln's own dialects. */
void with_context(void (*work)(Context *context, void *data), void *data);
/* NULL, with the error in the context, unless the text parses and verifies. */
Op *read_module(Context *context, Text text);
/* For a context whose text was refused. */
void check_error(Context *context);
Text module_text(const Op *module, bool is_generic);

typedef struct Mutation {
    Context *context;
    unsigned seed;
} Mutation;

static inline size_t below(Mutation *m, size_t bound) { return (size_t)rand_r(&m->seed) % bound; }
static inline bool one_in(Mutation *m, size_t odds) { return below(m, odds) == 0; }
#define PICK(m, list) ((list).items[below(m, (list).count)])

/* Changes a token, a type or a line, in one place or in all. */
Text mutate_tokens(Mutation *m, Text text);
/* Rewires, wraps or removes an op of `module`, or copies in some from `donor`, which may be NULL.
 */
void mutate_ops(Mutation *m, Op *module, const Op *donor);
