sources += files('arith.c', 'byte_floats.c', 'complex.c', 'floats.c', 'integers.c', 'math.c',
  'numbers.c', 'ub.c')
subdir('approximate')
