sources += files('approximate.c', 'avx512.c', 'coefficients.c', 'exponentials.c', 'lanes.c',
  'logarithms.c', 'trigonometry.c')
