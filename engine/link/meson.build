runtime_sources += files(
  'commit.c',
  'hosts.c',
  'imports.c',
  'linking.c',
  'lookup.c',
  'pause.c',
  'pointers.c',
  'state.c',
  'symbols.c',
)
