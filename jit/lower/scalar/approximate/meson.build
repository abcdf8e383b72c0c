sources += files('approximate.c', 'avx512.c', 'coefficients.c', 'complex.c', 'exponentials.c',
  'lanes.c', 'logarithms.c', 'trigonometry.c')
