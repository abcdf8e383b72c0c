sources += files('kiln.c', 'require.c', 'span.c')
