/* The dialects that kiln comes with. */
#pragma once

#include "dialects/core/context.h"

Registry built_in_registry(void);
