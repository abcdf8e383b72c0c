sources += files('arrays.c', 'print.c', 'random.c', 'table.c')
