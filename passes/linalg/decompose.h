/* Rewrites the ops that make whole arrays but are not one loop nest. */
#pragma once

#include "passes/pass.h"

/* With `keeps_views`, leaves the pads and concatenations that the kernel graph reads through. */
void decompose_ops(Pass *pass, Op *function, bool keeps_views);
