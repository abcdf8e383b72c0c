sources += files(
  'accesses.c', 'bets.c', 'check_bounds.c', 'check_shapes.c', 'conditions.c', 'lift.c',
  'linear.c', 'ranges.c', 'shapes.c', 'shapes_of_linalg.c', 'shapes_of_views.c', 'spans.c',
)
