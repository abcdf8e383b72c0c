if not meson.is_subproject()
  executable('run-exported', 'run_exported.c', dependencies: kiln_runtime_dep)
endif
