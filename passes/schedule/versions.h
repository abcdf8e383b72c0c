/* An operand whose innermost stride is dynamic nearly always has stride 1 there. */
#pragma once

#include "dialects/core/ir.h"

/* A unit attribute of the version for other strides. */
#define LEFT_AS_LOOPS "kiln.unscheduled"

/* Gives each linalg.generic that has such operands a second version, for when all of them do. */
void version_by_stride(Op *root);
