sources += files('bufferizable.c', 'cost.c', 'flow.c', 'loop.c', 'memory.c', 'view.c')
