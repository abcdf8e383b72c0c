/* The memref types of tensors that stand where several buffers meet: in a loop, after a branch, or
 * in a signature. Each is as exact as all that can flow there allows. */
#pragma once

#include "passes/bufferize/bufferize.h"

typedef struct Layouts {
    Map is_strided;   /* may not be dense */
    Map is_scattered; /* and its last stride may not be 1 */
} Layouts;

Layouts infer_layouts(Program *program, const BufferPlan *plan);
/* For a tensor, or for a value that was one. */
const Type *buffer_type_of(const Layouts *layouts, const Value *tensor);
/* `type` with a dense memref for each tensor in it. */
const Type *dense_buffer_type(const Type *type);
