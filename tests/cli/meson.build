foreach topic : ['balance', 'bindings', 'expect', 'files', 'fmt', 'layers', 'lsp', 'pages', 'projects', 'references',
                 'rename', 'rewinding', 'run', 'scenes', 'test', 'trace', 'tuning', 'usage']
  # These two go through the whole library many times, which takes the sanitizers minutes.
  suites = topic in ['rename', 'rewinding'] ? ['cli', 'exhaustive'] : ['cli']
  test(topic, python, suite: suites, timeout: 600, depends: spellvm_exe,
    args: ['-B', '-m', 'unittest', 'test_' + topic],
    env: {'SPELLVM': spellvm_exe.full_path()},
    workdir: meson.current_source_dir())
endforeach
