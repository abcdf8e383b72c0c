sources += files('decompose.c', 'generalize.c', 'to_loops.c')
