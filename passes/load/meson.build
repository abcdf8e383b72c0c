sources += files('fix.c', 'known.c', 'load_function.c', 'precompute.c', 'refine_shapes.c')
