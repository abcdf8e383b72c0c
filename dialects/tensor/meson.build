sources += files(
  'bufferize.c',
  'builders.c',
  'checks.c',
  'folds.c',
  'patterns.c',
  'rearrange.c',
  'tensor.c',
  'verify.c',
)
