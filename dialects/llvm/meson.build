sources += files('initial.c', 'ops.c', 'syntax.c', 'types.c', 'verify.c')
