# The binding is built for the stable ABI, so one build serves every Python from 3.11 on.
binding_python = import('python').find_installation(
  import('fs').exists('/usr/bin/python3') ? '/usr/bin/python3' : 'python3', required: false)
if not binding_python.found() or binding_python.language_version().version_compare('<3.11')
  subdir_done()
endif
python_headers = binding_python.get_path('include')
if not import('fs').exists(python_headers / 'Python.h')
  message('Python.h was not found, so the Python binding is not built')
  subdir_done()
endif

binding_sources = files('native/array.c', 'native/borrow.c', 'native/call.c', 'native/interrupt.c',
  'native/module.c', 'native/ndarray.c')
subdir('kiln')
