runtime_sources += files(
  'commit.c',
  'hosts.c',
  'imports.c',
  'lookup.c',
  'pause.c',
  'state.c',
  'symbols.c',
)
