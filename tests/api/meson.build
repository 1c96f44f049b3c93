fixtures = meson.project_source_root() / 'tests' / 'fixtures'

game_deps = [doctest_main_dep, spellvm_dep, compiler_dep]
test_game = static_library('test_game', 'game.cpp', dependencies: game_deps, override_options: ['optimization=0'])

api_test = executable('api_test',
  'arguments_test.cpp',
  'callbacks_test.cpp',
  'events_test.cpp',
  'files_test.cpp',
  'guards_test.cpp',
  'inlining_test.cpp',
  'inspection_test.cpp',
  'loading_test.cpp',
  'memory_test.cpp',
  'time_test.cpp',
  link_with: test_game,
  dependencies: game_deps,
  override_options: ['optimization=0'])
test('api', api_test, args: '--no-intro', workdir: fixtures, timeout: 120)

executable('write_fixtures', 'write_fixtures.cpp',
  link_with: test_game,
  dependencies: game_deps,
  override_options: ['optimization=0'],
  build_by_default: false)

siege_pack = custom_target('siege.pack',
  input: [fixtures / 'spells/ember.json', fixtures / 'spells/siege.json'],
  output: 'siege.pack',
  command: [spellvm_exe, 'build', '@INPUT@', '-o', '@OUTPUT@'])
test('threads', executable('threads', 'threads.cpp', dependencies: [spellvm_dep, dependency('threads')]),
  args: siege_pack)
