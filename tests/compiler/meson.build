compiler_test = executable('compiler_test',
  'api_test.cpp',
  'check_test.cpp',
  'emit_test.cpp',
  'limits_test.cpp',
  'lint_test.cpp',
  'read_test.cpp',
  'support.cpp',
  dependencies: [doctest_main_dep, compiler_internal_dep, compiler_dep],
  override_options: ['optimization=0'])
test('compiler', compiler_test, args: '--no-intro', workdir: meson.current_source_dir(), timeout: 300)
