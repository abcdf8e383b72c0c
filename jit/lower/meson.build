sources += files()

subdir('scalar')
subdir('vector')
