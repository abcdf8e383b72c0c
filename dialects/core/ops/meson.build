sources += files(
  'op_info.c',
  'rules.c',
)
