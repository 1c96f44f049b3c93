every_type_header = custom_target(input: 'every_type.host.json', output: 'every_type.h',
  command: [spellvm_exe, 'bindings', '--c', '@INPUT@', '-o', '@OUTPUT@'])

binding_packs = []
foreach name : ['every_type', 'older']
  binding_packs += custom_target(input: [name + '.json', name + '.host.json'], output: name + '.pack',
    command: [spellvm_exe, 'build', '@INPUT@', '-o', '@OUTPUT@'])
endforeach

test('bindings', executable('bindings_test', 'bindings_test.cpp', every_type_header,
    dependencies: [doctest_main_dep, spellvm_dep],
    override_options: ['optimization=0']),
  args: '--no-intro', workdir: meson.current_build_dir(), depends: binding_packs)
