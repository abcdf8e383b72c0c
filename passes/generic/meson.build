sources += files('canonicalize.c', 'cse.c', 'dce.c', 'greedy.c', 'inline.c', 'symbol_dce.c')
