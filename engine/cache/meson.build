sources += files(
  'artifact.c',
  'cache.c',
  'cache_key.c',
)
