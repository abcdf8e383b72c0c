/* Syntax strings: one text in an op's row drives both its parser and its printer. The language is
 * MLIR's declarative assembly format.
 *
 *     `to` `,` `->`           a keyword or punctuation
 *     `` ` ` `\n`             in print: no space here, a space, a new line
 *     $name                   an operand group, attribute, region or successor of the row
 *     type($name)             the types of an operand or result group
 *     operands results        all of them, also within type(...) and functional-type(...)
 *     regions successors      all of them
 *     functional-type(a, b)   `(types of a) -> types of b`
 *     attr-dict               `{...}`: the attributes that the syntax does not place
 *     attr-dict-with-keyword  `attributes {...}`
 *     (`to` $x^)?             a group that is printed if its anchor, marked ^, is present, and read
 *                             if its first element is there
 *     (`to` $x^):(`all`)?     the same with an else branch
 *     oilist(`a` $a | `b`$b)  clauses that start with a keyword, each optional, in any order
 *     qualified(x)            an attribute in full, as in an attr-dict; a type as it is
 *     custom<Name>(a, b)      a Directive: the dialect's own, or one of those below
 *
 * An anchor is an optional or variadic group, its type, a region, an attribute that is optional or
 * has a default, or a directive (present if any argument is). A unit attribute as an anchor has no
 * text: in (`nontemporal` $flag^)? the keyword alone sets it.
 *
 * An attribute is written as its rule suggests:
 *
 *     an enum with no mnemonic    slt, as is a bare one
 *     any other enum              <add>, <nnan,ninf>
 *     a dense array               [1, 2]
 *     an integer of a fixed type  4, with no `: i64`
 *     a symbol-name               @name
 *     any other                   as in an attr-dict
 *
 * A type that the syntax leaves out comes from the row: from a rule that admits one type alone
 * (index, i1), from a rule that derives it (element-of(from)), or backwards through same(x).
 *
 * Built-in directives:
 *
 *     custom<DynamicIndexList>($values, $statics)        [%i, 4]
 *     custom<DynamicIndexListInParens>($values, $statics)   (%i, 4)
 *     custom<SymbolVisibility>($sym_visibility)          private, or nothing */
#pragma once

#include "dialects/core/text/printer.h"

/* What a directive reads or writes of one part of the op. $x, type($x) and ref(...) of either all
 * give the slot of x. A parser fills it in; `values` is for printers. */
typedef struct Slot {
    OperandList operands;
    Values values;
    TypeList types;
    const Attr *attr; /* NULL if absent */
    Region *region;
    BlockList successors;
} Slot;

/* `slots` has one for each argument, in order; lists in them grow in the context's scratch memory.
 * A space is printed before whatever `print` writes, unless that is nothing or starts with one. */
typedef struct Directive {
    const char *name;
    Status (*parse)(Parser *parser, Slot *const *slots);
    void (*print)(Printer *printer, const Op *op, Slot *const *slots);
} Directive;

/* What is wrong with the row's syntax string; NULL if it is sound, or if there is none. */
const char *syntax_error(const OpInfo *info);

/* For a hook that does more than its syntax string can say. Both work from `info->def->syntax`,
 * which is otherwise unused in a row that has hooks. A row may have one hook and a syntax string.
 */
MUST_USE Status parse_by_syntax(Parser *parser, OpState *state);
void print_by_syntax(Printer *printer, const Op *op);
