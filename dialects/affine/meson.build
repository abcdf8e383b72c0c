sources += files('affine.c', 'expand.c', 'syntax.c', 'verify.c')
