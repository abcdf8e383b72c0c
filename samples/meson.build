foreach name : ['callbacks', 'embed', 'simulation', 'threads']
  executable(name, name + '.c', dependencies: [kiln_dep, dependency('threads')])
endforeach

subdir('toy')
