/* The options that bring in dialects and trace their rewriting. */
#pragma once

#include "api/cli/cli.h"
#include "kiln/ir.h"

MUST_USE kiln_error *add_plugins(kiln_engine *engine, CommandSettings *settings);
/* Its `print` is NULL if nothing is to be traced. */
kiln_trace trace_of(const CommandSettings *settings);
