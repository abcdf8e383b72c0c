sources += files('kiln.c')
