/* What cf.switch shares with llvm.switch, which has the same parts in another order. */
#pragma once

#include "dialects/cf/cf.h"
#include "dialects/core/text/printer.h"

Values passed_by_br(const Op *op, size_t successor);
Values passed_by_cond_br(const Op *op, size_t successor);
Values passed_by_switch(const Op *op, size_t successor);
Status verify_cond_br(const Op *op);
Status verify_switch(const Op *op);

/* `%flag : type,` */
Status parse_switch_flag(Parser *p, const Type **type);
/* `^block(operands)`. The number of operands is appended to `counts`, unless that is NULL. */
Status parse_switch_target(Parser *p, size_t group, IntList *counts);
/* `1: ^a, 2: ^b]` and the attributes; without `has_cases`, only from the bracket on. */
Status parse_switch_cases(Parser *p, const Type *flag, bool has_cases);
/* The same, from the successor `first` on. */
void print_switch_cases(Printer *p, const Op *op, size_t first);
