sources += files()

subdir('utils')
