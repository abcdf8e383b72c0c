sources += files('directives.c', 'lexer.c', 'op_names.c', 'parse_affine.c', 'parse_attrs.c',
  'parse_elements.c', 'parse_locations.c', 'parse_numbers.c', 'parse_ops.c',
  'parse_regions.c', 'parse_source.c', 'parse_types.c', 'parse_values.c', 'print_affine.c',
  'print_attrs.c', 'print_names.c', 'print_numbers.c', 'print_ops.c', 'printer.c', 'records.c',
  'syntax_compile.c', 'syntax_parse.c', 'syntax_print.c')
