/* What the lowering of pointers and structs shares with the rest of this folder. */
#pragma once

#include "jit/lower/frame.h"

/* llvm.c */
Status lower_llvm(Lowering *l, const Op *op);
Status lower_ptr(Lowering *l, const Op *op);

/* c_symbols.c */
LLVMValueRef aggregate_constant(Lowering *l, const Attr *value, const Type *type);
Status lower_address(Lowering *l, const Op *op);
Status lower_c_call(Lowering *l, const Op *op);
/* Calls a C function. With `may_call_back` that may call the module, and a trap there ends this. */
LLVMValueRef call_c(Lowering *l, LLVMTypeRef type, LLVMValueRef function, Args args,
                    bool may_call_back);

/* allocate.c */
LLVMValueRef emit_raw_alloca(Lowering *l, const Op *op);
