sources += files(
  'cache.c',
  'cache_key.c',
)
