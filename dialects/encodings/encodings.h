/* What each dialect does in bytecode that its rows do not say. */
#pragma once

#include "dialects/core/bytecode/encoding.h"

/* Ends with NULL. */
extern const Encoding *const encodings[];

extern const Encoding llvm_encoding, ptr_encoding, quant_encoding, sdy_encoding, stablehlo_encoding,
    chlo_encoding, vhlo_encoding;

/* quant.c */
void spell_quantized(Decoder *d, Buffer *out);
void spell_quantized_per_axis(Decoder *d, Buffer *out);

/* vhlo_ops.c */
extern const PropertyList vhlo_layouts[];
const char *todays_vhlo_op(Context *context, const char *name);
void upgrade_vhlo_attributes(const OpInfo *info, NamedAttrList *attributes);
void upgrade_vhlo_module(Op *root);
