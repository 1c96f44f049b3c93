foreach topic : ['balance', 'bindings', 'expect', 'files', 'fmt', 'layers', 'lsp', 'pages', 'projects', 'references',
                 'rename', 'rewinding', 'run', 'scenes', 'test', 'trace', 'tuning', 'usage']
  test(topic, python, suite: 'cli', timeout: 600, depends: spellvm_exe,
    args: ['-B', '-m', 'unittest', 'test_' + topic],
    env: {'SPELLVM': spellvm_exe.full_path()},
    workdir: meson.current_source_dir())
endforeach
