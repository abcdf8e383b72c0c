criterion = dependency('criterion', required: get_option('tests'))
if not criterion.found() or meson.is_subproject()
  subdir_done()
endif

# Each *_test.c, and all of support/, goes into one Criterion binary.
suites = run_command('find', '.', '-name', '*_test.c', '-o', '-path', './support/*.c',
  check: true).stdout().split()
test_env = environment({
  'KILN_BUILD': meson.project_build_root(),
  'KILN_SOURCE': meson.project_source_root(),
  'KILN_LIBRARY': libkiln.full_path(),
  'PYTHONPATH': meson.project_build_root() / 'api/python',
  'PYTHONDONTWRITEBYTECODE': '1',
})
python = find_program('/usr/bin/python3', 'python3')

if suites.length() > 0
  test('suites', executable('suites', suites, dependencies: [internals_dep, criterion]),
    env: test_env, timeout: 900)
endif
test('cases', python, args: files('run_cases.py'), env: test_env, depends: kiln, timeout: 900)
test('python', python, args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
  env: test_env, suite: 'python', priority: 1,
  depends: [kiln, libkiln], timeout: 900)

subdir('programs')
subdir('fuzz')
subdir('guest')
