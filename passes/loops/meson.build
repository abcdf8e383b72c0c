sources += files('abreast.c', 'cost.c', 'hoist.c', 'lower_affine.c', 'parallelize.c', 'promote.c',
  'split.c', 'survey.c', 'tally.c', 'widen.c')
