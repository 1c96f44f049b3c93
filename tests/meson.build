cpp.has_header('doctest/doctest.h', required: true)

# doctest's main is slow to compile, so it is built once, unoptimised, for every test program.
doctest_main_dep = declare_dependency(
  link_with: static_library('doctest_main', 'doctest_main.cpp', override_options: ['optimization=0']),
  compile_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  include_directories: source_root)

python = find_program('python3')

subdir('maths')
