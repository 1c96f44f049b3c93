files_sources = files(
  'files.cpp',
  'messages.cpp',
  'output.cpp',
  'packs.cpp',
  'project.cpp',
  'project_file.cpp',
  'sources.cpp',
  'system.cpp',
)

# Loads spells and scenes from their files, for the spellvm program and the tests.
scene_dep = declare_dependency(
  link_with: static_library('spellvm-files', files_sources, dependencies: play_dep, override_options: in_few_units),
  dependencies: play_dep)
