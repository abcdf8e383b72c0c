/* The custom form of func.func. */
#pragma once

#include "dialects/core/text/printer.h"

Status parse_function(Parser *parser, OpState *state);
void print_function(Printer *printer, const Op *op);
