cpp.has_header('doctest/doctest.h', required: true)

# doctest's main is slow to compile, so it is built once, unoptimised, for every test program.
doctest_main_dep = declare_dependency(
  link_with: static_library('doctest_main', 'doctest_main.cpp', override_options: ['optimization=0']),
  compile_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  include_directories: source_root)

validation_lib = static_library('validation', 'validation.cpp',
  cpp_args: runtime_args,
  dependencies: spellvm_dep,
  include_directories: source_root,
  override_options: ['optimization=0'])

python = find_program('python3')

subdir('ability')
subdir('api')
subdir('bindings')
subdir('cli')
subdir('compiler')
subdir('containers')
subdir('fuzz')
subdir('maths')
subdir('properties')
subdir('python')

test('excerpts', python, args: files('docs/test_excerpts.py'))
test('conventions', python, suite: 'library', args: files('library/test_conventions.py'))
test('opcode_table', python, args: [files('../docs/opcode_table.py'), '--check'])

if is_variable('spellvm_exe')
  foreach folder : ['core', 'guards', 'strands', 'events', 'strand_guards', 'abilities', 'short_forms', 'interplay',
                    'kits', 'diagnostics/files', 'diagnostics/mistakes', 'diagnostics/strand_mistakes',
                    'diagnostics/interplay_mistakes', 'diagnostics/warnings']
    test(folder, python, suite: 'cases', timeout: 120,
      args: [files('check_cases.py'), spellvm_exe, meson.current_source_dir() / 'cases' / folder])
  endforeach
  spell_library = meson.project_source_root() / 'stdlib' / 'spells'
  test('lint', spellvm_exe, suite: 'library', args: ['lint', '--strict', spell_library], timeout: 120)
  test('scenes', spellvm_exe, suite: 'library', args: ['test', spell_library], timeout: 120)
  test('docs', python, args: [files('docs/test_examples.py'), spellvm_exe], timeout: 120)
endif
