sources += files('builtin.c')
