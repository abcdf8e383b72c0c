runtime_sources += files('abi.c')
sources += files(
  'backend.c',
  'compile.c',
  'cpu.c',
  'diagnostic_error.c',
  'fences.c',
  'long_blocks.c',
  'machines.c',
  'queue.c',
  'repairs.c',
  'strength.c',
)

subdir('lower')
subdir('runtime')
subdir('link')
