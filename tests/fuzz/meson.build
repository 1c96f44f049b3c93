# Only .ci/checks/fuzz.sh builds it, with clang.
executable('fuzzer', 'game.cpp', 'mutator.cpp', 'targets.cpp',
  include_directories: [source_root, compiler_headers],
  link_with: compiler_static,
  dependencies: [spellvm_dep, compiler_deps],
  link_args: '-fsanitize=fuzzer',
  build_by_default: false)
