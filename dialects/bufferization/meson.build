sources += files('bufferization.c')
