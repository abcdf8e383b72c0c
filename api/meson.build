runtime_sources += files(
  'calls.c',
  'engines.c',
  'errors.c',
  'modules.c',
  'options.c',
  'values.c',
)

subdir('ir')
