/* Calls from compiled code to what its declarations are bound to. */
#pragma once

#include "engine/version.h"

Callee callee_for(ProviderKind kind);
