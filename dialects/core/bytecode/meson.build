sources += files('builtin.c', 'entries.c', 'forms.c', 'ops.c', 'primitives.c', 'properties.c',
  'sections.c')
