fixtures = meson.project_source_root() / 'tests' / 'fixtures'

game_deps = [doctest_main_dep, spellvm_dep, compiler_dep]
test_game = static_library('test_game', 'game.cpp',
  link_with: validation_lib,
  dependencies: game_deps,
  override_options: ['optimization=0'])

api_test = executable('api_test',
  'allowances_test.cpp',
  'arguments_test.cpp',
  'budgets_test.cpp',
  'callbacks_test.cpp',
  'counted_work_test.cpp',
  'events_test.cpp',
  'files_test.cpp',
  'guards_test.cpp',
  'inlining_test.cpp',
  'inspection_test.cpp',
  'loading_test.cpp',
  'memory_test.cpp',
  'mods_test.cpp',
  'networks_test.cpp',
  'questions_test.cpp',
  'rates_test.cpp',
  'real_memory_test.cpp',
  'same_bits_test.cpp',
  'time_test.cpp',
  link_with: test_game,
  dependencies: game_deps,
  override_options: ['optimization=0'])
test('api', api_test, args: '--no-intro', workdir: fixtures, timeout: 120)

# The promise about the stack is for an optimised build without instruments.
if get_option('optimization') not in ['0', 'g'] and get_option('b_sanitize') == 'none'
  test('stack', executable('stack_test', 'stack_test.cpp',
    link_with: test_game,
    dependencies: game_deps + dependency('threads'),
    override_options: ['optimization=0']))
endif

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
