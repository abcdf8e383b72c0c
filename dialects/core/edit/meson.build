sources += files(
  'builder.c',
  'clone.c',
  'edit.c',
  'rewriter.c',
  'snapshot.c',
  'transplant.c',
)
