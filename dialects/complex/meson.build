sources += files('folds.c', 'functions.c', 'ops.c')
