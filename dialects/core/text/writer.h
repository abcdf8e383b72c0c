/* The printer's state, and what its files share. */
#pragma once

#include "dialects/core/text/syntax.h"

struct Printer {
    Context *context;
    Buffer *out;
    PrintOptions options;
    size_t limit; /* the length of `out` past which lists are cut short; 0 for none */
    size_t indent;
    const char *default_dialect;

    bool uses_aliases;
    Map noted;        /* maps and sets to their aliases, and the keys of resources to themselves */
    AttrList aliased; /* in the order of first use */
    size_t alias_counts[2];
    AttrList resources; /* likewise */

    Map names; /* of ops with results, arguments and blocks */
    Map taken; /* the interned names in scope */
    LIST(const char *) taken_list;
    uint32_t next_number, next_argument;
    size_t branching_depth; /* the regions around that have several blocks */
};

Printer printer_for(Context *context, Buffer *out);
void put(Printer *printer, const char *string);
void put_integer(Printer *printer, int64_t value);
/* ", " unless `index` is 0. False once a message has grown long enough. */
bool put_separator(Printer *printer, size_t index);

/* print_attrs.c */
void print_type(Printer *printer, const Type *type);
void print_attr(Printer *printer, const Attr *attr);
void print_named_attr(Printer *printer, NamedAttr entry);
void print_keyword_or_string(Printer *printer, Text text);

/* print_numbers.c */
void print_number(Printer *printer, const Type *type, Uint128 bits);
void print_dense_elements(Printer *printer, const Attr *dense);
/* `1, 2` */
void print_array_elements(Printer *printer, const Attr *array);
void print_hex(Printer *printer, Text bytes);

/* print_affine.c */
void print_map_or_set(Printer *printer, const Attr *attr);

/* print_names.c */
void print_value(Printer *printer, const Value *value);
void print_block_name(Printer *printer, const Block *block);
/* `%a = `, `%a:2 = ` or nothing. */
void print_result_names(Printer *printer, const Op *op);
/* Frees the names given since `taken_list` had that length. */
void release_names(Printer *printer, size_t count);

/* printer.c */
void print_opener(Printer *printer, Delimiter delimiter);
void print_closer(Printer *printer, Delimiter delimiter);
