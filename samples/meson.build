foreach name : ['arrow', 'callbacks', 'embed', 'simulation', 'threads', 'train']
  executable(name, name + '.c', dependencies: [kiln_dep, dependency('threads')])
endforeach

subdir('toy')
