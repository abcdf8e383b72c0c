sources += files('cost.c', 'fast_path.c', 'hoist.c', 'lower_affine.c', 'parallelize.c',
  'privatize.c', 'promote.c', 'split_index_set.c', 'survey.c', 'unroll_and_jam.c', 'widen.c')
