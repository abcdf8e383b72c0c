sources += files('ops.c', 'verify.c')
