runtime_sources += files(
  'archive.c',
  'artifact.c',
  'format.c',
  'open.c',
)
sources += files(
  'c_header.c',
  'elf_file.c',
  'export.c',
)
