sources += files(
  'attempts.c',
  'canonicalize.c',
  'convert.c',
  'cse.c',
  'dce.c',
  'greedy.c',
  'inline.c',
  'retype.c',
  'symbol_dce.c',
  'trace.c',
)
