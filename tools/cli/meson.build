fs = import('fs')
page_templates = configure_file(input: 'pages/templates.cpp.in', output: 'templates.cpp',
  configuration: {
    'PAGE_FRAME': fs.read('pages/page.html'),
    'RUN_SCRIPT': fs.read('pages/lines.js') + fs.read('pages/run.js'),
    'BALANCE_SCRIPT': fs.read('pages/balance.js'),
  })

cli_sources = [page_templates] + files(
  'balance.cpp',
  'balance/run_summary.cpp',
  'balance/study.cpp',
  'bindings.cpp',
  'bindings/c_header.cpp',
  'bindings/csharp_class.cpp',
  'bindings/declarations.cpp',
  'build.cpp',
  'console.cpp',
  'dap.cpp',
  'disasm.cpp',
  'flags.cpp',
  'fmt.cpp',
  'lint.cpp',
  'listeners.cpp',
  'loading.cpp',
  'lsp.cpp',
  'pages/balance_page.cpp',
  'pages/page.cpp',
  'pages/run_page.cpp',
  'pages/trace_data.cpp',
  'params.cpp',
  'replay.cpp',
  'run.cpp',
  'schema.cpp',
  'schema/parts.cpp',
  'schema/spell_schema.cpp',
  'test.cpp',
)

if host_machine.system() == 'windows'
  cli_sources += import('windows').compile_resources('windows.rc',
    depend_files: 'windows.manifest',
    include_directories: include_directories('.'))
endif

# CLI11 is slow to optimise, and runs only once.
cli_main = static_library('spellvm-main', 'main.cpp',
  dependencies: [scene_dep, dependency('CLI11', include_type: 'system')],
  override_options: ['optimization=0'])
