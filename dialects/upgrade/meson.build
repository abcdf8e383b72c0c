sources += files('arrays.c', 'attributes.c', 'dma.c', 'foreign.c', 'hlo.c', 'linalg.c', 'spellings.c',
  'structure.c', 'tosa.c', 'vector.c', 'views.c')
