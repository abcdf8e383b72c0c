sources += files('ptr.c')
