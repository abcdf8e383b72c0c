sources += files('encodings.c', 'llvm.c', 'quant.c', 'sdy.c', 'stablehlo.c', 'vhlo.c', 'vhlo_ops.c')
