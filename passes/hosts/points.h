/* Runs hosts' passes at the named points of the pipeline. */
#pragma once

#include "passes/hosts/hosts.h"

/* After POINT_START it tells `options->note_symbol` of every symbol, and later of new functions. */
MUST_USE Status run_point(Op *module, const PassOptions *options, PipelinePoint point);
