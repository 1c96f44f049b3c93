compiler_deps = [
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
  'check/lint/activity.cpp',
  'check/lint/aims.cpp',
  'check/lint/assets.cpp',
  'check/lint/constants.cpp',
  'check/lint/flow.cpp',
  'check/lint/lifetimes.cpp',
  'check/lint/lint.cpp',
  'check/lint/linted_spell.cpp',
  'check/lint/params.cpp',
  'check/lint/piles.cpp',
  'check/lint/rules.cpp',
  'check/lint/settings.cpp',
  'check/lint/tags.cpp',
  'check/lint/text.cpp',
  'check/lint/timing.cpp',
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

# Reading the headers is most of the work of compiling these files, so they go in a few units.
in_few_units = ['unity=on', 'unity_size=13']

compiler_core = static_library('compiler-core', compiler_sources, standard_host,
  include_directories: source_root,
  dependencies: [format_dep, compiler_deps],
  gnu_symbol_visibility: 'inlineshidden',
  override_options: in_few_units,
  pic: true)

# The C++ side of the compiler, for the spellvm program and the tests.
compiler_internal_dep = declare_dependency(
  link_with: compiler_core,
  include_directories: source_root,
  dependencies: [format_dep, compiler_deps])

compiler_headers = [include_directories('include'), public_headers]
compiler_lib = both_libraries('spellvm-compiler', 'api.cpp',
  cpp_args: '-DSPELL_BUILDING_SHARED',
  include_directories: [source_root, compiler_headers],
  dependencies: compiler_deps,
  link_whole: [compiler_core, format_lib],
  link_args: shared_link_args,
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  install: true)
install_headers('include/spellvm/compiler.h', subdir: 'spellvm')

compiler_dep = declare_dependency(link_with: compiler_lib, include_directories: compiler_headers)
