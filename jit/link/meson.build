sources += files(
  'announce.c',
  'bridge.c',
  'elf.c',
  'foreign.c',
  'linker.c',
  'support.c',
)
