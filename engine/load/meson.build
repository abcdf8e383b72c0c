sources += files(
  'background.c',
  'build.c',
  'describe.c',
  'globals.c',
  'load.c',
  'notifier.c',
  'precomputed.c',
  'recipe.c',
)
