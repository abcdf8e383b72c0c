sources += files('cpu.c', 'machines.c')

subdir('lower')
subdir('runtime')
subdir('link')
