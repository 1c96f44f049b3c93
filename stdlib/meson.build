install_subdir('spells', install_dir: get_option('datadir') / 'spellvm')

arena_dep = declare_dependency(
  link_with: static_library('spellvm-arena',
    'arena/answers.cpp',
    'arena/arena.cpp',
    'arena/engine.cpp',
    'arena/imports.cpp',
    'arena/runner.cpp',
    'arena/scene_values.cpp',
    'arena/stats.cpp',
    include_directories: source_root,
    dependencies: [spellvm_dep, dependency('absl_strings', include_type: 'system')]),
  include_directories: source_root,
  dependencies: spellvm_dep)
