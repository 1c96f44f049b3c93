test('ability', executable('ability_test', 'ability_test.cpp', 'questions_test.cpp',
  dependencies: [doctest_main_dep, spellvm_dep, compiler_dep],
  override_options: 'optimization=0'),
  workdir: meson.project_source_root())
