sources += files('decompose.c', 'generalize.c', 'keep_writes.c', 'sums.c', 'to_loops.c',
  'fuse/absorb.c', 'fuse/fuse.c', 'fuse/normalize.c', 'fuse/order.c', 'fuse/reshapes.c')
