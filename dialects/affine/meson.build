sources += files('affine.c', 'expand.c', 'raise.c', 'syntax.c', 'verify.c')
