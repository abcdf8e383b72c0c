cli_sources = files('cli.c', 'main.c', 'ops.c', 'opt.c', 'results.c', 'run.c')
