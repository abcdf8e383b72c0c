sources += files('heap.c')

subdir('text')
subdir('verify')
