sources += files('decompose.c', 'generalize.c', 'keep_writes.c', 'sums.c', 'to_loops.c')
