sources += files('backend.c', 'compile.c', 'cpu.c', 'machines.c')

subdir('lower')
subdir('runtime')
subdir('link')
