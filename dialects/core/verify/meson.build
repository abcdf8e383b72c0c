sources += files('rows.c', 'symbol_uses.c', 'verifier.c')
