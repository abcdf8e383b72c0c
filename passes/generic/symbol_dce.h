/* Erases the private symbols that nothing public leads to. */
#pragma once

#include "passes/pass.h"

Status erase_unused_symbols(Pass *pass, Op *module);
