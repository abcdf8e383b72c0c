sources += files('builders.c', 'folds.c', 'patterns.c', 'tensor.c', 'verify.c')
