sources += files('arrays.c', 'attributes.c', 'foreign.c', 'linalg.c', 'spellings.c', 'structure.c',
  'vector.c', 'views.c')
