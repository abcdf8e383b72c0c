sources += files('build.c', 'canonicalize.c', 'regions.c', 'scf.c', 'syntax.c', 'verify.c')
