/* Where an op came from: what the user wrote at its place, and the calls that were inlined. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Where each line of the text starts, in the context's scratch memory. */
IntList index_lines(Context *context);
/* An op may stand for another that the user wrote, as a generic does for a linalg.matmul. */
Text written_name(const Op *op, IntList line_starts);

/* Records, in the ops from `first` up to `call` and all within them, that they take its place. */
void note_inlining(Op *first, const Op *call);

/* Takes a file, a line and a column. */
#define CALLER_NOTE "%s:%" PRIu32 ":%" PRIu32 ": note: called from here\n"

/* A line of an error's report for each inlined call that led to the op, innermost first. */
Text inlined_calls(const Op *op);
