compiler_deps = [
  dependency('simdjson', include_type: 'system'),
  dependency('absl_strings', include_type: 'system'),
  dependency('absl_str_format', include_type: 'system'),
  dependency('absl_flat_hash_map', include_type: 'system'),
]

compiler_sources = files(
  'read/diagnostics.cpp',
  'read/json.cpp',
  'read/json_syntax.cpp',
  'read/source.cpp',
  'read/text.cpp',
)

compiler_core = static_library('compiler-core', compiler_sources,
  include_directories: source_root,
  dependencies: compiler_deps,
  gnu_symbol_visibility: 'inlineshidden')

# The C++ side of the compiler, for the spellvm program and the tests.
compiler_internal_dep = declare_dependency(
  link_with: compiler_core,
  include_directories: source_root,
  dependencies: compiler_deps)
