sources += files(
  'builders.c',
  'checks.c',
  'copies.c',
  'folds.c',
  'layout.c',
  'memref.c',
  'reassociation.c',
  'shapes.c',
  'slice.c',
  'syntax.c',
  'verify.c',
)
