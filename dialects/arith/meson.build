sources += files('builders.c', 'counts.c', 'evaluate.c', 'folds.c', 'ops.c', 'patterns.c')
