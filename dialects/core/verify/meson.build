sources += files('rows.c', 'sizes.c', 'symbol_uses.c', 'verifier.c')
