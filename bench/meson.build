benchmark_dep = dependency('benchmark', required: false, include_type: 'system')
if not benchmark_dep.found()
  subdir_done()
endif

harness_dep = declare_dependency(
  link_with: static_library('bench-harness', 'harness.cpp',
    cpp_args: '-DSPELLVM_SOURCE_ROOT="@0@"'.format(meson.project_source_root() / ''),
    include_directories: source_root,
    dependencies: benchmark_dep,
    build_by_default: false),
  include_directories: source_root,
  dependencies: [benchmark_dep, dependency('threads')])

bench_programs = [
  executable('bench-spellvm',
    'ours/battle.cpp',
    'ours/callbacks.cpp',
    'ours/compiling.cpp',
    'ours/compute.cpp',
    'ours/game_work.cpp',
    'ours/long_game.cpp',
    'ours/packs.cpp',
    'ours/scale.cpp',
    'ours/state.cpp',
    'ours/workloads.cpp',
    'ours/world.cpp',
    dependencies: [harness_dep, arena_dep, compiler_dep, dependency('absl_strings')],
    build_by_default: false),
  executable('bench-hostile', 'hostile/meter.cpp', dependencies: spellvm_dep, build_by_default: false),
]

# The peers are linked statically where they can be, as a game would link them: that is the quicker way.
foreach peer : ['lua5.4', 'luajit']
  peer_dep = dependency(peer, required: false, static: true, include_type: 'system')
  if peer_dep.found()
    bench_programs += executable('bench-' + peer, 'lua/functions.cpp', 'lua/state.cpp', 'lua/workloads.cpp',
      dependencies: [harness_dep, peer_dep],
      build_by_default: false)
  endif
endforeach

alias_target('bench-programs', bench_programs, spellvm_exe)

test('workloads', python, suite: 'bench', depends: bench_programs, timeout: 120,
  args: [files('report.py'), '--check', '--no-build', '--build', meson.project_build_root()])
