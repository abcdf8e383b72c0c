runtime_sources += files(
  'call.c',
  'check.c',
  'contexts.c',
  'plain_call.c',
)
