sources += files(
  'builders.c',
  'folds.c',
  'interfaces.c',
  'lanes.c',
  'ops.c',
  'queries.c',
  'shuffles.c',
  'syntax.c',
  'verify_combining.c',
  'verify_lanes.c',
  'verify_memory.c',
)
