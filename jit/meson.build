sources += files()

subdir('lower')
subdir('runtime')
subdir('link')
