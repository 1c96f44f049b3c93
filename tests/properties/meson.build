# Never more than the build's own level: with sanitizers, optimising the `switch` loop takes minutes.
quick_to_build = get_option('optimization') == '0' ? [] : ['optimization=1']

probe_lib = static_library('probe', 'guards.cpp', 'ledger.cpp', 'probe.cpp', 'questions.cpp', 'spy.cpp',
  dependencies: scene_dep,
  override_options: quick_to_build)

# The linker takes a program's own objects before a library's, so each of these replaces one file of the runtime.
builds = {
  'default': [[], []],
  'switch': [dispatch_sources + files('handler_counts.cpp'), ['-DSPELLVM_SWITCH_DISPATCH', '-DSPELLVM_COUNT_HANDLERS']],
  'general': [threader_sources, ['-DSPELLVM_GENERAL_PATH_ONLY']],
}
probes = []
foreach name, build : builds
  probes += executable('probe-' + name, build[0],
    cpp_args: runtime_args + build[1],
    link_whole: probe_lib,
    link_args: '-Wl,--wrap=spell_world_create,--wrap=spell_bind',
    dependencies: scene_dep,
    override_options: quick_to_build)
endforeach

random_host = executable('random-host',
  'random_host/callbacks.cpp',
  'random_host/calls.cpp',
  'random_host/game.cpp',
  'random_host/main.cpp',
  include_directories: source_root,
  link_with: validation_lib,
  dependencies: spellvm_dep,
  override_options: ['optimization=0', 'unity=on'])

foreach topic : ['cases', 'floods', 'generated', 'handlers', 'library', 'random_host', 'tracing', 'verifier']
  test(topic, python, suite: 'properties', timeout: 600, depends: [probes, random_host, spellvm_exe],
    args: ['-B', '-m', 'unittest', 'test_' + topic],
    env: {'PROBES': meson.current_build_dir(), 'SPELLVM': spellvm_exe.full_path()},
    workdir: meson.current_source_dir())
endforeach
