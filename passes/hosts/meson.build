sources += files('lower_hosts.c', 'points.c')
