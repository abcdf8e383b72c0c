# The binding is built for the stable ABI, so one build serves every Python from 3.11 on.
binding_python = import('python').find_installation(
  import('fs').exists('/usr/bin/python3') ? '/usr/bin/python3' : 'python3', required: false)
if not (binding_python.found() and binding_python.language_version().version_compare('>=3.11') and
        cc.check_header('Python.h', args: ['-isystem', binding_python.get_path('include')]))
  lack = 'The Python binding needs Python 3.11 or later, with its headers'
  assert(not get_option('wheel'), lack)
  message(lack + ', so it is not built')
  subdir_done()
endif
python_headers = binding_python.get_path('include')

binding_sources = files('native/array.c', 'native/borrow.c', 'native/call.c', 'native/host.c',
  'native/interrupt.c', 'native/module.c', 'native/ndarray.c', 'native/scalar.c')

if get_option('wheel')
  # The package's own library is also its command, whose `main` it exports.
  library_with_command = shared_library('kiln', cli_sources, soversion: '0',
    dependencies: [internals_dep, dependency('libedit')],
    link_args: [export_only_the_interface, '-Wl,--defsym=kiln_main=main'])
  binding_python.install_sources('_kiln_command.py', pure: false)
endif

subdir('kiln')
