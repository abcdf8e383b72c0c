/* Reads a text as IR, for what a command does not ask of the engine. */
#pragma once

#include "api/cli/cli.h"
#include "jit/runtime/error.h"
#include "passes/pass.h"

/* Parses the text, and hands `work` the module, which is not verified. All that is in its context
 * ends when this returns. Warnings are dropped. */
MUST_USE kiln_error *with_module(const CommandSettings *settings, const char *name, Text text,
                                 Status (*work)(Op *module, void *data), void *data);

PassOptions pass_options(const CommandSettings *settings, Target target);
