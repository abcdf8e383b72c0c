/* The custom form of func.func, most of which llvm.func shares. */
#pragma once

#include "dialects/core/text/printer.h"

Status parse_function(Parser *parser, OpState *state);
void print_function(Printer *printer, const Op *op);

/* From the function's name on. Only if `is_variadic` is given may the inputs end with `...`. */
Status parse_signature_and_body(Parser *parser, OpState *state, bool *is_variadic);
void print_signature_and_body(Printer *printer, const Op *op, const char *elided);
/* `(inputs) -> results`, each of which may have attributes. */
Status parse_call_signature(Parser *parser, const Type **out);
/* Checks `arg_attrs` and `res_attrs`. */
Status verify_signature_attributes(const Op *op);
