/* Turns the IR's objects into the numbers that a host holds, and back. */
#pragma once

#include "api/ir/view.h"

/* NULL for NULL. */
kiln_ir_op *op_handle(kiln_ir *ir, const Op *op);
kiln_ir_block *block_handle(kiln_ir *ir, const Block *block);
kiln_ir_value *value_handle(kiln_ir *ir, const Value *value);
kiln_ir_type *type_handle(kiln_ir *ir, const Type *type);
kiln_ir_attr *attr_handle(kiln_ir *ir, const Attr *attr);

/* These last until the running hook returns. */
kiln_ir_ops op_handles(kiln_ir *ir, OpList ops);
kiln_ir_values value_handles(kiln_ir *ir, Values values);

/* For what a hook gives back. */
MUST_USE Status find_value(kiln_ir *ir, kiln_ir_value *handle, Value **out);
MUST_USE Status find_type(kiln_ir *ir, kiln_ir_type *handle, const Type **out);
MUST_USE Status find_attr(kiln_ir *ir, kiln_ir_attr *handle, const Attr **out);

/* The rest unwind unless the object is this module's and is still there. */
Op *given_op(kiln_ir *ir, kiln_ir_op *handle);
Block *given_block(kiln_ir *ir, kiln_ir_block *handle);
Value *given_value(kiln_ir *ir, kiln_ir_value *handle);
const Type *given_type(kiln_ir *ir, kiln_ir_type *handle);
const Attr *given_attr(kiln_ir *ir, kiln_ir_attr *handle);
/* In scratch memory. */
Values given_values(kiln_ir *ir, kiln_ir_values handles);
Types given_types(kiln_ir *ir, kiln_ir_types handles);
Region *given_region(kiln_ir *ir, kiln_ir_op *handle, size_t index);

Op *given_op_even_if_erased(kiln_ir *ir, kiln_ir_op *handle);
/* The same as given_value, but in a conversion it also takes the result of an erased op. */
Value *given_value_even_if_doomed(kiln_ir *ir, kiln_ir_value *handle);

/* Unwinds unless `index` is below `count`. `noun` is singular. */
void need_index(kiln_ir *ir, const char *owner, const char *noun, size_t index, size_t count);
