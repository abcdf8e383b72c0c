runtime_sources += files(
  'engine.c',
  'file.c',
  'options.c',
  'table.c',
  'timeline.c',
  'version.c',
)
sources += files(
  'compiler.c',
  'dialects.c',
)

subdir('cache')
subdir('call')
subdir('link')
subdir('load')
subdir('stored')
subdir('weights')
