test('containers', executable('containers_test', 'cast_time_test.cpp', 'heap_test.cpp', 'indexes_test.cpp',
  cpp_args: vm_args.contains('-DSPELLVM_CHECKED') ? ['-DSPELLVM_CHECKED'] : [],
  dependencies: [doctest_main_dep, format_dep, spellvm_dep],
  override_options: ['optimization=0', 'unity=on']), timeout: 120)
