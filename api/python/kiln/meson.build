package_dir = binding_python.get_install_dir(pure: false) / 'kiln'

# A small call passes through most of these files, so inlining across them shows.
lto = cc.get_supported_link_arguments('-flto')
shared_module('_native', binding_sources, name_prefix: '', name_suffix: 'abi3.so',
  c_args: ['-isystem', python_headers, '-fno-plt', lto], link_args: lto,
  include_directories: public_headers, dependencies: dependency('dl'), gnu_symbol_visibility: 'hidden',
  install: true, install_dir: package_dir)

foreach name : ['__init__.py', '_engine.py', '_errors.py', '_fixed.py', '_host.py', '_library.py', '_module.py',
                '_native.pyi', '_pickling.py', '_reload.py', '_source.py', '_values.py', '_watch.py', 'jax.py', 'py.typed']
  configure_file(input: name, output: name, copy: true)
  binding_python.install_sources(name, subdir: 'kiln', pure: false)
endforeach

if get_option('wheel')
  # gdb finds compiled code through the symbols that are kept.
  custom_target(input: library_with_command, output: 'libkiln.so.0', install: true, install_dir: package_dir,
    command: [find_program('strip'), '--wildcard', '--keep-symbol=__jit_debug_*', '-o', '@OUTPUT@', '@INPUT@'])
endif
