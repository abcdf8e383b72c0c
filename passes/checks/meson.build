sources += files(
  'accesses.c', 'bets.c', 'check_bounds.c', 'check_buffers.c', 'check_shapes.c', 'conditions.c',
  'hold_buffers.c', 'lift.c', 'linear.c', 'ranges.c', 'shapes.c', 'shapes_of_linalg.c',
  'shapes_of_views.c', 'spans.c', 'zero_unwritten.c',
)
