sources += files(
  'announce.c',
  'elf.c',
  'foreign.c',
  'linker.c',
  'support.c',
)
