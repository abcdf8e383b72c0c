runtime_sources += files('functions.c')
sources += files(
  'folds.c',
  'ops.c',
)
