lsp_sources = files(
  'codebase.cpp',
  'colours.cpp',
  'completion.cpp',
  'edits.cpp',
  'help.cpp',
  'navigation.cpp',
  'protocol.cpp',
  'references.cpp',
  'rename.cpp',
  'server.cpp',
  'surroundings.cpp',
)

lsp_dep = declare_dependency(
  link_with: static_library('spellvm-lsp', lsp_sources, dependencies: scene_dep, override_options: in_few_units),
  dependencies: scene_dep)
