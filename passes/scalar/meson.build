sources += files('erase_signs.c', 'flatten_modules.c', 'lower_scalars.c', 'reconcile_casts.c')
