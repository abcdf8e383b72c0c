sources += files(
  'elf.c',
  'foreign.c',
  'linker.c',
  'support.c',
)
