/* What building and editing both check. All of these unwind. */
#pragma once

#include "api/ir/handles.h"

/* Its place is still there. */
Builder *cursor_of(kiln_ir *ir);
/* Refuses to put `op` in `region` if that would nest too deep, or part it from its successors. */
void need_room(kiln_ir *ir, const Op *op, const Region *region);
void need_depth(kiln_ir *ir, const Region *region, size_t more);
/* How many regions deep it goes. */
size_t height_of(const Op *op);

/* Comes after the checks, since a pattern that has edited has fired. */
static inline void count_edit(kiln_ir *ir) { ir->context->host_edits++; }
