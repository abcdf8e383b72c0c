runtime_sources += files(
  'mapping.c',
  'safetensors.c',
  'weights.c',
)
