/* What the rows in ops.c refer to. Those of the ptr dialect use a few too. */
#pragma once

#include "dialects/core/text/syntax.h"
#include "dialects/llvm/llvm.h"

/* ops.c */
extern const struct EnumCase ordering_cases[];

/* types.c */
Status parse_llvm_type(Parser *parser, Text name, const Type **out);
Status llvm_function_type(Parser *parser, Types inputs, Types results, bool is_variadic,
                          const Type **out);

/* syntax.c */
extern const Directive llvm_directives[];
extern const EnumDef linkage_enum, convention_enum, tail_call_enum, icmp_enum, fcmp_enum;
Status parse_flags(Parser *parser, Slot *const *slots);
void print_nothing(Printer *printer, const Op *op, Slot *const *slots);
Status parse_llvm_alloca(Parser *parser, OpState *state);
void print_llvm_alloca(Printer *printer, const Op *op);
Status parse_llvm_assume(Parser *parser, OpState *state);
void print_llvm_assume(Printer *printer, const Op *op);
Status parse_llvm_call(Parser *parser, OpState *state);
void print_llvm_call(Printer *printer, const Op *op);
Status parse_llvm_function(Parser *parser, OpState *state);
void print_llvm_function(Printer *printer, const Op *op);
Status parse_llvm_global(Parser *parser, OpState *state);
void print_llvm_global(Printer *printer, const Op *op);
Status parse_llvm_switch(Parser *parser, OpState *state);
void print_llvm_switch(Printer *printer, const Op *op);

/* verify.c */
Status refuse_llvm_op(const Op *op);
Status verify_llvm_access(const Op *op);
Status verify_llvm_address(const Op *op, const Op *symbol);
Status verify_llvm_alloca(const Op *op);
Status verify_llvm_atomicrmw(const Op *op);
Status verify_llvm_bitcast(const Op *op);
Status verify_llvm_call(const Op *op);
Status verify_llvm_callee(const Op *op, const Op *callee);
Status verify_llvm_cast(const Op *op);
Status verify_llvm_cmpxchg(const Op *op);
Status verify_llvm_constant(const Op *op);
Status verify_llvm_fence(const Op *op);
Status verify_llvm_function(const Op *op);
Status verify_llvm_getelementptr(const Op *op);
Status verify_llvm_global(const Op *op);
Status verify_llvm_lanes(const Op *op);
Status verify_llvm_member(const Op *op);
Status verify_llvm_overflow(const Op *op);
Status verify_llvm_return(const Op *op);
Status verify_llvm_shuffle(const Op *op);
