sources += files('cost.c', 'hoist.c', 'lower_affine.c', 'parallelize.c')
