sources += files('bufferization.c', 'interfaces.c')
