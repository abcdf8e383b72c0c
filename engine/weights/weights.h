/* Weights from files. Each tensor is a binding under its own name, which no module has to use. */
#pragma once

#include "engine/options.h"
#include "jit/runtime/signature.h"

/* On failure the options are as they were, unless memory has run out. */
MUST_USE kiln_error *bind_weights(kiln_load_options *options, const char *path);

/* Whether a binding from a file can be read, and is exactly of `type` unless that is NULL. */
MUST_USE kiln_error *check_weight(const Heap *heap, Place place, const ValueType *type,
                                  const Binding *weight);
/* Says what is wanted and what the files have; `type` may be NULL. NULL if no file has a tensor. */
MUST_USE kiln_error *missing_weight(const Heap *heap, Place place, const kiln_load_options *options,
                                    Text name, const char *type);

/* `rest`, and before it a fixing by name for each tensor of the files. */
const Fixing *with_weights(Arena *arena, const kiln_load_options *options, const Fixing *rest);
