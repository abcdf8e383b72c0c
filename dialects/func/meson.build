sources += files('func.c', 'syntax.c')
