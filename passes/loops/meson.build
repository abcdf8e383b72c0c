sources += files('carried.c', 'cost.c', 'fast_path.c', 'hoist.c', 'lower_affine.c', 'parallelize.c',
  'privatize.c', 'promote.c', 'survey.c', 'unroll.c', 'unroll_and_jam.c', 'widen.c')
