/* Writes MLIR text, and lends its parts to ops that have a print hook or a custom directive.
 *
 * A hook starts right after the op's name, and writes its own spaces. It may take the op to be
 * verified. */
#pragma once

#include "dialects/core/text/parser.h"

typedef struct PrintOptions {
    bool is_generic; /* every op in the generic form, which is safe for unverified IR */
    bool has_locations;
} PrintOptions;

/* Appends the op and a newline; for a module, also the aliases and resources that it uses. */
void print_ir(Buffer *out, const Op *op, PrintOptions options);

/* Appends whichever of the two is not NULL, in full. */
void print_type_or_attr(Buffer *out, const Type *type, const Attr *attr);

/* In full, so two types are equal just if these strings are. */
const char *spell_type(Arena *arena, const Type *type);

/* For messages: in the context's arena, and cut short if they are very long. */
const char *type_text(const Type *type);
const char *attr_text(const Attr *attr);
/* Separated by commas. */
const char *types_text(Context *context, Types types);

/* Writes `format`, in which these stand for the next argument:
 *
 *     %v  Value *         %V  Values, with commas      %s  const char *
 *     %t  const Type *    %T  Types, with commas       %d  int64_t
 *     %a  const Attr *    %D  Ints, with commas        %b  Block *, as a successor
 *     %y  the type of a Value *    %Y  the types of Values
 *
 * print(printer, " %v[%V] : %y", buffer, indices, buffer); */
void print(Printer *printer, const char *format, ...);
/* A new line at the op's indentation. */
void print_newline(Printer *printer);

void print_string(Printer *printer, Text text);
/* @name, quoted if it must be. */
void print_symbol_name(Printer *printer, Text name);
/* A number or dense<...> without its `: type`. */
void print_attr_without_type(Printer *printer, const Attr *attr);
/* `add` or `nnan,ninf`, with nothing around it. */
void print_enum(Printer *printer, const EnumDef *def, uint32_t value);

/* ` -> type` or ` -> (types)`; nothing if there are none. */
void print_arrow_types(Printer *printer, Types types);
/* `(inputs) -> results` */
void print_function_type(Printer *printer, Types inputs, Types results);

/* ` {name = value}` with the op's attributes, but for those at their default and those that
 * `elided` names, as in "callee sym_name" (or NULL); nothing if none is left. */
void print_attr_dict(Printer *printer, const Op *op, const char *elided);
void print_attr_dict_with_keyword(Printer *printer, const Op *op, const char *elided);
/* ` {name = value}`; nothing if there are none. */
void print_named_attrs(Printer *printer, NamedAttrs entries);

/* Each writes what its namesake in parser.h reads, with no space before it. */
void print_typed_operands(Printer *printer, Values values);
void print_mixed_list(Printer *printer, Delimiter delimiter, Values values, Ints statics);
void print_affine_operands(Printer *printer, Delimiter delimiter, AffineMap map, Values operands);
/* `%a: type, %b: type` */
void print_arguments(Printer *printer, Values arguments);
/* Gives block arguments the names of others, for an op whose regions share one list of names. */
void share_names(Printer *printer, Values named, Values arguments);
void print_assignments(Printer *printer, Values arguments, Values values);
void print_successor_and_operands(Printer *printer, const Block *block, Values values);

typedef enum EntryLabel {
    WITHOUT_ENTRY_LABEL, /* the op's own syntax has named the entry block's arguments */
    WITH_ENTRY_LABEL,    /* if it has arguments */
} EntryLabel;

/* `{ ... }`, with no space before it. An implicit terminator that holds nothing is left out. */
void print_region(Printer *printer, const Region *region, EntryLabel label);
