sources += files('folds.c', 'ops.c')
