sources += files('canonicalize.c', 'cf.c')
