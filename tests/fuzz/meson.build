# tests/fuzz/run sets up the build that has these.
if '-fsanitize=fuzzer-no-link' not in get_option('c_args')
  subdir_done()
endif

# Coverage of the mutators would only distract the fuzzer.
mutators = static_library('mutators', 'fuzz.c', 'ops.c', 'tokens.c', include_directories: all_headers,
  c_args: '-fno-sanitize=fuzzer-no-link')
values = '../../api/cli/values/'
foreach name, more : {
  'text': [],
  'bytecode': [],
  'exported': [],
  'safetensors': [],
  'compile': ['mutants.c'],
  'arrays': [values + 'cursor.c', values + 'literal.c', values + 'npy.c', values + 'values.c'],
}
  executable(name, name + '.c', more, link_with: mutators, dependencies: internals_dep,
    link_args: '-fsanitize=fuzzer')
endforeach
