# What a host builds against: the headers, and for each of `products` a static library, a pkg-config
# file and two CMake targets.

install_subdir('../include/kiln', install_dir: get_option('includedir'))

objcopy = run_command(cc.cmd_array(), '-print-prog-name=objcopy', check: true).stdout().strip()
finish_lto = cc.get_id() == 'gcc' ? ['-flinker-output=nolto-rel'] : []
cmake_targets = []

foreach name, product : products
  # A hidden symbol of an archive still clashes with a host's. So the objects are merged into one, in
  # which all but the public functions become local.
  merged = custom_target(input: product['objects'], output: name + '-merged.o',
    command: [cc.cmd_array(), '-r', '-nostdlib', finish_lto, '-o', '@OUTPUT@',
              '-Wl,--force-group-allocation,--whole-archive', '@INPUT@'])
  sealed = custom_target(input: merged, output: name + '.o',
    command: [objcopy, '--localize-hidden', '@INPUT@', '@OUTPUT@'])
  static_library(name, sealed, install: true)

  needs = product['needs'] + (get_option('b_coverage') ? ['--coverage'] : [])
  import('pkgconfig').generate(name: name, description: product['description'],
    libraries: ['-L${libdir}', '-l' + name], libraries_private: needs)
  cmake_targets += '_kiln_import(@0@ @1@ "@2@")'.format(name, product['target'], ';'.join(needs))
endforeach

foreach name : ['kiln-config.cmake', 'kiln-config-version.cmake']
  configure_file(input: name + '.in', output: name, install_dir: get_option('libdir') / 'cmake/kiln',
    configuration: {
      'VERSION': meson.project_version(),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'TARGETS': '\n'.join(cmake_targets),
    })
endforeach
