runtime_sources += files(
  'array.c',
  'buffers.c',
  'c_calls.c',
  'complex.c',
  'context.c',
  'error.c',
  'features.c',
  'known.c',
  'ledger.c',
  'local_heap.c',
  'memory.c',
  'output.c',
  'parallel.c',
  'pool.c',
  'profile.c',
  'quotas.c',
  'scratch.c',
  'signature.c',
  'stack.c',
  'thread.c',
)

subdir('utils')
