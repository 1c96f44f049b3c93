compiler_deps = [
  format_dep,
  dependency('simdjson', include_type: 'system'),
  dependency('absl_strings', include_type: 'system'),
  dependency('absl_str_format', include_type: 'system'),
  dependency('absl_flat_hash_map', include_type: 'system'),
]

standard_host = configure_file(
  input: 'standard_host.cpp.in',
  output: 'standard_host.cpp',
  configuration: {'TEXT': import('fs').read('../stdlib/engine/standard.host.json')})

compiler_sources = files(
  'compile.cpp',
  'check/calls.cpp',
  'check/check.cpp',
  'check/effects.cpp',
  'check/fold.cpp',
  'check/formulas.cpp',
  'check/inherit.cpp',
  'check/scope.cpp',
  'check/steps.cpp',
  'check/strand_steps.cpp',
  'check/variable_steps.cpp',
  'emit/builder.cpp',
  'emit/builtins.cpp',
  'emit/conditions.cpp',
  'emit/emit.cpp',
  'emit/emitter.cpp',
  'emit/formulas.cpp',
  'emit/inlining.cpp',
  'emit/jumps.cpp',
  'emit/loops.cpp',
  'emit/steps.cpp',
  'emit/strands.cpp',
  'emit/tables.cpp',
  'parse/builtins.cpp',
  'parse/fields.cpp',
  'parse/formula.cpp',
  'parse/host.cpp',
  'parse/lexer.cpp',
  'parse/spell_file.cpp',
  'parse/steps.cpp',
  'read/diagnostics.cpp',
  'read/json.cpp',
  'read/json_syntax.cpp',
  'read/source.cpp',
  'read/text.cpp',
)

compiler_core = static_library('compiler-core', compiler_sources, standard_host,
  include_directories: source_root,
  dependencies: compiler_deps,
  gnu_symbol_visibility: 'inlineshidden')

# The C++ side of the compiler, for the spellvm program and the tests.
compiler_internal_dep = declare_dependency(
  link_with: compiler_core,
  include_directories: source_root,
  dependencies: compiler_deps)
