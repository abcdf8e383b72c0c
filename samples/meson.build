foreach name : ['callbacks', 'embed', 'simulation', 'threads']
  executable(name, name + '.c', dependencies: [kiln_dep, dependency('threads')],
    build_by_default: not meson.is_subproject())
endforeach
