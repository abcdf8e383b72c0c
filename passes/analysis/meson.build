sources += files(
  'aliases.c',
  'conditions.c',
  'footprints.c',
  'hoisting.c',
  'induction.c',
  'program.c',
  'prover.c',
  'ranges.c',
)
