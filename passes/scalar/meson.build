sources += files('flatten_modules.c', 'lower_scalars.c', 'reconcile_casts.c')
