sources += files('memory.c', 'vector.c')
