runtime_sources += files(
  'elements.c',
  'numbers.c',
)
sources += files(
  'affine.c',
  'affine_simplify.c',
  'attributes.c',
  'blocks.c',
  'context.c',
  'dense.c',
  'diagnostics.c',
  'dominance.c',
  'effects.c',
  'ir.c',
  'origins.c',
  'records.c',
  'shapes.c',
  'symbols.c',
  'types.c',
)
