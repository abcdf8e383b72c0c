sources += files(
  'accesses.c',
  'check_bounds.c',
  'check_buffers.c',
  'check_shapes.c',
  'hold_buffers.c',
  'lift.c',
  'loop_versioning.c',
  'spans.c',
  'zero_unwritten.c',
)
