sources += files(
  'dialects.c',
  'engine.c',
  'file.c',
  'options.c',
  'table.c',
  'timeline.c',
  'version.c',
)

subdir('cache')
subdir('call')
subdir('link')
subdir('load')
