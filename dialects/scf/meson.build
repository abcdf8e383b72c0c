sources += files(
  'build.c',
  'canonicalize.c',
  'interfaces.c',
  'regions.c',
  'scf.c',
  'syntax.c',
  'verify.c',
)
