sources += files(
  'announce.c',
  'bridge.c',
  'elf.c',
  'foreign.c',
  'jitdump.c',
  'linker.c',
  'support.c',
)
