sources += files('builders.c', 'evaluate.c', 'folds.c', 'ops.c', 'patterns.c')
