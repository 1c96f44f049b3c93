# Each example is a test, which compares what it prints with the .expected.txt beside it.
expect_output = files('../tests/examples/expect_output.py')

packs = {}
foreach name, spells : {
  'fireball': ['fireball.json'],
  'board': ['c/spells/walk.json', 'c/spells/venom.json'],
  'ward': ['c/spells/ward.json', 'c/spells/game.host.json'],
  'bars': ['c/spells/bomb.json', 'c/spells/focus.json', 'c/spells/hush.json'],
  'bolt': ['c/spells/bolt.json'],
}
  packs += {name: custom_target(input: spells, output: name + '.pack',
    command: [spellvm_exe, 'build', '@INPUT@', '-o', '@OUTPUT@'])}
endforeach

game_host_header = custom_target(input: 'c/spells/game.host.json', output: 'game_host.h',
  command: [spellvm_exe, 'bindings', '--c', '@INPUT@', '-o', '@OUTPUT@'])

foreach name, arguments : {
  'game_loop': packs['fireball'],
  'bars': packs['bars'],
  'board': packs['board'],
  'peers': packs['bolt'],
  'prediction': packs['bolt'],
  'saves': packs['bolt'],
  'typed_ops': packs['ward'],
  'mods': meson.current_source_dir() / 'c/spells/library',
  'own_ops': files('c/spells/game.host.json', 'c/spells/ward.json'),
}
  program = executable(name, 'c' / name + '.c', name == 'typed_ops' ? game_host_header : [],
    dependencies: [spellvm_dep, name in ['mods', 'own_ops'] ? compiler_dep : []],
    override_options: 'warning_level=1') # C99 has to name the parameters that a callback does not use.
  test(name, python, suite: 'examples', args: [expect_output, files('c' / name + '.expected.txt'), program, arguments])
endforeach

# Built as strictly as an engine might: the wrapper promises to work so.
freeze_ray = executable('freeze_ray', 'cpp/freeze_ray.cpp',
  dependencies: spellvm_dep,
  override_options: ['cpp_std=c++17', 'cpp_eh=none', 'cpp_rtti=false', 'warning_level=3'])
test('freeze_ray', python, suite: 'examples', args: [expect_output, files('cpp/freeze_ray.expected.txt'), freeze_ray])

if is_variable('python_env')
  test('python_game', python, suite: 'examples', env: python_env, depends: shared_libraries,
    args: [expect_output, files('python/game.expected.txt'), python.full_path(), files('python/game.py', 'fireball.json')])
endif
