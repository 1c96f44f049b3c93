# An ordinary Python cannot load a library that was built with a sanitizer.
if get_option('b_sanitize') == 'none'
  shared_libraries = [spellvm_shared, compiler_shared]
  python_env = environment({'PYTHONPATH': meson.project_source_root() / 'stdlib/python'})
  foreach library : shared_libraries
    python_env.append('SPELLVM_LIBRARY_PATH', import('fs').parent(library.full_path()))
  endforeach
  test('python', python, args: ['-B', '-m', 'unittest',
      'test_binding', 'test_headers', 'test_questions', 'test_signals'],
    env: python_env, depends: shared_libraries, workdir: meson.current_source_dir(), timeout: 120)
endif
