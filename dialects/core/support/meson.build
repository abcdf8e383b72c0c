runtime_sources += files(
  'arena.c',
  'buffer.c',
  'heap.c',
  'map.c',
  'suggest.c',
  'xxhash.c',
)
