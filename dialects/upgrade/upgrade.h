/* The spellings of older MLIR, and what each has become. */
#pragma once

#include "dialects/core/text/parser.h"

/* parse_source(context, &older_spellings, &module) */
extern const Upgrader older_spellings;
