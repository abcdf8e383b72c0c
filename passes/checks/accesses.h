/* What each kind of access asks for. */
#pragma once

#include "passes/checks/loop_versioning.h"

bool may_have_spans(const Op *op);
/* Adds what `op` asks for and cannot be proved, if it accesses memory or a vector's lanes. What no
 * span can say is built at once. */
void collect_spans(Ranges *ranges, Versioning *versioning, Op *op, SpanList *spans);
