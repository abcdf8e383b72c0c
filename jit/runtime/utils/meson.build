runtime_sources += files(
  'arrays.c',
  'lowered.c',
  'print.c',
  'random.c',
  'table.c',
)
