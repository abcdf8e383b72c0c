toy_dialect = files('dialect.c', 'lower.c', 'specialize.c')
executable('toy', toy_dialect, 'main.c', 'parser.c', dependencies: kiln_dep,
  build_by_default: not meson.is_subproject())
shared_module('toy', toy_dialect, name_prefix: '', include_directories: public_headers,
  build_by_default: not meson.is_subproject())
