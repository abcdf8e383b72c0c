/* The text of attributes with named fields. */
#pragma once

#include "dialects/core/ir/records.h"
#include "dialects/core/text/printer.h"

/* `<...>`, which is what follows the mnemonic. */
MUST_USE Status parse_record(Parser *parser, const RecordDef *def, const Attr **out);
void print_record(Printer *printer, const Attr *record);

/* `name = value, ...`, for a record's own hooks. */
MUST_USE Status parse_fields(Parser *parser, const RecordDef *def, const Attr **out);
void print_fields(Printer *printer, const Attr *record);
