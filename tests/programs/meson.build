# Tests that need a process of their own.
host = declare_dependency(dependencies: [kiln_dep, dependency('threads')],
  include_directories: all_headers)

test('race', executable('race', 'race.c', dependencies: host), suite: 'race', timeout: 300)

calls = executable('calls', '../bench/calls.c',
  dependencies: [host, dependency('libffi'), cc.find_library('m')])
growth = executable('growth', 'growth.c', dependencies: host)
benchmark('calls', calls)
benchmark('growth', growth, args: 'full', timeout: 900)
# A sanitizer holds on to freed memory, and makes system calls of its own.
if get_option('b_sanitize') == 'none'
  test('warm calls', calls, args: '--untimed')
  test('growth', growth, timeout: 300)
endif
