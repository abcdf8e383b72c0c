sources += files(
  'accesses.c',
  'large.c',
  'large_accesses.c',
  'large_values.c',
  'lower_vectors.c',
  'masks.c',
  'moves.c',
  'pieces.c',
  'products.c',
  'reductions.c',
  'widening.c',
)
