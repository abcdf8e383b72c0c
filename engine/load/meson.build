runtime_sources += files(
  'background.c',
  'globals.c',
  'load.c',
  'notifier.c',
  'precomputed.c',
  'recipe.c',
)
sources += files(
  'build.c',
  'compile.c',
  'describe.c',
)
