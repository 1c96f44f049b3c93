files_sources = files(
  'csv.cpp',
  'files.cpp',
  'local_values.cpp',
  'output.cpp',
  'packs.cpp',
  'project.cpp',
  'project_file.cpp',
  'sources.cpp',
  'spell_index.cpp',
  'system.cpp',
  'tuning.cpp',
  'tuning_values.cpp',
)

# Loads spells and scenes from their files, for the spellvm program and the tests.
scene_dep = declare_dependency(
  link_with: static_library('spellvm-files', files_sources, dependencies: play_dep, override_options: in_few_units),
  dependencies: play_dep)
