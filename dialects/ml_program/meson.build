sources += files('ml_program.c')
