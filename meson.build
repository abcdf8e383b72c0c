project('kiln', 'c', version: '0.1.0', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DKILN_BUILD_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

# meson's own LLVM dependency needs a C++ compiler.
llvm_configs = ['llvm-config-22', 'llvm-config-21', 'llvm-config-20', 'llvm-config-19', 'llvm-config']
llvm_config = find_program(get_option('llvm_config') == '' ? llvm_configs : get_option('llvm_config'),
  version: '>=19')
llvm = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()],
  link_args: run_command(llvm_config, '--ldflags', '--link-shared', '--libs', check: true).stdout().split())

libraries = [
  llvm,
  dependency('libffi'),
  dependency('libxxhash'),
  dependency('threads'),
  cc.find_library('m'),
  cc.find_library('dl', required: false),
  declare_dependency(link_args: '-Wl,--build-id'),  # which keys the disk cache
]
public_headers = include_directories('api/include')
all_headers = [include_directories('.'), public_headers]

sources = []
subdir('dialects')
subdir('passes')
subdir('jit')
subdir('engine')
subdir('api')

# The command and the tests reach past the public interface, so they link the same objects statically.
# The command exports the public functions, for its plugins.
internals = static_library('kiln-internals', sources, include_directories: all_headers,
  dependencies: libraries, gnu_symbol_visibility: 'hidden', pic: true)
internals_dep = declare_dependency(link_whole: internals, include_directories: all_headers,
  dependencies: libraries)

libkiln = shared_library('kiln', link_whole: internals, dependencies: libraries,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'api/exports.map',
  link_depends: 'api/exports.map', version: meson.project_version(), install: true)
install_subdir('api/include/kiln', install_dir: get_option('includedir'))
import('pkgconfig').generate(name: 'kiln', description: 'MLIR text in, fast native calls out',
  libraries: ['-L${libdir}', '-lkiln'])
kiln_dep = declare_dependency(link_with: libkiln, include_directories: public_headers)
meson.override_dependency('kiln', kiln_dep)

if meson.is_subproject()
  subdir_done()  # A host wants the library alone.
endif

subdir('api/cli')
kiln = executable('kiln', cli_sources, dependencies: [internals_dep, dependency('libedit')],
  export_dynamic: true, install: true)

subdir('api/python')
subdir('samples')
subdir('tests')
