sources += files('ops.c', 'syntax.c', 'types.c', 'verify.c', 'verify_control.c')
