/* The dialects that kiln comes with. */
#pragma once

#include "dialects/core/ir/context.h"

Registry built_in_registry(void);
