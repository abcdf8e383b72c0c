sources += files('decompose.c', 'generalize.c', 'keep_writes.c', 'raise.c', 'sums.c', 'to_loops.c')
