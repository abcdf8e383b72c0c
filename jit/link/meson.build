runtime_sources += files(
  'announce.c',
  'foreign.c',
  'jitdump.c',
  'loader.c',
  'needs_bridge.c',
  'request.c',
  'support.c',
)
sources += files(
  'bridge.c',
  'elf.c',
  'lines.c',
  'orc.c',
  'prelink.c',
  'relocations.c',
)
