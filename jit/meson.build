sources += files('backend.c', 'compile.c', 'cpu.c', 'lone_lanes.c', 'long_blocks.c', 'machines.c')

subdir('lower')
subdir('runtime')
subdir('link')
