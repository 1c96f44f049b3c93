compiler_sources += files(
  'builtins.cpp',
  'fields.cpp',
  'formula.cpp',
  'host.cpp',
  'json.cpp',
  'json_syntax.cpp',
  'json_writer.cpp',
  'layout.cpp',
  'layout_tree.cpp',
  'lexer.cpp',
  'spell_file.cpp',
  'step_table.cpp',
)
