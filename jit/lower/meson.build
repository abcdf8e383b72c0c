sources += files(
  'access.c',
  'aliases.c',
  'allocate.c',
  'atomics.c',
  'calls.c',
  'constants.c',
  'control.c',
  'debug.c',
  'entries.c',
  'fingerprint.c',
  'functions.c',
  'kernels.c',
  'layouts.c',
  'loops.c',
  'memref.c',
  'ops.c',
  'plan.c',
  'routines.c',
  'slots.c',
  'traps.c',
  'unit.c',
  'values.c',
  'views.c',
)

subdir('scalar')
subdir('vector')
