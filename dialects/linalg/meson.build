sources += files(
  'aggregates.c',
  'bodies.c',
  'build.c',
  'canonicalize.c',
  'checks.c',
  'interfaces.c',
  'ops.c',
  'structured.c',
  'text.c',
  'verify.c',
)
