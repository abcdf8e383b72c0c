project('kiln', 'c', version: '0.1.0', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DKILN_BUILD_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')
if host_machine.cpu_family() != 'x86_64'
  add_project_arguments('-fsigned-char', language: 'c')  # as where kiln is most tested
endif

runtime_libraries = [
  dependency('jansson'),
  dependency('libffi'),
  dependency('libxxhash').partial_dependency(compile_args: true),  # which is compiled in
  dependency('threads'),
  cc.find_library('m'),
  cc.find_library('dl', required: false),
]
public_headers = include_directories('api/include')
all_headers = [include_directories('.'), public_headers]

# The first are all that runs compiled code, and the second are the compiler.
runtime_sources = []
sources = []
subdir('dialects')
subdir('passes')
subdir('jit')
subdir('engine')
subdir('api')

export_only_the_interface = '-Wl,--version-script=' + meson.current_source_dir() / 'api/exports.map'

lower_part = static_library('kiln-lower-part', runtime_sources, include_directories: all_headers,
  dependencies: runtime_libraries, gnu_symbol_visibility: 'hidden', pic: true)

# The libraries that are installed. `target` is the name in CMake, and `needs` is what a host of the
# static library links as well.
system_needs = ['-lffi', '-ljansson', '-lm', '-ldl', '-pthread']
products = {}

if not get_option('wheel')
  runtime_internals = static_library('kiln-runtime-internals', 'api/no_compiler.c',
    link_whole: lower_part, include_directories: all_headers, dependencies: runtime_libraries,
    gnu_symbol_visibility: 'hidden', pic: true)
  libkiln_runtime = shared_library('kiln-runtime', link_whole: runtime_internals,
    dependencies: runtime_libraries, link_args: export_only_the_interface,
    link_depends: 'api/exports.map', version: meson.project_version(), install: true)
  kiln_runtime_dep = declare_dependency(link_with: libkiln_runtime, include_directories: public_headers)
  meson.override_dependency('kiln-runtime', kiln_runtime_dep)
  products += {'kiln-runtime': {'description': 'Runs the modules that kiln exports', 'target': 'runtime',
                                'objects': runtime_internals, 'needs': system_needs}}
endif

if not get_option('compiler')
  subdir('api/install')
  subdir('tests/runtime')
  subdir_done()
endif

# meson's own LLVM dependency needs a C++ compiler.
llvm_configs = ['llvm-config-22', 'llvm-config-21', 'llvm-config-20', 'llvm-config-19', 'llvm-config']
llvm_config = find_program(get_option('llvm_config') == '' ? llvm_configs : get_option('llvm_config'),
  version: '>=19')
if get_option('static_llvm')
  llvm_query = [llvm_config, '--link-static', 'orcjit', 'passes', 'native', 'x86', 'aarch64']
  llvm_archives = run_command(llvm_query, '--libnames', check: true).stdout().split()
  llvm_link_args = run_command(llvm_query, '--ldflags', '--libs', '--system-libs', check: true).stdout().split()
  llvm_link_args += ['-lstdc++', '-Wl,--gc-sections,--exclude-libs=' + ':'.join(llvm_archives)]
else
  llvm_link_args = run_command(llvm_config, '--link-shared', '--ldflags', '--libs', check: true).stdout().split()
endif
llvm = declare_dependency(link_args: llvm_link_args,
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()])

build_id = '-Wl,--build-id'  # which keys the disk cache
libraries = [llvm, runtime_libraries, declare_dependency(link_args: build_id)]

# The command and the tests reach past the public interface, so they link the same objects statically.
# The command exports the public functions, for its plugins.
internals = static_library('kiln-internals', sources, link_whole: lower_part,
  include_directories: all_headers, dependencies: libraries, gnu_symbol_visibility: 'hidden', pic: true)
internals_dep = declare_dependency(link_whole: internals, include_directories: all_headers,
  dependencies: libraries)

if get_option('wheel')
  subdir('api/cli')
  subdir('api/python')
  subdir_done()
endif

libkiln = shared_library('kiln', link_whole: internals, dependencies: libraries,
  link_args: export_only_the_interface, link_depends: 'api/exports.map',
  version: meson.project_version(), install: true)
kiln_dep = declare_dependency(link_with: libkiln, include_directories: public_headers)
meson.override_dependency('kiln', kiln_dep)

products += {'kiln': {'description': 'MLIR in, fast native calls out', 'target': 'kiln',
                      'objects': internals, 'needs': llvm_link_args + system_needs + build_id}}
subdir('api/install')

if meson.is_subproject()
  subdir_done()  # A host wants the library alone.
endif

subdir('api/cli')
kiln = executable('kiln', cli_sources, dependencies: [internals_dep, dependency('libedit')],
  gnu_symbol_visibility: 'hidden', export_dynamic: true, install: true)

subdir('api/python')
subdir('samples')
subdir('tests/runtime')
subdir('tests')
