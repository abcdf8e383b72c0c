sources += files('spellings.c')
